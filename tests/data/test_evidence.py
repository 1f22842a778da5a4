"""Where no rule fits, the reader finds evidence or asks; and each question can be answered."""

import random

import pytest

from data.extraction.problems import Question, ReadError
from data.extraction.texts import LETTER_SCALES
from data.layout.answers import SharedId
from data.layout.sheet_layout import Role, RowRole
from engine.model.cohort import Absence
from tests.helpers import GRADEBOOKS, UPLOADS, read, read_path, scores_of

NAMES = [f"{given} {family}" for given in ("Ann", "Bo", "Cy", "Di", "Ed") for family in ("Lee", "Wu", "Ra")]
RANDOM = random.Random(1)


def marks_out_of(maximum):
    return [round(maximum * RANDOM.uniform(0.35, 0.97)) for _ in NAMES[1:]] + [maximum - 1]


A, B, C, OF_75, OF_80, OF_30, OF_70 = map(marks_out_of, (100, 100, 100, 75, 80, 30, 70))
PLAIN = {"Quiz": A, "Lab": B, "Exam": C}
POINTS = {"Lab": OF_75, "Exam": OF_80}


def sheet(columns, above="", below="", ids=True):
    """A tilde lets a heading come twice."""
    table = (
        ({"ID": [f"S{1000 + 7 * n}" for n in range(len(NAMES))]} if ids else {}) | {"Name": NAMES} | columns
    )
    rows = "".join(",".join(map(str, row)) + "\n" for row in zip(*table.values(), strict=True))
    return ",".join(table).replace("~", "") + "\n" + above + rows + below


def mix(*parts, places=1):
    return [round(sum(factor * marks[n] for factor, marks in parts), places) for n in range(len(NAMES))]


def components(text, **answers):
    (cohort,) = read(text, **answers).cohorts
    assert list(cohort.students.names) == NAMES
    return {each.name: each.maximum for each in cohort.components}


def questions(text, **answers):
    with pytest.raises(ReadError) as raised:
        read(text, **answers)
    return [(problem.question, problem.cell) for problem in raised.value.problems]


IN_POINTS, IN_PERCENT = {"Lab": 75, "Exam": 80}, dict.fromkeys(PLAIN, 100)
SETTLED = {
    "maxima under an unknown label": (sheet(POINTS, ",Marked from,75,80\n"), IN_POINTS),
    "maxima with an ID": (sheet(POINTS, "0,Answer key,75,80\n"), IN_POINTS),
    "maxima among names alone": (sheet(POINTS, "Top marks available,75,80\n", ids=False), IN_POINTS),
    "maxima at the foot": (sheet(POINTS, below="\n,Marks obtainable,75,80\n"), IN_POINTS),
    "maxima before their columns": (sheet({"Max Lab": [75] * 15, "Max Exam": [80] * 15} | POINTS), IN_POINTS),
    "maxima in unknown columns": (
        sheet({"Lab": OF_75, "von": [75] * 15, "Exam": OF_80, "von~": [80] * 15}),
        IN_POINTS,
    ),
    "maxima in the cells": (
        sheet({"Lab": [f"{n}/75" for n in OF_75], "Exam": [f"{n}/80" for n in OF_80]}),
        IN_POINTS,
    ),
    "a weighted total": (
        sheet({"Lab (40%)": OF_75, "Exam (60%)": OF_80, "Total": mix((40 / 75, OF_75), (60 / 80, OF_80))}),
        IN_POINTS,
    ),
    "what is left of the total": (
        sheet({"Lab /75": OF_75, "Exam": OF_80, "Sum /155": mix((1, OF_75), (1, OF_80))}),
        IN_POINTS,
    ),
    "copies in percent": (
        sheet(POINTS | {"One %": mix((100 / 75, OF_75)), "Two %": mix((100 / 80, OF_80))}),
        IN_POINTS,
    ),
    "marks out of their weights": (
        sheet({"Lab": OF_30, "Exam": OF_70, "Sum": mix((1, OF_30), (1, OF_70))}, ",Weight,30,70,100\n"),
        {"Lab": 30, "Exam": 70},
    ),
    "weights in brackets": (sheet({"Quiz (20)": A, "Lab (30)": B, "Exam (50)": C}), IN_PERCENT),
    "the better of two": (
        sheet({"Quiz": A, "Lab": B, "Counted": list(map(max, A, B)), "Exam": C}),
        IN_PERCENT,
    ),
    "a total in front": (
        sheet({"Standing": mix((0.2, A), (0.3, B), (0.5, C), places=0)} | PLAIN),
        IN_PERCENT,
    ),
    "a legend": (sheet(PLAIN, below="\nA,,70,,\nB,,60,,\n"), IN_PERCENT),
    "a summary with a count for an ID": (sheet(PLAIN, below="N=15,Average,66.1,60.2,61.0\n"), IN_PERCENT),
    "staff": (sheet({"Kind": ["Learner"] * 15} | PLAIN, below="T1999,Flo Hill,TA,100,100,100\n"), IN_PERCENT),
    "titles that mean other things": (
        sheet({"Position": OF_75, "Subject": OF_80}, ",Max,75,80\n"),
        {"Position": 75, "Subject": 80},
    ),
    "a total whose parts are elsewhere": (
        sheet({"Coursework total /30": OF_30, "Exam /70": OF_70}),
        {"Coursework total": 30, "Exam": 70},
    ),
}


