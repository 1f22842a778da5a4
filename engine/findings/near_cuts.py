"""Scores that are just under a cut."""

from dataclasses import dataclass

import numpy as np

from engine.domination.analysis import Analysis
from engine.model.binning import comparable
from engine.model.student import CohortRow


@dataclass(frozen=True)
class Flagged:
    """A score, and the mark that it is being compared with."""

    row: CohortRow
    component: int
    score: float
    reference: float


def just_under_a_cut(analysis: Analysis, margin: float) -> list[Flagged]:
    """Scores at most `margin` points below the next cut (the reference), the nearest first."""
    flagged = []
    for component, name in enumerate(analysis.table.names):
        scores = analysis.scores.values[:, component]
        compared = comparable(scores, rounded=analysis.settings.round_scores)
        cuts = np.array([*analysis.settings.binning_of(name).cuts, np.inf])
        next_cut = cuts[np.searchsorted(cuts[:-1], compared, side="right")]
        for row in np.flatnonzero(comparable(next_cut - compared) <= margin).tolist():
            flagged.append(
                Flagged(_student(analysis, row), component, float(scores[row]), float(next_cut[row]))
            )
    return sorted(flagged, key=lambda each: each.reference - each.score)


def _student(analysis: Analysis, row_in_table: int) -> CohortRow:
    return CohortRow(int(analysis.participation.rows[row_in_table]))
