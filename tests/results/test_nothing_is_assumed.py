"""The pass mark, the rules and the stage come from the files or the user, or else are asked for."""

import csv
import json
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.rule_finding import count_verdicts
from dashboard.department.rules_draft import RulesDraft
from engine.model.errors import InputError
from engine.model.settings import Settings
from engine.results.weights import equal_weights
from tests.helpers import PROGRAMME, RESULTS, graded, make_cohort, rows_of

PLAIN = "ID,Essay (50%),Exam (50%)\nA1,40,50\nA2,70,62\nA3,30,41\n"


def results_in(rows):
    return Counter(row["result"] for row in rows.values())


def in_file(name):
    return {row["Student ID"]: row for row in csv.DictReader((RESULTS / name).read_text().splitlines())}


def test_with_no_pass_mark_there_are_totals_and_no_results(mdds):
    done = mdds("grades", "m.csv", m=PLAIN)
    assert [(row["total"], row["result"]) for row in rows_of(done.out)] == [
        ("45", ""),
        ("66", ""),
        ("35.5", ""),
    ]
    assert "Give the pass mark with --pass-mark N." in done.err
    assert results_in(graded(mdds, "m.csv", "--pass-mark", "40")) == {"pass": 2, "fail": 1}


def test_a_courses_pass_mark_outranks_the_departments_and_lasts_into_next_year(mdds):
    for course in ("Art", "Law"):
        mdds("import", "m.csv", "--course", course, "--year", "2024", m=PLAIN)
    mdds("import", "--pass-mark", "40")
    mdds("import", "--pass-mark", "50", "--course", "Law")
    mdds("import", "m.csv", "--course", "Law", "--year", "2025")
    middling = [row["result"] for row in rows_of(mdds("grades").out) if row["student"] == "A1"]
    assert middling == ["pass", "fail", "fail"]


def test_an_old_scenario_file_is_read_and_changes_no_result(mdds):
    Path("old.json").write_text(json.dumps(json.loads(Settings().to_json()) | {"pass_mark": 40.0}))
    done = mdds("report", "m.csv", "--binning", "old.json", "--out", "r.html", m=PLAIN)
    assert (done.status, "A scenario's pass mark is not used." in done.err) == (0, True)
    assert "The mean total is 48.8%, over 3 students." in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "passes"),
    [("Pass mark: 40", 2), ("Pass mark,50%", 1), ("The pass mark is 8/20", 2), ("Exam pass mark: 40", 0)],
)
def test_a_line_that_states_the_courses_pass_mark_is_read(mdds, line, passes):
    Path("m.csv").write_text(f"{line}\n\n{PLAIN}")
    assert results_in(graded(mdds, "m.csv"))["pass"] == passes


def test_a_bare_pass_mark_is_a_percentage_where_the_weights_make_one(mdds):
    Path("m.csv").write_text("Pass mark: 40\nID,Quiz /20 (30%),Exam /100 (70%)\nA1,8,40\nA2,8,39\n")
    assert results_in(graded(mdds, "m.csv")) == {"pass": 1, "fail": 1}


@pytest.mark.parametrize(
    "name",
    [
        "C25x03 2024-25",
        "C25x07 2024-25",
        "C25x19 2024-25",
        "C40x03 2024-25",
        "C40x15 2024-25",
        "LAW201 2023-24",
    ],
)
def test_whole_number_totals_give_the_round_weights(mdds, name):
    rules = tomllib.loads(mdds("rules", RESULTS / f"{name}.csv").out)
    assert [group["weight"] for group in rules["group"]] == [30, 20, 50]


def test_simulated_files_give_their_weights_and_never_wrong_ones():
    assert count_verdicts(range(40)) == {"exact": 40}


def test_accepting_the_rules_passes_nobody_who_failed(mdds):
    done = mdds("import", RESULTS / "LAW201 2023-24.csv")
    assert (
        "Totals follow 30/20/50, pass at 40, Exam at least 35, a resit capped at 40. All 90 agree."
        in done.err
    )
    assert "The rules are in force for LAW201 2023-24." in mdds("import", "--accept-rules").err
    assert {key: (row["grade"], row["result"]) for key, row in graded(mdds).items()} == {
        key: (row["Grade"], row["Result"].lower()) for key, row in in_file("LAW201 2023-24.csv").items()
    }


