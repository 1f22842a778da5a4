"""Whole gradebooks, each against its stated right reading."""

import json

import pytest

from data.extraction.problems import Question, ReadError
from tests.helpers import GRADEBOOKS, read_path, scores_of, shared

CASES = sorted(path for path in GRADEBOOKS.iterdir() if path.suffix != ".json")


def expected_for(path):
    return json.loads(path.with_name(path.name + ".expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "path", [p for p in CASES if "cohorts" in expected_for(p)], ids=lambda path: path.name
)
def test_case_is_read_as_stated(path):
    cohorts = read_path(path).cohorts
    for cohort, expected in zip(cohorts, expected_for(path)["cohorts"], strict=True):
        assert (cohort.course, cohort.year) == (expected["course"] or path.stem, expected["year"] or "")
        assert list(cohort.component_names) == expected["components"]
        assert scores_of(cohort) == {
            key: pytest.approx(row, abs=0.01) for key, row in expected["scores"].items()
        }


@pytest.mark.parametrize(
    "path", [p for p in CASES if "cohorts" not in expected_for(p)], ids=lambda path: path.name
)
def test_case_is_refused_with_its_cause(path):
    with pytest.raises(ReadError) as refusal:
        read_path(path)
    for word in expected_for(path)["message_names"]:
        assert word in str(refusal.value)


def test_names_groups_maxima_and_excuses_are_kept():
    (cohort,) = read_path(GRADEBOOKS / "02_canvas_posting_row_excused.csv").cohorts
    assert (cohort.students.names[1], cohort.students.sections[1]) == ("Calloran, Mina", "Section 02")
    assert [component.maximum for component in cohort.components] == [15, 40, 25, 80]
    assert cohort.excused[1].tolist() == [True, False, False, False]


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("15_hand_merged_header_weights.xlsx", [20, 10, 30, 40]),
        ("18_indonesian_daftar_nilai.xlsx", [30, 30, 40]),
    ],
)
def test_weights_are_kept(name, weights):
    assert [component.weight for component in read_path(GRADEBOOKS / name).cohorts[0].components] == weights


@pytest.mark.parametrize(
    ("name", "students", "components", "student", "scores"),
    [
        ("gradelib_canvas.csv", 4, 3, "A16000000", [100, 91.67, 96.67]),
        ("gradelib_gradescope.csv", 4, 18, None, None),
        ("gradelib_gradescope_no_sections.csv", 21, 2, None, None),
        ("finalgrade_gradescope.csv", 5, 4, "0123456789S", [100, None, 100, 100]),
        ("finalgrade_canvas.csv", 100, 15, None, None),
        ("offline_blackboard.tsv", 9, 1, "janderson2", [20]),
        ("offline_blackboard.ods", 5, 1, "wcarver", [20]),
    ],
)
def test_public_sample(name, students, components, student, scores):
    (cohort,) = read_path(shared(f"gradebooks/public/{name}")).cohorts
    assert cohort.scores.shape == (students, components)
    if student:
        assert scores_of(cohort)[student] == pytest.approx(scores, abs=0.01)


def test_public_moodle_sample_asks_for_maxima_and_then_drops_its_totals():
    path = shared("gradebooks/public/marksman_moodle.csv")
    with pytest.raises(ReadError) as refusal:
        read_path(path)
    assert {problem.question for problem in refusal.value.problems} == {Question.MAXIMUM}
    (cohort,) = read_path(path, maximum=100).cohorts
    assert cohort.students.ids == ("author@example.com",)
    assert len(cohort.components) == 20
    assert cohort.component_names[-2:] == ("Final Project", "Final Project: Additional")


def test_marks_out_of_twenty_among_other_columns():
    path = shared("data/grades/student-mat.csv")
    with pytest.raises(ReadError, match="G1 has no stated maximum"):
        read_path(path)
    (cohort,) = read_path(path, components=("G1", "G2", "G3"), maximum=20).cohorts
    assert cohort.scores.shape == (395, 3)
    assert cohort.scores[:2].tolist() == [[25, 30, 30], [25, 25, 30]]
