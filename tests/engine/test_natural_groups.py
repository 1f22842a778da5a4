import json
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import silhouette_score

from benchmarks.natural_groups import (
    class_with_types,
    normal_class,
    skewed_class,
    types_found,
    types_invented,
)
from data.sample.programme import programme_cohorts
from engine.domination.analysis import analyse
from engine.groups.natural import natural_groups
from engine.groups.partitions import partitions
from engine.model.settings import Missing, Settings
from tests.engine.reference import score_tables
from tests.helpers import NAN, PROGRAMME, RESULTS, analysis_of

BIOLOGY = RESULTS / "BIO101 2026-27.xlsx"


def cohorts_of(run):
    assert run.status == 0, run.err
    return json.loads(run.out)["cohorts"]


def test_a_class_of_three_types_and_some_who_stopped(mdds):
    (cohort,) = cohorts_of(mdds("analyze", BIOLOGY, "--clusters", "natural", "--format", "json"))
    assert cohort["distinct"] is True
    assert {group["label"]: list(map(int, group["students"])) for group in cohort["clusters"]} == {
        "Strong overall": list(range(9000, 9009)),
        "Strong in Lab 1–2, weak in Quiz 1–2 and Midterm": list(range(9009, 9016)),
        "Strong in Quiz 1–2 and Midterm, weak in Lab 1–2": list(range(9016, 9021)),
        "Stopped or missing work": list(range(9021, 9025)),
    }
    assert "The others fall into 3 distinct groups" in mdds("analyze", BIOLOGY, "--clusters", "natural").out


def test_only_natural_groups_are_said_to_be_distinct_or_not(mdds):
    for options in ((), ("--clusters", "3")):
        assert "distinct" not in cohorts_of(mdds("analyze", BIOLOGY, "--format", "json", *options))[0]


def test_a_programme_of_one_ability_has_groups_but_no_distinct_ones(mdds):
    files = sorted((PROGRAMME / "files").iterdir())
    cohorts = cohorts_of(mdds("analyze", *files, "--clusters", "natural", "--format", "json"))
    assert [cohort["distinct"] for cohort in cohorts] == [False] * 24
    assert all(len(cohort["clusters"]) > 1 for cohort in cohorts)


def test_the_example_has_one_course_with_types_and_one_with_a_clear_pick():
    analyses = [analyse(cohort, Settings()) for cohort in programme_cohorts() if cohort.year == "2025/26"]
    groups = {analysis.cohort.course: natural_groups(analysis) for analysis in analyses}
    assert {course: natural.types for course, natural in groups.items() if natural.distinct} == {
        "Web Programming": 4
    }
    assert [analysis.cohort.course for analysis in analyses if analysis.dominant is not None] == [
        "Design Studio"
    ]


def test_types_are_found_and_seldom_invented():
    distinct, rand_index = types_found(90, 22, classes=30)
    assert distinct >= 0.95
    assert rand_index >= 0.85
    for simulate in (normal_class, skewed_class):
        assert types_invented(partial(simulate, students=60), classes=34) <= 0.03


@pytest.mark.parametrize("students", [40, 600])
def test_the_order_of_the_students_changes_nothing(students):
    random = np.random.default_rng(students)
    scores = normal_class(random, students)
    scores[random.random(scores.shape) < 0.08] = NAN
    order = random.permutation(students)
    first = natural_groups(analysis_of(scores)).clustering.membership
    assert natural_groups(analysis_of(scores[order])).clustering.membership.tolist() == first[order].tolist()


@pytest.mark.parametrize("missing", [Missing.CATEGORY, Missing.ZERO])
def test_those_who_stopped_are_a_group_whatever_their_marks_but_the_excused_are_not(missing):
    random = np.random.default_rng(0)
    scores = np.repeat([[30.0] * 6, [85.0] * 6], 15, axis=0) + random.normal(0, 4, (30, 6))
    scores[[0, 28, 29], 3:] = NAN
    scores[27, 0] = NAN
    excused = np.isnan(scores) & (np.arange(30) == 28)[:, None]
    natural = natural_groups(analysis_of(scores, Settings(missing=missing), excused=excused))
    assert natural.clustering.membership.tolist() == [0, *[1] * 14, *[2] * 14, 0]


def test_one_stray_student_is_no_group():
    scores = np.vstack([normal_class(np.random.default_rng(0), 40), [0, 100, 0, 100, 0, 100]])
    assert natural_groups(analysis_of(scores)).clustering.sizes.min() > 1


@given(score_tables())
def test_any_class_has_everyone_in_a_group(scores):
    analysis = analysis_of(scores)
    sizes = natural_groups(analysis).clustering.sizes
    assert sizes.sum() == len(analysis.table)
    assert sizes.all()


def test_the_silhouette_is_scikit_learns():
    points, _ = class_with_types(np.random.default_rng(0), 60, 22)
    by_count = partitions(points)
    assert {2, 3, 4} <= set(by_count)
    for partition in by_count.values():
        assert partition.silhouette == pytest.approx(silhouette_score(points, partition.labels))
