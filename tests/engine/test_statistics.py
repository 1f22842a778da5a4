import csv
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.domination.analysis import analyse
from engine.model.settings import Missing, Settings
from engine.numeric.false_discovery import benjamini_hochberg
from engine.results.achieved_weight import achieved_weights
from engine.results.statistics import correlations, rows_by_section, summarise
from tests.helpers import FIXTURES, NAN, analysis_of, make_cohort, read_path, sheet_of, summary

SCORES = [[40, 60], [50, 80], [70, 40], [90, 100], [20, NAN], [60, NAN]]
EXCUSED = [[False, False]] * 5 + [[False, True]]


def course(**settings):
    return analysis_of(SCORES, Settings(**settings), weights=[1, 3], excused=EXCUSED, groups=list("xxxyyy"))


def test_statistics_of_a_component_worked_by_hand():
    second = summarise(sheet_of(course().cohort, 50), Settings())[1]
    assert (len(second.scores), second.absent, second.excused, second.mean) == (4, 1, 1, 70)
    assert second.deviation == pytest.approx((2000 / 3) ** 0.5)  # 10² + 10² + 30² + 30², over n - 1
    assert second.five_numbers == (40, 55, 70, 85, 100)
    assert second.per_category.tolist() == [2, 0, 1, 1, 1, 1]
    assert second.pass_rate == 3 / 5


def test_sections_are_one_whatever_their_case_and_sort_by_number():
    cohort = make_cohort([[50]] * 6, groups=["Group 10", "Group 2", "group 2", "A", "a", "Group 1"])
    assert {name: rows.tolist() for name, rows in rows_by_section(cohort).items()} == {
        "A": [3, 4],
        "Group 1": [5],
        "Group 2": [1, 2],
        "Group 10": [0],
    }
    assert list(rows_by_section(cohort)) == ["A", "Group 1", "Group 2", "Group 10"]


@pytest.mark.parametrize("missing", Missing)
def test_years_and_results_give_the_same_means(missing):
    (cohort,), settings = read_path(FIXTURES / "algebra.csv").cohorts, Settings(missing=missing)
    by_year = list(summary(analyse(cohort, settings)).means.values())
    assert [each.mean for each in summarise(sheet_of(cohort, 50), settings)[:-1]] == pytest.approx(by_year)
    quiz = [
        row["Quiz /20"]
        for row in csv.DictReader((FIXTURES / "algebra.csv").read_text("utf-8").splitlines())
        if any(row[each][:1].isdigit() for each in list(row)[3:])
    ]
    counted = [
        5 * float(mark or 0) for mark in quiz if mark[:1].isdigit() or (not mark and missing is Missing.ZERO)
    ]
    assert by_year[0] == pytest.approx(statistics.mean(counted))


def test_achieved_weight_is_covariance_over_variance():
    scores, shares = np.random.default_rng(0).uniform(0, 100, (40, 3)), [0.2, 0.3, 0.5]
    total = [sum(w * s for w, s in zip(shares, row, strict=True)) for row in scores.tolist()]
    expected = [
        statistics.covariance((w * column).tolist(), total) / statistics.variance(total)
        for w, column in zip(shares, scores.T, strict=True)
    ]
    found = achieved_weights(sheet_of(make_cohort(scores, weights=[20, 30, 50])))
    assert (found.achieved, found.intended) == (pytest.approx(expected), pytest.approx(shares))
    assert achieved_weights(sheet_of(make_cohort(scores))) is None


def test_correlations_use_the_students_who_have_both_scores():
    expected = statistics.correlation([40, 50, 70, 90], [60, 80, 40, 100])
    assert correlations(np.array(SCORES))[0, 1] == pytest.approx(expected)
    assert np.isnan(correlations(np.array([[1.0, 5], [2, 5], [3, 5]]))[0, 1])


@given(st.lists(st.floats(0, 0.0999).filter(lambda p: round(p, 4) != p), min_size=1, max_size=30))
def test_benjamini_hochberg_against_scipy(p_values):
    expected = stats.false_discovery_control(p_values) <= 0.05
    assert benjamini_hochberg(np.array(p_values)).tolist() == expected.tolist()
