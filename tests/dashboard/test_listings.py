from dashboard.listings import students
from engine.attention import just_under_a_cut
from engine.totals import borderlines, compute_totals
from tests.helpers import analysis_of


def test_hidden_students_with_equal_scores_are_not_listed_in_class_order():
    analysis = analysis_of([[40, 58]] * 20)
    totals = compute_totals(analysis)
    for listing in (
        students.flagged_scores(analysis, just_under_a_cut(analysis, 1), "Cut", hidden=True),
        students.borderlines(analysis, borderlines(analysis, totals, 2), hidden=True),
        students.under_the_pass_mark(analysis, totals, hidden=True),
    ):
        assert listing.columns[0].values == [f"Student {number:02}" for number in range(1, 21)]