def test_a_student_whom_the_rules_would_treat_otherwise_keeps_the_files_result(mdds):
    done = mdds("import", RESULTS / "later" / "LAW201 2024-25.csv", "--accept-rules")
    assert "1 student keeps what the file gave them" in done.err
    assert (graded(mdds)["2410000"]["total"], graded(mdds)["2410000"]["result"]) == ("25", "fail")
    assert "For Kwame Kowalski (2410000), the file's total" in " ".join(mdds("check").out.split())


def test_120_components_give_their_rules_and_no_slip(mdds):
    path = RESULTS / "Wide120 2025-26.csv"
    assert "All 400 agree." in mdds("rules", path).err
    kinds = [
        finding["kind"] for finding in json.loads(mdds("check", path, "--format", "json").out)["findings"]
    ]
    assert "slip" not in kinds


def test_a_class_of_two_is_too_small_to_find_rules_from(mdds):
    done = mdds("rules", "m.csv", m="ID,Essay /100,Exam /100,Total\nA1,40,60,54\nA2,70,80,77\n")
    assert "Too few students have totals" in done.err


def test_a_component_that_everyone_missed_takes_the_weight_that_the_others_leave(mdds):
    marks = [(n, 35 + n * 7 % 53, 30 + n * 11 % 61) for n in range(20)]
    lines = "".join(f"S{n},{essay},,{exam},{0.3 * essay + 0.5 * exam:.1f}\n" for n, essay, exam in marks)
    done = mdds("rules", "m.csv", m=f"ID,Essay /100,Talk /100,Exam /100,Total\n{lines}")
    assert "Essay 30%, Exam 50%, Talk 20%" in done.err


def test_a_gap_in_the_grades_is_no_pass_mark(mdds):
    done = mdds("import", RESULTS / "HIST120 2023-24.csv")
    assert (
        "pass at 60. All 30 agree. The grades show only that the pass mark is over 30 and at most 62.2."
        in done.err
    )
    mdds("import", "--accept-rules")
    mdds("import", RESULTS / "HIST120 2024-25.csv")
    rows = graded(mdds, "--year", "2024-25").values()
    assert [(row["grade"], row["result"]) for row in rows if 59 < float(row["total"]) < 60] == [("F", "fail")]
    assert "pass mark is at most 72.9" in mdds("grades", RESULTS / "ENG210 2024-25.csv").err


def test_a_total_within_the_gap_needs_a_decision(mdds):
    later = (
        "ID,Paper (100),Midterm (100),Final (100),Total\nA1,59,59,60,59.4\nA2,70,70,70,70\nA3,20,20,20,20\n"
    )
    Path("HIST120 2024-25.csv").write_text(later)
    rows = graded(mdds, RESULTS / "HIST120 2023-24.csv", "HIST120 2024-25.csv")
    assert [rows[key]["result"] for key in ("A1", "A2", "A3")] == ["incomplete", "pass", "fail"]
    assert "needs a decision" in rows["A1"]["reason"]


def test_two_grades_may_fail(mdds):
    path = RESULTS / "Nilai Basis Data.xlsx"
    Path("rules.toml").write_text(mdds("rules", path).out)
    assert sorted(tomllib.loads(Path("rules.toml").read_text())["failing"]) == ["D", "E"]
    outcomes = Counter(
        (row["grade"], row["result"]) for row in graded(mdds, path, "--rules", "rules.toml").values()
    )
    assert (outcomes["D", "fail"], outcomes["E", "fail"], outcomes["D", "pass"]) == (9, 3, 0)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("course", "files"),
    [
        ("CHE150", ["CHE150 coursework.xlsx", "exam office CHE150.csv"]),
        ("PSY110", ["2027-01-12T0931_Grades-PSY110_Cognition_2026-27.csv", "PSY110 viva.csv"]),
    ],
)
def test_after_a_join_a_total_of_some_components_passes_nobody(mdds, course, files, together, order):
    paths = [RESULTS / name for name in files][::order]
    for some in [paths] if together else [[path] for path in paths]:
        done = mdds(
            "import", *some, "--course", course, "--year", "2026-27", "--pass-mark", "40", "--replace"
        )
    assert "it is kept as a subtotal" in done.err
    assert set(results_in(graded(mdds))) == {""}


