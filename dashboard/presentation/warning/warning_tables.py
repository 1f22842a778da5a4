"""How well early warning does, and whom it flags."""

from dashboard.presentation.groups.student_tables import student_column
from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.rounding import Style
from dashboard.presentation.warning.warning_sentences import conditions
from engine.model.cohort import Cohort
from engine.warning.decision_tree import EarlyWarning


def warning_against_a_guess(warning: EarlyWarning) -> Listing:
    return Listing(
        Column("Method", ["The tree", "Flagging everyone"]),
        Column("Of those flagged, struggled", [warning.precision, warning.tree.risk], Style.SHARE),
        Column("Of those who struggled, flagged", [warning.recall, 1], Style.SHARE),
        Column("Puts them in the right order (AUC)", [warning.auc, 0.5], Style.FIGURE),
    )


def may_need_help(cohort: Cohort, warning: EarlyWarning) -> Listing:
    found = [(row, leaf) for leaf in warning.leaves if leaf.flagged for row in leaf.members(cohort).tolist()]
    return Listing(
        student_column(cohort, [row for row, _ in found]),
        Column("Why", (conditions(leaf) for _, leaf in found)),
        Column("Of those like them, struggled", (leaf.node.risk for _, leaf in found), Style.SHARE),
    )
