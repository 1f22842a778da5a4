"""A component's achieved weight is far from the stated one."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from engine.domination.analysis import Analysis
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation
from engine.results.totals import compute_totals

WEIGHT_GAP = 0.15


def unexpected_weights(analysis: Analysis) -> Iterator[Observation]:
    totals = compute_totals(analysis)
    if not totals.weights_stated or totals.heaviest is None or (~totals.incomplete).sum() < FEWEST_SCORES:
        return
    for component in np.flatnonzero(totals.intended).tolist():
        achieved, intended = float(totals.achieved[component]), float(totals.intended[component])
        gap = abs(achieved - intended)
        p = 2 * float(ndtr(-gap / (totals.achieved_error[component] + 1e-12)))
        size = min(2.5 * gap, 1) if gap >= WEIGHT_GAP else 0
        yield Observation(FindingKind.WEIGHT, analysis.table.names[component], achieved, intended, size, p)