GROUPS = (
    '[[group]]\ncomponents = ["Essay"]\nweight = {}\n'
    '[[group]]\ncomponents = ["Exam"]\nweight = 60\nmust_reach = 35\n'
)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (
            "pass_mark = 40\ngrades = {A = 70, C = 50, F = 0}\n",
            "the lowest grade that passes, C, starts at 50",
        ),
        (
            'pass_mark = 40\nresit = [{column = "Resit", replaces = "Exam", cap_total = 35}]\n',
            "which does not pass",
        ),
        ('resit = [{column = "Resit", replaces = "Exam", cap_score = 30}]\n', "Nobody could pass by it."),
        ('grades = {A = 70, C = 50, F = 0}\nfailing = ["C"]\n', "must be the lowest of the grades"),
    ],
)
def test_rules_that_contradict_themselves_are_refused(mdds, rules, message):
    Path("rules.toml").write_text(rules + GROUPS.format(40))
    done = mdds(
        "import",
        "m.csv",
        "--year",
        "2024",
        "--rules",
        "rules.toml",
        m="ID,Essay /100,Exam /100,Resit /100\nA1,40,20,50\n",
    )
    assert (done.status, message in done.err) == (2, True)


def test_nobody_is_given_f_and_a_pass(mdds):
    Path("rules.toml").write_text("grades = {A = 70, C = 50, F = 0}\n" + GROUPS.format(40))
    Path("m.csv").write_text(PLAIN)
    row = graded(mdds, "m.csv", "--rules", "rules.toml", "--pass-mark", "40")["A1"]
    assert (row["total"], row["grade"], row["result"]) == ("46", "C", "pass")


def test_weights_that_add_up_to_90_do_not_pass_without_a_word(mdds):
    Path("rules.toml").write_text(GROUPS.format(30))
    said = "The weights add up to 90, not 100, so they count as Essay 33.33%, Exam 66.67%."
    assert said in mdds("grades", "m.csv", "--rules", "rules.toml", m=PLAIN).err
    cohort = make_cohort([[50, 60]])
    draft = RulesDraft.of(equal_weights(cohort), cohort)
    draft.groups[0].weight = "40"
    with pytest.raises(InputError, match="The weights add up to 90"):
        draft.rules()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1st 70,2:1 60,2:2 50,Fail 0", {"1st": 70, "2:1": 60, "2:2": 50, "Fail": 0}),
        ("A 69,5; B=59,5; F: 0", {"A": 69.5, "B": 59.5, "F": 0}),
        ("A 69,5, High pass 55.5%, F:0,", {"A": 69.5, "High pass": 55.5, "F": 0}),
        ("1,0 95; 1,3 90; 5,0 0", {"1,0": 95, "1,3": 90, "5,0": 0}),
        ("A 70 B 60 F 0", None),
    ],
)
def test_typed_grades(typed, expected):
    cohort = make_cohort([[50, 60]])
    draft = RulesDraft.of(equal_weights(cohort), cohort)
    draft.grades = typed
    if expected is None:
        with pytest.raises(InputError, match="Give each grade and where it starts"):
            draft.rules()
    else:
        assert dict(draft.rules().grades) == expected


BIO150 = """pass_mark = 40
absent = "zero"
group = [
    {name = "Quizzes", components = ["Quiz 1", "Quiz 2", "Quiz 3", "Quiz 4"], weight = 20},
    {name = "Labs", components = ["Lab 1", "Lab 2"], weight = 30},
    {components = ["Exam"], weight = 50},
]
"""


