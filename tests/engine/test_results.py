import statistics
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.findings.shift import moments, shifts
from engine.model.settings import Missing, Settings
from engine.numeric.false_discovery import benjamini_hochberg
from engine.results.disclosure import must_hide
from engine.results.statistics import correlations, rows_by_section, summarise
from engine.results.totals import borderlines, compute_totals
from tests.helpers import NAN, analysis_of

SCORES = [[40, 60], [50, 80], [70, 40], [90, 100], [20, NAN], [60, NAN]]
EXCUSED = [[False, False]] * 5 + [[False, True]]


def course(**settings):
    return analysis_of(SCORES, Settings(**settings), weights=[1, 3], excused=EXCUSED, groups=list("xxxyyy"))


def test_statistics_of_a_component_worked_by_hand():
    second = summarise(course(), compute_totals(course()))[1]
    assert (len(second.scores), second.absent, second.mean) == (4, 2, 70)
    assert second.deviation == pytest.approx((2000 / 3) ** 0.5)  # 10² + 10² + 30² + 30², over n - 1
    assert second.five_numbers == (40, 55, 70, 85, 100)
    assert second.per_category.tolist() == [2, 0, 1, 1, 1, 1]
    assert (second.passed, second.failed, second.incomplete) == (3, 1, 2)


def test_an_absence_leaves_no_total_and_an_excused_one_reweights_the_rest():
    assert compute_totals(course()).values == pytest.approx([55, 72.5, 47.5, 97.5, NAN, 60], nan_ok=True)
    assert compute_totals(course(missing=Missing.ZERO)).values[4:] == pytest.approx([5, 60])
    total = summarise(course(), compute_totals(course()))[-1]
    assert (total.passed, total.failed, total.incomplete) == (4, 1, 1)


def test_groups():
    totals, rows = compute_totals(course()), rows_by_section(course().cohort)
    assert {name: summarise(course(), totals, each)[0].mean for name, each in rows.items()} == pytest.approx(
        {"x": 160 / 3, "y": 170 / 3}
    )


def test_borderlines():
    found = borderlines(course(), compute_totals(course()), 2.5)
    assert [(each.row, each.mark) for each in found] == [(2, 50), (5, 61)]


@pytest.mark.parametrize("rounded", [False, True])
def test_a_borderline_is_on_the_same_side_as_the_pass_rate_puts_it(rounded):
    analysis = analysis_of([[49.6, 49.6]], Settings(round_scores=rounded))
    (found,) = borderlines(analysis, compute_totals(analysis), 2)
    assert found.reached == summarise(analysis, compute_totals(analysis))[-1].passed == rounded


@pytest.mark.parametrize("weights", [None, [0, 0, 0], [20, 30, 50]])
def test_achieved_weight_is_covariance_over_variance(weights):
    scores = np.random.default_rng(0).uniform(0, 100, (40, 3))
    shares = [0.2, 0.3, 0.5] if weights and any(weights) else [1 / 3] * 3
    total = [sum(w * s for w, s in zip(shares, row, strict=True)) for row in scores.tolist()]
    expected = [
        statistics.covariance((w * column).tolist(), total) / statistics.variance(total)
        for w, column in zip(shares, scores.T, strict=True)
    ]
    totals = compute_totals(analysis_of(scores, weights=weights))
    assert totals.achieved == pytest.approx(expected)
    assert totals.weights_stated == (shares[0] == 0.2)


def test_correlations_use_the_students_who_have_both_scores():
    expected = statistics.correlation([40, 50, 70, 90], [60, 80, 40, 100])
    assert correlations(np.array(SCORES))[0, 1] == pytest.approx(expected)
    assert np.isnan(correlations(np.array([[1.0, 5], [2, 5], [3, 5]]))[0, 1])


def test_a_shift_between_years_is_welchs_test():
    rng = np.random.default_rng(0)
    new, old = rng.normal(55, 8, (30, 1)), rng.normal(62, 11, (45, 1))
    (found,) = shifts(moments(analysis_of(new)), moments(analysis_of(old)), year="2023")
    assert found.p_value == pytest.approx(stats.ttest_ind(new, old, equal_var=False).pvalue[0])


@given(st.lists(st.floats(0, 0.0999).filter(lambda p: round(p, 4) != p), min_size=1, max_size=30))
def test_benjamini_hochberg_against_scipy(p_values):
    expected = stats.false_discovery_control(p_values) <= 0.05
    assert benjamini_hochberg(np.array(p_values)).tolist() == expected.tolist()


def test_no_hidden_count_can_be_worked_out_from_the_rest():
    """Knowing the rule and the sum must still leave more than one value for each small count."""
    candidates = {}
    for counts in product(range(34), repeat=3):
        if 10 <= sum(counts) <= 33:
            hidden = must_hide(np.array(counts))
            assert not any(
                0 < count < 10 for count, is_hidden in zip(counts, hidden, strict=True) if not is_hidden
            )
            published = sum(counts), tuple(np.where(hidden, -1, counts))
            candidates.setdefault(published, []).append(counts)
    for possible in candidates.values():
        for values in zip(*possible, strict=True):
            assert len(set(values)) > 1 or not 0 < values[0] < 10
