"""The synthetic programme's whole board, held against a literal reading of its rules."""

from fractions import Fraction

import openpyxl

from benchmarks.driver import serving
from tests.engine import literal_rules
from tests.helpers import PROGRAMME, programme_file, rows_of

GRADES = {"A": 70, "B": 60, "C": 50, "D": 40, "F": 0}
WITH_A_HURDLE = ("CS201", "CS203", "MA102")
CONDONED = "2511443"
JUST_UNDER_A_HALF = {("CS101", "2510071"), ("CS101", "2510929")}  # The truth file has one decimal.


def read_workbook(path):
    """The latest year's maxima and weights by component, and each student's cells by heading."""
    rows = list(openpyxl.load_workbook(path, data_only=True)["2025-26"].values)
    start = next(number for number, row in enumerate(rows) if row[0] == "Student ID")
    maxima, weights, *others = (dict(zip(rows[start], row, strict=True)) for row in rows[start + 1 :])
    weights = {name: Fraction(str(weight)) for name, weight in weights.items() if isinstance(weight, float)}
    return maxima, weights, [row for row in others if isinstance(row["Student ID"], int)]


def as_decided(code, students):
    """The board's decisions, made by hand."""
    for student, below in zip(students, [*students[1:], {"Lab report": "awaiting"}], strict=True):
        if code == "CS201" and isinstance(student["Exam"], int):
            student["Exam"] = min(student["Exam"] + 15, 100)
        if code == "CS103" and student["Marker"] == "Dr Stern" and isinstance(student["Essay"], int):
            student["Essay"] = min(student["Essay"] + 12, 100)
        if code == "CS203":
            student["Lab report"] = below["Lab report"]
        if code == "MA102" and student["Student ID"] == 2511073:
            student["Exam"] = 70
    return students


def worked_out(code):
    maxima, weights, students = read_workbook(programme_file(code, "later" if code == "CS201" else "files"))
    has_hurdle = code in WITH_A_HURDLE
    rules = {
        "pass_mark": 40,
        "round_to": 1,
        "absent": "zero",
        "grades": GRADES,
        "group": [
            {
                "components": [name],
                "weight": weight,
                "drop_lowest": 0,
                "must_reach": 35 * (has_hurdle and name == "Exam"),
            }
            for name, weight in weights.items()
        ],
        "resit": [{"replaces": "Exam", "cap_total": 40, "cap_score": None}] * has_hurdle,
    }
    words = {
        None: "absent",
        "ABS": "absent",
        "abs": "absent",
        "-": "absent",
        "EX": "excused",
        "awaiting": "awaiting",
    }
    for student in as_decided(code, students):
        marks = {name: words.get(student[name]) or Fraction(str(student[name])) for name in weights}
        total, grade, result = literal_rules.outcome(marks, maxima, 0, student.get("Resit"), rules)
        mark = "" if total is None else str(literal_rules.held(Fraction(total), rules))
        yield (code, str(student["Student ID"])), (mark, grade, result)


def expected_final_marks():
    expected = {}
    for row in rows_of((PROGRAMME / "truth.csv").read_text("utf-8")):
        if row["year"] == "2025-26":
            mark = literal_rules.held(Fraction(row["total"]), {"round_to": 1})
            mark -= (row["course"][:5], row["id"]) in JUST_UNDER_A_HALF
            expected[row["course"][:5], row["id"]] = (
                str(mark),
                row["grade"],
                "pass" if row["passed"] == "True" else "fail",
            )
    for code in (*WITH_A_HURDLE, "CS103"):
        expected |= worked_out(code)
    mark, _, result = expected["CS101", CONDONED]
    assert result == "fail"
    return expected | {("CS101", CONDONED): (mark, "D", "pass")}


def final_marks(visitor):
    visitor.go_to("Board")
    visitor.tab("Final marks")
    return rows_of(visitor.download("Download the final marks").decode("utf-8"))


def outcomes(rows):
    return {
        (row["Course"][:5], row["ID"]): (row["Mark"], row["Grade"], row["Result"].lower()) for row in rows
    }


def apply(visitor, course, reason, box=None):
    visitor.click(visitor.page.locator(".mdds-agenda button").filter(has_text=course))
    if box:
        visitor.type(*box)
    preview = visitor.page.locator(".mdds-effect").inner_text()
    visitor.field("The reason, for the papers").fill(reason)
    visitor.page.get_by_role("button", name="Apply").dblclick()
    visitor.settle()
    assert f"Applied to {course}" in visitor.text
    return preview


def save_over(visitor, *files):
    visitor.go_to("Data")
    visitor.upload(*files)
    said = visitor.text
    if "Overwrite what is saved, as shown" in said:
        visitor.click("Overwrite what is saved, as shown")
    visitor.click("Save")
    return said


def test_the_programmes_whole_board(visit, command):
    with serving(*command) as link:
        chair = visit(link, height=1100)
        chair.upload(*sorted((PROGRAMME / "files").iterdir()))
        assert (
            "Totals follow 15/15/70, pass at 40, Exam at least 35, a resit capped at 40. All 562 agree."
            in chair.text
        )
        chair.click("Save, and use these rules")
        chair.go_to("Board")
        assert chair.headline == "6 findings open, 0 decisions made, and 0 of 8 courses signed off."
        stale = visit(link + "/board?course=CS201+Algorithms&year=2025-26", height=1100)
        stale.click(stale.page.locator(".mdds-agenda button").filter(has_text="CS201"))

        assert "Fails go from 72 to 17." in apply(
            chair, "CS201", "A harder paper", ("Percentage points to add", "15")
        )
        stale.field("The reason, for the papers").fill("The same, from another tab")
        stale.click("Apply")
        assert "was changed or deleted from elsewhere, so nothing was done" in stale.text
        assert "for the students of Dr Stern" in apply(
            chair, "CS103", "Marked low", ("Percentage points to add", "12")
        )
        assert "Lab report is moved up a row" in apply(chair, "CS203", "Pasted a row down")
        assert "has 70 in Exam" in apply(chair, "MA102", "Typed as 7")
        chair.tab("Cases")
        chair.choose("Decide a student's mark or result", f"({CONDONED}), in CS101")
        chair.choose("Result", "Pass")
        chair.field("The reason for this decision").fill("Condoned")
        chair.click("Apply")
        assert "5 decisions made" in chair.headline

        save_over(chair, programme_file("CS201", "later"))
        chair.go_to("Board")
        chair.tab("Final marks")
        chair.click("Sign off 8 courses")
        assert chair.headline.endswith("8 of 8 courses signed off.")

    with serving(*command) as link:
        chair = visit(link, height=1100)
        signed = final_marks(chair)
        assert outcomes(signed) == expected_final_marks()
        assert {row["Signed off"] for row in signed} == {"Yes"}

        for course in ("CS201", "MA102"):
            chair.choose("Courses", course)
            chair.field("The reason for reopening").fill("The lecturer's own file")
            chair.click("Reopen")
        chair.page.reload()
        said = save_over(chair, *sorted((PROGRAMME / "corrections").iterdir()))
        assert said.count("The file already holds 1 decision, which will not be applied twice.") == 2
        assert outcomes(final_marks(chair)) == outcomes(signed)
        chair.tab("Decided")
        assert chair.text.count("The uploaded marks now hold this, so it is not applied again.") == 2
