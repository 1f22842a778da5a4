from dashboard.presentation.groups import student_tables
from engine.findings.single_scores import just_under_a_cut
from engine.results.totals import borderlines, compute_totals
from tests.helpers import analysis_of


def test_hidden_students_with_equal_scores_are_not_listed_in_class_order():
    analysis = analysis_of([[40, 58]] * 20)
    totals = compute_totals(analysis)
    for listing in (
        student_tables.flagged_scores(analysis, just_under_a_cut(analysis, 1), "Cut", hidden=True),
        student_tables.borderlines(analysis, borderlines(analysis, totals, 2), hidden=True),
        student_tables.under_the_pass_mark(analysis, totals, hidden=True),
    ):
        assert listing.columns[0].values == [f"Student {number:02}" for number in range(1, 21)]