@pytest.mark.parametrize(
    ("group", "total"), [("quizzes", 20 * 28 / 50 + 30 * 37 / 50 + 17.5), ("nothing", 12 + 22.2 + 17.5)]
)
def test_a_new_quiz_is_asked_about_and_last_years_rules_wait(mdds, group, total):
    Path("rules.toml").write_text(BIO150)
    mdds("import", RESULTS / "BIO150 2024-25.csv", "--rules", "rules.toml")
    done = mdds("import", RESULTS / "BIO150 2025-26.csv")
    assert "Quiz 5 is new since the rules were set." in done.err
    assert set(results_in(graded(mdds, "--year", "2025-26"))) == {""}
    assert "no group called Tests" in mdds("import", "--joins", "Quiz 5=Tests").err
    mdds("import", "--joins", f"Quiz 5={group}")
    assert float(graded(mdds, "--year", "2025-26")["6510000"]["total"]) == pytest.approx(total)


def test_a_total_that_cannot_be_read_is_pointed_out(mdds):
    assert "“about 52.7” in K2" in mdds("grades", RESULTS / "dirty-total 2025-26.csv").err


def test_grades_run_from_the_best_down_even_with_no_totals(mdds):
    lines = "".join(
        f"S{n},{mark},{mark + 3},{grade}\n"
        for n, (mark, grade) in enumerate([(55, "C"), (20, "F"), (85, "A")])
    )
    mdds("report", "m.csv", "--out", "r.html", m=f"ID,Essay /100,Exam /100,Grade\n{lines}")
    table = Path("r.html").read_text("utf-8").partition("<h3>Grades")[2].partition("</table>")[0]
    assert table.index(">A<") < table.index(">C<") < table.index(">F<")


def test_leaving_out_a_component_leaves_it_out_however_it_is_spelled(mdds):
    Path("s.json").write_bytes(Settings(excluded=("Exam",)).to_json())
    done = mdds(
        "analyze",
        "m.csv",
        "--binning",
        "s.json",
        "--format",
        "json",
        m="ID,Quiz,Lab,EXAM\nA1,70,80,90\nA2,65,20,10\n",
    )
    assert json.loads(done.out)["cohorts"][0]["components"] == ["Quiz", "Lab"]


def test_week_six_gives_the_mark_so_far_and_what_is_needed(mdds):
    row = graded(mdds, RESULTS / "BIO101 2026-27.xlsx", "--pass-mark", "50")["9000"]
    # 4.5 + 3.5 + 8.5 + 8 + 16 = 40.5 of the 50 points so far, so 9.5 of the other 50 are needed.
    assert (row["so_far"], row["needs"], row["total"]) == ("81", "19", "")


def test_a_year_with_no_weights_follows_the_year_before_while_it_is_in_progress(mdds):
    row = graded(mdds, RESULTS / "PHYS110 2024-25.csv", RESULTS / "PHYS110 2025-26.csv")["2510037"]
    # The best four homeworks make 31 of 40: 15.5 + 8.85 + 15.5 = 39.85 of 60. The other 40 must give 20.15.
    assert (float(row["so_far"]), float(row["needs"])) == pytest.approx((100 * 39.85 / 60, 50.375), abs=0.02)


def test_an_unmarked_exam_before_the_last_column_is_still_to_come(mdds):
    files = sorted(RESULTS.glob("HIST110*"))
    assert "Exam is still to be marked." in mdds("grades", files[1]).err
    assert "from Essay 1, Essay 2, Test and Attendance" in mdds("warn", *files, "--for", "2026-27").err


def test_results_follow_the_marks_that_are_corrected_after_the_board(mdds):
    mdds("import", *(PROGRAMME / "files").glob("[CM][SA][12]0[12] *"))
    assert mdds("import", *(PROGRAMME / "corrections").iterdir(), "--replace").status == 0
    algorithms = graded(mdds, "--course", "CS201 Algorithms", "--year", "2025-26")
    assert results_in(algorithms) == {"pass": 183, "fail": 17}
    assert all(row["grade"] for row in algorithms.values())
    assert graded(mdds, "--course", "MA102 Discrete Maths")["2511073"]["result"] == "pass"
