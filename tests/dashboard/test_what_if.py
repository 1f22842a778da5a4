"""Other categories, and names that are awkward to draw or to find."""

import numpy as np
import pytest

from dashboard.department.typed_input import cohort_matches
from dashboard.presentation.domination.category_bars import students_per_category
from dashboard.presentation.groups import group_figures
from dashboard.presentation.groups.grouping import by_component
from dashboard.presentation.kit.palette import colours_of
from dashboard.presentation.kit.phrases import left_to_right, short_names
from dashboard.presentation.results import result_figures
from dashboard.presentation.what_if.scenario_sentences import what_changes
from dashboard.presentation.what_if.scenario_tables import movers, picks_nearby
from engine.domination.scenario import robustness, who_moves
from engine.model.binning import PRESETS, Binning
from engine.model.settings import Settings
from engine.results.statistics import summarise
from tests.helpers import NAN, analysis_of, make_cohort, sheet_of, summary

POSTGRADUATE = Binning((50, 60, 70), ("Fail", "Pass", "Merit", "Distinction"))


def changes(old, new, scores=(30, 45, 55, 65, 90)):
    before, after = (analysis_of([[score, 90] for score in scores], Settings(each)) for each in (old, new))
    moves = who_moves(before, after)
    rows = movers(before, after, moves).text_rows()
    return [row[2:] for row in rows if row[1] == "Category in A"], what_changes(before, after, moves)


def test_scales_of_different_sizes_move_only_those_whose_category_is_lost_or_gained():
    moved, sentence = changes(PRESETS["UK"], POSTGRADUATE)
    assert moved == [("45", "Third", "Fail")]
    assert sentence.startswith("1 student changes category in at least one component")
    assert changes(POSTGRADUATE, PRESETS["UK"])[0] == [("45", "Fail", "Third")]


def test_naming_the_categories_moves_nobody():
    assert changes(Binning((50, 60, 70)), POSTGRADUATE)[0] == []


def test_the_heat_map_follows_a_components_own_cuts_and_the_rounding():
    settings = Settings(round_scores=True).with_binning(Binning((50,), ("Fail", "Pass")), component="B")
    analysis = analysis_of([[40.6, 49.5], [10, 10]], settings)
    (cells,) = group_figures.heat_map(by_component(analysis, 0)).data
    assert [[cells.colorbar.ticktext[shade] for shade in row] for row in cells.z] == [
        ["0-20", "B: Fail"],
        ["41-60", "B: Pass"],
    ]
    assert not set(colours_of(analysis, 0)[1:]) & set(colours_of(analysis, 1)[1:])


def test_long_names_keep_what_tells_them_apart():
    names = [f"Laboratory report on thermodynamics, {end}" for end in ("part one", "part two", "resubmitted")]
    short = short_names(names, 24)
    assert [each.split()[-1][-3:] for each in short] == ["one", "two", "ted"]
    assert max(map(len, short)) <= 24


def test_the_years_chart_labels_every_component():
    cohort = make_cohort(np.random.default_rng(0).uniform(0, 100, (12, 20)))
    names = cohort.component_names
    drawn = result_figures.years({"2024": summarise(sheet_of(cohort, 50), Settings())}, names)
    assert drawn.layout.yaxis.ticktext == names
    assert drawn.layout.height >= 20 * len(names)


def test_a_range_after_a_right_to_left_name_keeps_its_order():
    assert left_to_right("امتحان: 0-20") == "امتحان\u200e: 0-20"


@pytest.mark.parametrize(
    ("search", "found"),
    [
        *(
            (text, True)
            for text in ("2025/26", "2025-2026", "2025–26", "2026", "algo", "viva", "algo 2025 viva")
        ),
        *((text, False) for text in ("2024/25", "essay", "networks viva")),
    ],
)
def test_search_finds_any_component_and_any_spelling_of_a_year(search, found):
    analysis = analysis_of([[10, 20], [90, 80]], names=["Exam", "Viva"], course="Algorithms", year="2025-26")
    assert cohort_matches(summary(analysis), search) == found


def test_the_bars_count_each_category_and_a_component_with_its_own_cuts_has_its_own_key():
    settings = Settings().with_binning(Binning((50,), ("Fail", "Pass")), component="B")
    keys, bars = students_per_category(analysis_of([[10, 49], [45, 50], [60, 90], [NAN, 70]], settings))
    assert [(name, [piece.title for piece in pieces]) for name, pieces in bars] == [
        ("A", ["0-20: 1 student", "41-60: 2 students", "No score: 1 student"]),
        ("B", ["Fail: 1 student", "Pass: 3 students"]),
    ]
    (_, (whose, key)), (_, (_, pieces)) = keys, bars
    assert [piece.students for piece in pieces] == [1, 3]
    assert (whose, [label for label, _ in key]) == ("B:", ["Fail", "Pass"])
    assert [piece.colour for piece in pieces] == [colour for _, colour in key]


def test_the_grid_names_the_pick_where_a_moved_cut_changes_it():
    # B's categories lie inside A's until the cut passes 63, which parts A's 63 from its 70.
    analysis = analysis_of([[63, 50], [70, 63], [90, 90]] * 6, Settings(Binning((3, 61, 81))))
    listing = picks_nearby(robustness(analysis), "A")
    assert listing.headings == [
        "Points moved",
        "-5",
        "-4",
        "-3",
        "-2",
        "-1",
        "0",
        "+1",
        "+2",
        "+3",
        "+4",
        "+5",
    ]
    assert list(listing.rows()) == [
        ("Cut at 3", None, None, None, *[""] * 8),
        ("Cut at 61", *[""] * 8, "B", "B", "B"),
        ("Cut at 81", *[""] * 11),
    ]