@pytest.mark.parametrize("case", SETTLED)
def test_evidence_settles_it(case):
    text, expected = SETTLED[case]
    assert components(text) == expected


LETTERS = (["A", "B+", "C", "B-", "F"] * 3)[::-1]
ASKED = {
    "a full-marks row among names": (
        sheet(POINTS, "Ceiling,75,80\n", ids=False),
        [(Question.ROW, "row 2")],
        {"rows": {1: RowRole.MAXIMA}},
        IN_POINTS,
    ),
    "a count among names": (
        sheet(PLAIN, below="Cleared,9,10,11\n", ids=False),
        [(Question.ROW, "row 17")],
        {"rows": {16: RowRole.LEFT_OUT}},
        IN_PERCENT,
    ),
    "a sum that stays under 100": (
        sheet({"Lab": OF_30, "Exam": OF_70, "Total": mix((1, OF_30), (1, OF_70))}),
        [(Question.MAXIMUM, "column C"), (Question.MAXIMUM, "column D")],
        {"maxima": {"Lab": 30, "Exam": 70}},
        {"Lab": 30, "Exam": 70},
    ),
    "no mark over its weight": (
        sheet({"Lab (30%)": OF_30, "Exam (70%)": OF_70}),
        [(Question.MAXIMUM, "column C"), (Question.MAXIMUM, "column D")],
        {"maxima": {"Lab": 30, "Exam": 70}},
        {"Lab": 30, "Exam": 70},
    ),
    "low marks beside points": (
        sheet({"Lab /75": OF_75, "Exam": OF_80}),
        [(Question.MAXIMUM, "column D")],
        {"maximum": 80},
        IN_POINTS,
    ),
    "weights that the total contradicts": (
        sheet({"Quiz /100 (40%)": A, "Exam /100 (60%)": C, "Total": mix((0.5, A), (0.5, C))}),
        [(Question.WEIGHT, "")],
        {"weights": {"Quiz": 50, "Exam": 50}},
        {"Quiz": 100, "Exam": 100},
    ),
    "an exam named like a total": (
        sheet({"Lab /75": OF_75, "Final Score /80": OF_80}),
        [(Question.COLUMN, "column D")],
        {"roles": {3: Role.SCORES}},
        {"Lab": 75, "Final Score": 80},
    ),
    "a constant column": (
        sheet({"Quiz": A, "Exam": OF_80, "Ceiling": [80] * 15}),
        [(Question.COLUMN, "column E")],
        {"named_roles": {"ceiling": Role.MAXIMUM}},
        {"Quiz": 100, "Exam": 80},
    ),
    "an error among the maxima": (
        sheet({"Quiz": A, "Exam": OF_80}, ",Max,#DIV/0!,80\n"),
        [(Question.MAXIMUM, "column C")],
        {"maximum": 100},
        {"Quiz": 100, "Exam": 80},
    ),
    "letters": (
        sheet({"Essay": LETTERS, "Exam": C}),
        [(Question.SCALE, "column C")],
        {"scale": LETTER_SCALES["us"]},
        {"Essay": 100, "Exam": 100},
    ),
    "a wrong header row": (sheet(PLAIN), [(Question.LAYOUT, "")], {"header_row": 0}, IN_PERCENT),
}


@pytest.mark.parametrize("case", ASKED)
def test_a_doubt_is_asked_once_and_its_answer_settles_it(case):
    text, asked, answers, expected = ASKED[case]
    assert questions(text, header_row=3 if "header_row" in answers else None) == asked
    assert components(text, **answers) == expected


def test_letters_count_as_the_scale_says():
    (cohort,) = read(
        sheet({"Essay": LETTERS, "Exam": C}), scale={"a": 80, "B+": 68, "B-": 62, "C": 55, "F": 0}
    ).cohorts
    assert cohort.scores[:5, 0].tolist() == [0, 62, 55, 68, 80]


def test_a_student_with_no_id_is_asked_about_even_with_marks_that_are_the_medians():
    quizzes = {
        f"Quiz {n} /10": [6, 7, 8, 7, 5, 9, 7, 6, 8, 7, 7, 4, 10, 6, 8][n:] + [7] * n for n in (1, 2, 3)
    }
    assert questions(sheet(quizzes, below=",Zed Ash,7,7,7\n")) == [(Question.ROW, "row 17")]


