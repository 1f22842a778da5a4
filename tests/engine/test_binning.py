import numpy as np
import pytest

from engine.model.binning import PRESETS, Binning, equal_frequency, equal_width, read_cuts
from engine.model.errors import InputError
from engine.model.settings import Missing, Settings
from engine.model.years import year_key, year_order
from tests.helpers import NAN, analysis_of, make_cohort


def test_a_category_starts_at_its_cut():
    scores = np.array([NAN, 0, 20.9, 21, 60.999, 80.5, 81, 100, 115])
    assert Binning().codes(scores).tolist() == [0, 1, 1, 2, 3, 4, 5, 5, 5]


def test_floating_point_does_not_drop_a_score_under_its_cut():
    assert 29 / 50 * 100 < 58
    assert Binning((58,)).codes(np.array([29 / 50 * 100])).tolist() == [2]


def test_rounding_takes_halves_up():
    assert Binning((41, 61)).codes(np.array([40.49, 40.5, 60.5]), rounded=True).tolist() == [1, 2, 3]


def test_labels():
    assert Binning().labels == ("No score", "0-20", "21-40", "41-60", "61-80", "81-100")
    assert Binning((49.5,)).ranges == ("0 to under 49.5", "49.5-100")


@pytest.mark.parametrize(
    ("cuts", "names", "message"),
    [
        ((), (), "Give 1 to 11 cuts"),
        (tuple(range(1, 13)), (), "there are 12"),
        ((50, 40), (), "40 follows 50"),
        ((0, 40), (), "0 is not"),
        ((NAN,), (), "nan is not"),
        ((50,), ("Only",), "2 categories, but there are 1 names"),
        ((50,), ("Same", "Same"), "a name of its own"),
    ],
)
def test_invalid_binnings_are_explained(cuts, names, message):
    with pytest.raises(InputError, match=message):
        Binning(cuts, names)


@pytest.mark.parametrize("text", ["39.5,60", " 39.5 60 ", "39.5/60", "39,5; 60"])
def test_typed_cuts(text):
    assert read_cuts(text) == (39.5, 60)


def test_equal_width_and_frequency():
    assert equal_width(4).cuts == (25, 50, 75)
    assert equal_frequency(np.array([10, 20, 30, 40, 50, 60, NAN]), 3).cuts == (30, 50)
    with pytest.raises(InputError, match="vary too little"):
        equal_frequency(np.full(9, 70.0), 3)


def test_settings_survive_a_file():
    settings = Settings(PRESETS["UK"], (("Exam", Binning((45.5,))),), True, Missing.DROP, ("A",), ("B",))
    assert Settings.from_json(settings.to_json()) == settings


@pytest.mark.parametrize(
    "text", ["", "[]", '{"binning": 3}', '{"colour": 1}', '{"missing": "guess"}', b"\xff"]
)
def test_other_files_are_not_taken_for_scenarios(text):
    with pytest.raises(InputError, match="not a scenario file"):
        Settings.from_json(text)


def test_an_override_applies_to_its_component_alone():
    analysis = analysis_of([[45, 45]], Settings().with_binning(Binning((50,)), component="B"))
    assert analysis.table.codes.tolist() == [[3, 1]]


def test_who_is_left_out_and_in_what_order():
    # C is a resit with 2 scores among 11 students; one of the two has nothing else.
    scores = [[50, 60, NAN]] * 9 + [[50, NAN, 70], [NAN, NAN, 70], [NAN, NAN, NAN]]
    part = analysis_of(scores).participation
    assert (part.without_any_score, part.sparse, part.left_without_score, len(part.rows)) == (
        1,
        ("C",),
        1,
        10,
    )
    assert len(analysis_of(scores, Settings(included=("C",))).table) == 11
    assert analysis_of(scores, Settings(missing=Missing.DROP)).participation.dropped_for_absence == 1


def test_absent_is_not_zero_unless_asked_and_excused_never_is():
    scores, excused = [[50, NAN], [50, NAN], [50, 0]], [[False, False], [False, True], [False, False]]
    assert analysis_of(scores, excused=excused).table.codes[:, 1].tolist() == [0, 0, 1]
    assert analysis_of(scores, Settings(missing=Missing.ZERO), excused=excused).table.codes[
        :, 1
    ].tolist() == [1, 0, 1]


def test_spellings_of_a_year():
    assert len({year_key(each) for each in ("2023-24", "2023/24", "2023/2024", "2023–2024")}) == 1
    in_time = ["1999/2000", "2013J", "2014B", "2014J", "Spring 2023", "Fall 2023", "2024-25"]
    assert sorted(in_time[3:] + in_time[:3], key=year_order) == in_time


def test_the_revision_sees_a_single_cell_of_a_large_cohort():
    scores = np.full((60_000, 3), 50.0)
    before = make_cohort(scores).revision
    assert make_cohort(scores).revision == before
    scores[31_234, 1] = 51
    assert make_cohort(scores).revision != before
