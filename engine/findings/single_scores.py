"""Single scores that someone may want to act on."""

from dataclasses import dataclass

import numpy as np

from engine.domination.analysis import Analysis
from engine.domination.evidence import STUDENTS_FOR_EVIDENCE
from engine.domination.scores import Scores
from engine.model.binning import comparable
from engine.model.student import CohortRow
from engine.numeric.arrays import Floats

SURPRISE_IN_DEVIATIONS = 3.5
SURPRISE_IN_POINTS = 20.0
_DEVIATIONS_PER_MAD = 1.4826


@dataclass(frozen=True)
class Flagged:
    """A score, and the mark that it is being compared with."""

    row: CohortRow
    component: int
    score: float
    reference: float


def surprising_scores(analysis: Analysis) -> list[Flagged]:
    """Scores far from what the student's other scores suggest (the reference), the furthest first.

    Only real scores are used, since an absence counted as zero is no entry error.
    """
    taking_part = np.ix_(analysis.participation.rows, analysis.participation.columns)
    scores = Scores(analysis.cohort.scores[taking_part])
    gaps = np.zeros(scores.values.shape)
    for component in range(len(analysis.table.names)):
        rows = np.flatnonzero(scores.known[:, component] & ~np.isnan(scores.rest[:, component]))
        if len(rows) >= STUDENTS_FOR_EVIDENCE:
            gaps[rows, component] = _large_gaps(scores.values[rows, component], scores.rest[rows, component])
    # One wild score drags the student's rest along, which makes their other scores look odd too.
    flagged = []
    for row in np.flatnonzero(gaps.any(axis=1)).tolist():
        column = int(np.abs(gaps[row]).argmax())
        score = float(scores.values[row, column])
        flagged.append(Flagged(_student(analysis, row), column, score, score - float(gaps[row, column])))
    return sorted(flagged, key=lambda each: -abs(each.score - each.reference))


def _large_gaps(scores: Floats, rest: Floats) -> Floats:
    """Each score's distance from the line through (rest, score), or 0 where that is ordinary."""
    offset = rest - rest.mean()
    slope = max(offset @ scores / (offset @ offset), 0) if np.ptp(rest) > 1e-9 else 0
    line = slope * offset
    gaps: Floats = scores - np.clip(line + np.median(scores - line), 0, 100)
    usual = _DEVIATIONS_PER_MAD * np.median(np.abs(gaps))
    return np.where(np.abs(gaps) >= max(SURPRISE_IN_DEVIATIONS * usual, SURPRISE_IN_POINTS), gaps, 0.0)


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