@pytest.mark.parametrize(("role", "last"), [(RowRole.STUDENT, "Zed Ash"), (RowRole.LEFT_OUT, "20250243")])
def test_a_late_student_is_kept_or_left_out_as_the_user_says(role, last):
    path = UPLOADS / "late_student_no_id.xlsx"
    assert questions(path.read_bytes()) == [(Question.ROW, "row 15")]
    assert read_path(path, rows={14: role}).cohorts[0].students.ids[-1] == last


def test_two_names_under_one_id_are_a_question_but_two_spellings_are_not():
    text = "ID,Name,Quiz,Exam\n7,Ann Lee,70,\n7,{},,80\n8,Cy Ra,65,90\n"
    assert questions(text.format("Bo Wu")) == [(Question.SHARED_ID, "row 3")]
    apart = read(text.format("Bo Wu"), shared_id=SharedId.SEVERAL).cohorts[0]
    assert scores_of(apart) == {"Ann Lee": [70, None], "Bo Wu": [None, 80], "8": [65, 90]}
    for reading in (read(text.format("Bo Wu"), shared_id=SharedId.ONE), read(text.format('"LEE, Ann"'))):
        assert scores_of(reading.cohorts[0])["7"] == [70, 80]


def test_a_class_that_doubles_the_students_may_be_the_course():
    rows = (
        f"S{n},{name},{A[n] - less},{C[n]}\n" for name, less in (("Bio", 0), ("Art", 9)) for n in range(15)
    )
    text = "ID,Class,Quiz,Exam\n" + "".join(rows)
    assert questions(text) == [(Question.COLUMN, "column B")]
    assert [each.course for each in read(text, roles={1: Role.COURSE}).cohorts] == ["Bio", "Art"]


def test_a_long_sheet_in_unknown_words_needs_one_answer():
    rows = (
        f"S{n},{name},{marks[n]},{top}\n"
        for name, marks, top in (("Lab", OF_75, 75), ("Exam", OF_80, 80))
        for n in range(15)
    )
    text = "Student,Paper,Got,From\n" + "".join(rows)
    assert questions(text) == [(Question.COLUMN, "column B")]
    (cohort,) = read(text, roles={1: Role.COMPONENT}).cohorts
    assert cohort.scores[0] == pytest.approx([OF_75[0] / 0.75, OF_80[0] / 0.8])


def test_sub_headings_give_sections_unless_they_are_years():
    (cohort,) = read_path(GRADEBOOKS / "38_section_rows_as_students.xlsx").cohorts
    assert cohort.students.sections == ("Kelas A",) * 5 + ("Kelas B",) * 5
    with pytest.raises(ReadError, match="row 18: A second table"):
        read(sheet(PLAIN, "2023/24\n", "2024/25\nS9001,Zed Ash,70,60,50\n"))


def test_extra_credit_can_be_kept_and_reads_back(mdds):
    done = mdds("convert", "m.csv", "--out-of-range", "keep", m="ID,Quiz /10,Exam\nA1,15,70\nA2,9,80\n")
    assert scores_of(read(done.out).cohorts[0]) == {"A1": [150, 70], "A2": [90, 80]}


@pytest.mark.parametrize(
    ("name", "students", "absences", "note"),
    [
        ("canvas_not_assigned.csv", 20, {Absence.EXCUSED}, "Read as the maxima"),
        ("bb_needs_grading.csv", 20, {Absence.AWAITING_A_MARK}, "Left out (not a score)"),
        ("bb_unavailable.csv", 14, set(), "Left out (an unavailable student): row 2"),
        ("moodle_suspended.csv", 14, set(), "Left out (a suspended student): row 2"),
    ],
)
def test_no_state_of_a_platform_is_an_unexcused_absence(name, students, absences, note):
    reading = read_path(UPLOADS / name)
    (cohort,) = reading.cohorts
    assert (len(cohort.students), set(cohort.absences.flat) - {Absence.NONE}) == (students, absences)
    assert any(note in each for each in reading.notes)


@pytest.mark.parametrize(
    ("name", "first"), [("names_cp1252_a.csv", "Inês"), ("names_cp1252_b.csv", "Hélène")]
)
def test_a_lone_accent_is_read_as_western(name, first):
    assert read_path(UPLOADS / name).cohorts[0].students.names[0] == first


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Иванов Петрова Смирнов"),
        ("gb18030", "王伟 李娜 张敏"),
        ("cp1255", "דוד שרה משה"),
        ("cp932", "佐藤さくら 鈴木ひろし 高橋花子"),
        ("cp949", "김민준 이서연 박지훈"),
    ],
)
def test_other_scripts_are_still_read(encoding, names):
    text = "ID,Name,Exam\n" + "".join(f"S{n},{name},70\n" for n, name in enumerate(names.split() * 5))
    assert read(text.encode(encoding)).cohorts[0].students.names[:3] == tuple(names.split())
