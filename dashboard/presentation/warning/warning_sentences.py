"""The early-warning tree, in sentences."""

import numpy as np

from dashboard.presentation.groups.group_sentences import score_range
from dashboard.presentation.kit.phrases import counted
from dashboard.presentation.kit.rounding import as_share
from engine.warning.decision_tree import ABSENT, EarlyWarning, Leaf, Range

MEASURES = (
    "Each figure is measured on students whom the tree did not learn from. "
    "The last is the chance that a student "
    "who struggled is rated riskier than one who did not: 0.50 is a guess, and 1 is perfect."
)
CAUTION = "A flag is a reason to get in touch, never a verdict on a student."


def verdict(warning: EarlyWarning) -> str:
    if not warning.beats_a_guess:
        return (
            "These marks predict no better than a guess, so nobody is flagged. Try again when more are known."
        )
    if np.isnan(warning.precision):
        return "These marks predict better than a guess, but no group of students stands out as at risk."
    return (
        f"Tried on students that it had not seen, "
        f"this finds {as_share(warning.recall)} of those who struggled. "
        f"Of those it flags, {as_share(warning.precision)} did struggle, "
        f"against {as_share(warning.tree.risk)} of the class."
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
