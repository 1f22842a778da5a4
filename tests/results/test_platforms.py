"""Platforms' exports at each point of the year. Every student is made up; the marks are in the files."""

from collections import Counter
from pathlib import Path

import pytest

from data.exports.long_csv import write_long_csv
from tests.helpers import FIXTURES, graded

MAXIMA = ("--max", "Quiz=10", "--max", "Essay=30", "--max", "Exam=60")


def of(mdds, name, *options):
    path = FIXTURES / "platforms" / f"{name}.csv"
    return list(graded(mdds, path, *options, *(MAXIMA if name.endswith("real") else ())).values())


@pytest.mark.parametrize(
    "name",
    [
        "blackboard_midterm",
        "canvas_midterm_none_marked",
        "canvas_midterm_one_marked",
        "moodle_midterm_percent",
        "moodle_midterm_real",
    ],
)
def test_in_mid_term_nobody_has_passed_or_failed(mdds, name):
    rows = of(mdds, name, "--pass-mark", "50")
    assert {(row["total"], row["grade"], row["result"]) for row in rows} == {("", "", "incomplete")}
    # The second student has 7 + 19 = 26 of the 40 points so far, and so needs 24 of the exam's 60.
    assert float(rows[1]["so_far"]) == pytest.approx(65, abs=0.01)
    # This export alone does not show what the exam is worth.
    assert rows[1]["needs"] == ("" if name == "moodle_midterm_percent" else "40")


def test_work_that_needs_grading_fails_nobody(mdds):
    rows = of(mdds, "blackboard_needs_grading", "--pass-mark", "50")
    assert Counter(row["result"] for row in rows) == {"pass": 10, "incomplete": 2}
    assert (rows[3]["total"], rows[3]["reason"]) == ("", "Incomplete: awaiting a mark in Exam")


@pytest.mark.parametrize(
    ("name", "total", "result"),
    [
        ("brightspace_end_skipped_exam", "", "incomplete"),
        ("moodle_end_skipped_exam_percent", "", "incomplete"),
        ("moodle_end_skipped_exam_real", "25", "fail"),
        ("canvas_end_skipped_exam", "25", "fail"),
        ("canvas_end_skipped_exam_and_empty_column", "25", "fail"),
    ],
)
def test_skipping_the_exam_passes_nobody(mdds, name, total, result):
    rows = of(mdds, name, "--pass-mark", "50")
    skipped = rows.pop(3)
    assert (skipped["total"], skipped["result"]) == (total, result)
    assert {row["result"] for row in rows} == {"pass"}
    if result == "incomplete":
        assert skipped["reason"] == "Incomplete: no score in Exam, which the file's total leaves out"


def test_one_who_would_pass_even_with_a_zero_passes(mdds):
    assert of(mdds, "brightspace_end_skipped_exam", "--pass-mark", "25")[3]["result"] == "pass"


def test_a_grading_periods_totals_blackboards_letter_and_brightspaces_weighted_grades_are_read(mdds):
    outcomes = [
        (row["total"], row["grade"], row["result"])
        for name in ("canvas_grading_period", "blackboard_overall_letter", "brightspace_weighted_only")
        for row in of(mdds, name)[:2]
    ]
    assert outcomes == [
        ("58", "F", "fail"),
        ("64", "D", "pass"),
        ("", "F", "fail"),
        ("", "D", "pass"),
        ("58", "", ""),
        ("64", "", ""),
    ]
    assert (
        ",Essay,56.6666666667,"
        in mdds("convert", FIXTURES / "platforms" / "brightspace_weighted_only.csv").out
    )


def test_a_score_that_is_never_dropped_is_found(mdds):
    done = mdds("rules", FIXTURES / "platforms" / "canvas_never_drop_quiz8.csv")
    assert "Quizzes 40% (best 7 of 8, never dropping Quiz 8), Exams 60%. All 40 agree." in done.err


def test_oulad_with_its_first_two_assignments_is_in_progress(mdds, oulad):
    cohort = oulad["AAA 2014J"]
    with Path("early.csv").open("w") as output:
        write_long_csv([cohort.without_components(range(2, len(cohort.components)))], output)
    assert {row["result"] for row in graded(mdds, "early.csv", "--pass-mark", "40").values()} == {
        "incomplete"
    }
    assert "Its weights add up to 30 of 100." in mdds("grades", "early.csv").err
    finished = graded(mdds, "early.csv", "--pass-mark", "40", "--finished")
    assert Counter(row["result"] for row in finished.values())["fail"] > 0
