"""Known answers: the tables of Suhirman (2016), and figures worked out apart from this code on OULAD."""

import json

import numpy as np
import pytest

from data.tables.categorical import categorise_sheet
from data.tables.plain_sheet import read_plain_sheet
from engine.domination.analysis import analyse
from engine.domination.evidence import Weakness
from engine.domination.lead import lead_of
from engine.domination.mdds import mdds
from engine.domination.selectors import SELECTORS, supports
from engine.domination.separation import across_years
from engine.groups.comparison import compare_selectors
from engine.model.settings import Settings
from tests.helpers import FIXTURES, sample, shared

PUBLISHED = json.loads((FIXTURES / "published.json").read_text())
ANIMALS = categorise_sheet(read_plain_sheet((FIXTURES / "animals.csv").read_bytes())).table


@pytest.mark.parametrize("published", PUBLISHED, ids=lambda each: each["table"])
def test_sample_gives_the_published_counts_matrix_and_pick(published):
    analysis = analyse(sample(published["course"], published["year"]), Settings())
    counts = [analysis.table.counts(each)[1:].tolist() for each in range(len(published["components"]))]
    assert counts == published["category_counts"]
    if published["domination"]:
        np.testing.assert_allclose(analysis.domination, published["domination"], atol=0.00501)
    if analysis.cohort.title != "File System 2013":
        assert analysis.name(analysis.mdds.pick) == published["pick"]


def test_the_constant_component_that_the_thesis_picks_is_set_aside():
    analysis = analyse(sample("File System", "2013"), Settings())
    assert [analysis.name(each) for each in analysis.set_aside] == ["T2"]
    assert analysis.name(analysis.mdds.pick) == "T1"
    assert analysis.mdds.values[analysis.mdds.pick] == pytest.approx(0.48, abs=0.005)


def answer(cohort):
    analysis = analyse(cohort, Settings())
    pick = analysis.mdds.pick
    return (
        len(analysis.table),
        [analysis.name(each) for each in (pick, *analysis.mdds.tied_with) if each is not None],
        None if pick is None else round(analysis.mdds.values[pick], 4),
        analysis.evidence.weakness or analysis.evidence.strength,
        *verdict(analysis.separation),
    )


def verdict(separation):
    lead = lead_of(separation)
    top = [round(separation.r[separation.order[0]], 3)] if lead.leaders else []
    return (lead.verdict, *lead.leaders, *top)


@pytest.mark.parametrize(
    ("course", "year", "expected"),
    [
        ("System Security", "2011", (90, ["T2"], 0.5111, "clear", "shared", "T4", "MT", "T3", 0.559)),
        ("System Security", "2012", (90, ["T2"], 1.0, Weakness.SCORED_ALIKE, "level")),
        ("Algorithm", "2012", (28, ["T4"], 0.25, Weakness.CHANCE, "unrelated")),
    ],
)
def test_evidence_and_separation_on_the_sample(course, year, expected):
    assert answer(sample(course, year)) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("FFF 2014B", (1205, ["CMA7"], 0.3842, Weakness.SHARED_ABSENCE, "shared", "CMA3", "CMA6", 0.777)),
        ("AAA 2014J", (340, ["TMA4", "TMA5"], 0.0118, Weakness.SMALL_DEGREE, "level")),
        ("CCC 2014J", (1998, [], None, "none", "alone", "TMA3", 0.859)),
    ],
)
def test_evidence_and_separation_on_oulad(oulad, title, expected):
    assert answer(oulad[title]) == expected


@pytest.mark.parametrize(
    ("course", "expected"), [("DDD", ("alone", "TMA4", 0.779)), ("AAA", ("shared", "TMA4", "TMA3", 0.797))]
)
def test_separation_across_years_on_oulad(oulad, course, expected):
    years = [cohort for title, cohort in sorted(oulad.items()) if title.startswith(course)]
    assert (
        verdict(across_years([(each.year, analyse(each, Settings()).separation) for each in years]))
        == expected
    )


def test_oulad_degrees_are_small_and_the_five_large_ones_are_not_clear(oulad):
    answers = [answer(cohort) for cohort in oulad.values()]
    assert np.median([degree or 0 for _, _, degree, *_ in answers]) < 0.01
    large = [evidence for _, _, degree, evidence, *_ in answers if degree and degree > 0.1]
    assert len(large) == 5
    assert "clear" not in large


@pytest.mark.parametrize(
    ("name", "mar", "mar_accuracy", "picks", "accuracy"),
    [
        ("lung-cancer", 1, 0.69, [47, 48], 0.72),  # Columns 47 and 48 are identical.
        ("balance-scale", 1, 0.64, [], None),
        ("car", 4, 0.70, [], None),
        ("lenses", 2, 0.625, [], None),
        ("monks-1", 3, 0.50, [], None),
        ("nursery", 6, 0.34, [], None),
    ],
)
def test_table_4_3(name, mar, mar_accuracy, picks, accuracy):
    read = categorise_sheet(
        read_plain_sheet(shared(f"data/uci/{name}.csv").read_bytes()), class_column="class"
    )
    results = compare_selectors(read.table, read.classes)
    assert results["MAR"].ranking.pick + 1 == mar
    assert results["MAR"].match.accuracy == pytest.approx(mar_accuracy, abs=0.005)
    ranking, match = results["MDDS"].ranking, results["MDDS"].match
    assert [each + 1 for each in (ranking.pick, *ranking.tied_with) if each is not None] == picks
    assert (match and round(match.accuracy, 2)) == accuracy


def test_animals():
    ranking = mdds(ANIMALS)
    assert [ANIMALS.names[each] for each in (ranking.pick, *ranking.tied_with)] == ["Hair", "Milk"]
    assert ANIMALS.sets.settled[0].tolist() == [0, 6, 0, 4, 4, 5, 9, 2, 0]
    assert ANIMALS.names[SELECTORS["MAR"](ANIMALS).pick] == "Fly"


# Table 3.3, with the Yes and No labels of Feather and of Fly put right.
TABLE_3_3 = {
    "Hair": {"Y": (5, 4.738), "N": (9, 4.262)},
    "Teeth": {"Pointed": (2, 5.029), "Blunt": (3, 2.486), "N": (6, 4.486)},
    "Eye": {"Forward": (4, 5.329), "Side": (7, 6.671)},
    "Feather": {"Y": (6, 4.486), "N": (8, 4.514)},
    "Feet": {"Claw": (3, 8.245), "Hoof": (3, 2.486), "Web": (2, 1.493), "N": (1, 1.776)},
    "Eat": {"Meat": (4, 5.329), "Grass": (3, 2.486), "Grain": (1, 3.693), "Fish": (2, 1.493)},
    "Milk": {"Y": (5, 4.738), "N": (9, 4.262)},
    "Fly": {"Y": (1, 3.850), "N": (11, 7.150)},
    "Swim": {"Y": (3, 7.295), "N": (5, 7.705)},
}


@pytest.mark.parametrize(("column", "value"), [(c, v) for c in TABLE_3_3 for v in TABLE_3_3[c]])
def test_mar_supports(column, value):
    sets = ANIMALS.sets
    labels = [
        (ANIMALS.names[i], ANIMALS.labels[i][code]) for i, code in zip(sets.owners, sets.codes, strict=True)
    ]
    full, rest = supports(ANIMALS)[labels.index((column, value))]
    assert (full, float(rest)) == pytest.approx(TABLE_3_3[column][value], abs=0.001)
