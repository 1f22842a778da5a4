"""A component does not go with the others. `observed` is its correlation, and `reference` their median."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from engine.findings.inspection import Inspection
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation
from engine.model.cohort import Absence
from engine.numeric.arrays import correlation
from engine.results.scaling import Rescored

UNRELATED_BELOW = 0.2
RELATED_FROM = 0.4


def unrelated_components(seen: Inspection) -> Iterator[Observation]:
    """Components that follow the rest far less than the other components do (Fisher's z, one-sided)."""
    scores = seen.scores
    paired = (scores.known & ~np.isnan(scores.rest)).sum(axis=0)
    related = {
        component: r
        for component in np.flatnonzero(paired >= FEWEST_SCORES).tolist()
        if not np.isnan(r := correlation(scores.values[:, component], scores.rest[:, component]))
    }
    if len(related) < 3:
        return
    for component, r in related.items():
        usual = float(np.median([other for key, other in related.items() if key != component]))
        z_own, z_usual = np.arctanh(np.clip([r, usual], -0.999, 0.999))
        # The median of the others is uncertain too, the less so the more of them there are.
        error = np.sqrt((1 + 1 / (len(related) - 1)) / (paired[component] - 3))
        size = min(usual - r, 1) if r < UNRELATED_BELOW and usual >= RELATED_FROM else 0
        p = float(ndtr((z_own - z_usual) / error))
        yield Observation(FindingKind.UNRELATED, seen.names[component], r, usual, size, p)


def remedy(seen: Inspection, found: Observation) -> Rescored:
    """The results without the component, as if everyone were excused from it."""
    students = len(seen.cohort.students)
    return seen.with_scores(found.component, np.full(students, np.nan), np.full(students, Absence.EXCUSED))
