from dataclasses import replace

import numpy as np
import pytest

from engine.model.records import Record, RecordKind
from tests.engine import literal_rules
from tests.helpers import make_cohort, read, sheet_of


def simulated(seed, *, exceptions=0, subtotals=False, places=2):
    """A file whose totals follow random rules, worked out by the literal reading; and those rules."""
    rng = np.random.default_rng(seed)
    sizes = {"Quiz": int(rng.integers(3, 9)), "Lab": int(rng.integers(2, 5)), "Exam": 1}
    weights = [int(each) for each in 5 * rng.integers(2, 8, 2)]
    groups = [
        {
            "components": [f"{stem} {n + 1}" if size > 1 else stem for n in range(size)],
            "weight": weight,
            "drop_lowest": int(rng.integers(min(size, 3))),
            "must_reach": None,
        }
        for (stem, size), weight in zip(sizes.items(), [*weights, 100 - sum(weights)], strict=True)
    ]
    rules = {"group": groups, "absent": "zero", "round_to": None, "pass_mark": 50}
    maxima = {name: int(rng.choice([10, 20, 50])) for group in groups for name in group["components"]}
    titles = [f"Task {chr(65 + n)}" for n in range(len(maxima))] if subtotals else list(maxima)
    lines = [
        ["ID", *(f"{title} /{top}" for title, top in zip(titles, maxima.values(), strict=True)), "Bonus"]
    ]
    lines[0] += [*(f"{stem} total %" for stem in sizes if subtotals), "Total %"]
    for student in range(60):
        marks = {
            name: "absent" if rng.random() < 0.03 else int(rng.integers(top // 4, top + 1))
            for name, top in maxima.items()
        }
        bonus = int(rng.choice([0, 0, 2])) * (seed % 2)
        total = float(literal_rules.one_attempt(marks, maxima, bonus, rules)[0]) + 7 * (student < exceptions)
        parts = [
            round(float(literal_rules.group_mark(marks, maxima, each, "zero")), 2)
            for each in groups
            if subtotals
        ]
        lines.append([f"S{student}", *marks.values(), bonus or "", *parts, round(total, places)])
    (cohort,) = read("\n".join(",".join(map(str, line)) for line in lines)).cohorts
    return cohort, [(len(each["components"]), each["weight"], each["drop_lowest"]) for each in groups]


@pytest.mark.parametrize("options", [{}, {"exceptions": 8}, {"subtotals": True}, {"places": 0}], ids=str)
@pytest.mark.parametrize("seed", range(12))
def test_planted_rules_are_found_and_exactly_the_exceptions_are_listed(seed, options):
    cohort, planted = simulated(seed, **options)
    found = sheet_of(cohort).agreement
    rules = found.working.rules
    assert [(len(each.components), each.weight, each.drop_lowest) for each in rules.group] == planted
    assert rules.bonus == ("Bonus",) * (seed % 2)
    assert found.differing.tolist() == list(range(options.get("exceptions", 0)))


def test_rules_that_give_under_four_fifths_are_not_offered():
    assert sheet_of(simulated(0, exceptions=12)[0]).found is not None
    assert sheet_of(simulated(0, exceptions=13)[0]).found is None


@pytest.mark.parametrize("students", [4, 6, 9, 15, 60])
def test_totals_that_follow_no_rules_get_none(students):
    rng = np.random.default_rng(students)
    for _ in range(30):
        scores = rng.integers(30, 91, (students, 3))
        total = Record.of_numbers(
            RecordKind.TOTAL, (scores.mean(axis=1) + rng.normal(0, 4, students)).round()
        )
        assert sheet_of(replace(make_cohort(scores), records=(total,))).found is None
