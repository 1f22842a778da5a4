"""The early-warning tree, in sentences."""

import numpy as np

from dashboard.presentation.groups.group_sentences import score_range
from dashboard.presentation.kit.phrases import counted
from dashboard.presentation.kit.rounding import as_figure, as_share
from engine.warning.decision_tree import ABSENT, EarlyWarning, Leaf, Range

MEASURES = (
    "Each figure is measured on students whom the tree did not learn from. Precision is the share of flagged "
    "students who did struggle; recall, the share of those who struggled that were flagged; AUC, the chance "
    "that one who struggled is rated riskier than one who did not."
)
CAUTION = "A flag is a reason to get in touch, never a verdict on a student."


def verdict(warning: EarlyWarning) -> str:
    if not warning.beats_a_guess:
        return (
            f"The tree does no better than a guess (AUC {as_figure(warning.auc)}, against 0.50), "
            "so it flags nobody. Try again when more components are known."
        )
    if np.isnan(warning.precision):
        return (
            f"The tree ranks students better than a guess (AUC "
            f"{as_figure(warning.auc)}), but no group stands out."
        )
    return (
        f"Tested on students it had not seen, "
        f"the tree finds {as_share(warning.recall)} of those who struggled. "
        f"Of those it flags, {as_share(warning.precision)} did struggle, "
        f"against {as_share(warning.tree.risk)} of "
        f"the cohort (AUC {as_figure(warning.auc)})."
    )


def span(scores: Range) -> str:
    if scores.high == 0:
        return f"no score in {scores.component}"
    low = f"{scores.low:g}" if scores.low > 0 else ""
    high = f"{scores.high:g}" if np.isfinite(scores.high) else ""
    return score_range(scores.component, low, high, absent=scores.low == ABSENT)


def conditions(leaf: Leaf) -> str:
    return ", and ".join(map(span, leaf.ranges)) or "any scores"


def leaf_sentence(leaf: Leaf) -> str:
    node = leaf.node
    return (
        f"With {conditions(leaf)}: {node.struggled:,} of {counted(node.students, 'student')} "
        f"struggled ({as_share(node.risk)}).{' Flagged.' if leaf.flagged else ''}"
    )


def learned_from(title: str, students: int, left_out: int) -> str:
    unknown = f" Left out, as their outcome is not known: {left_out:,}." if left_out else ""
    fitted = "The rates here are of those same students, so they flatter the tree."
    absences = "An absent score counts as lower than any score."
    return f"Learned from {counted(students, 'student')} of {title}. {fitted}{unknown} {absences}"
