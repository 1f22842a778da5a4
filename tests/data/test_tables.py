import pytest

from data.tables.categorical import categorise_sheet
from data.tables.plain_sheet import read_plain_sheet
from data.tables.results_file import result_columns, results_for
from engine.model.errors import InputError
from tests.helpers import read


def sheet(text):
    return read_plain_sheet(text.encode())


def test_spellings_are_one_category_and_numbers_are_binned():
    rows = "".join(
        f"{n};{('KEY', 'key', 'Tab')[n % 3]};{('0.2', '.200', '?')[n % 3]};{n * 10};{n % 2}\n"
        for n in range(20)
    )
    found = categorise_sheet(sheet("A survey\n\nID;Ink;Size;Age;Class\n" + rows), class_column="class")
    assert found.table.names == ("Ink", "Size", "Age")
    ages = ("0 to 30", "40 to 70", "80 to 110", "120 to 150", "160 to 190")
    assert found.table.labels == (("KEY", "Tab"), ("(blank)", "0.2"), ages)
    assert found.table.counts(2).tolist() == [4] * 5
    assert found.classes.tolist() == [0, 1] * 10


def test_an_unknown_class_column_is_refused():
    with pytest.raises(InputError, match="The headings are: A, B"):
        categorise_sheet(sheet("A,B\nx,y\nx,z\n"), class_column="kind")


COHORT = read("ID,Quiz,Exam\n007,70,80\n008,65,90\n009,75,85\n", course="Maths", year="2023/24").cohorts[0]


def test_results_join_on_the_student_within_the_course_and_year():
    results = sheet(
        "Module,Year,Student,Outcome\nmaths,2023-24,8,Fail\nMaths,2023/24,7,FAIL\nMaths,2024/25,8,Pass\nArt,2023/24,9,Pass\n"
    )
    assert result_columns(results) == ["Outcome"]
    assert results_for(COHORT, results, "Outcome") == ["Fail", "Fail", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Student,Outcome\n1,Pass\n2,Fail\n", "holds the student IDs"),
        ("Student,Outcome\n7,Pass\n7,Fail\n", "two different results"),
        ("Year,Student,Outcome\n2020,7,Pass\n2020,8,Fail\n", "has the year 2023/24"),
    ],
)
def test_results_that_do_not_fit_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        results_for(COHORT, sheet(text), "Outcome")


def test_a_student_never_gets_the_result_of_one_whose_id_lacks_a_zero():
    (cohort,) = read("ID,Quiz,Exam\n042,70,80\n42,65,90\n7,75,85\n").cohorts
    assert results_for(cohort, sheet("Student,Outcome\n42,Fail\n007,Pass\n"), "Outcome") == [
        "",
        "Fail",
        "Pass",
    ]
