"""From some row on, a column fits the neighbouring rows' other work better than its own.

`observed` is the correlation with the neighbours' work, and `reference` that with the students' own.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from engine.findings.inspection import Inspection
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation
from engine.model.student import CohortRows
from engine.numeric.arrays import Floats, correlation
from engine.results.scaling import Rescored

_BETTER_BY = 0.25
_PLACES_TRIED = 10  # Starts near one another are nearly the same test, so each way counts as about five.


@dataclass(frozen=True, eq=False, repr=False)
class Slip:
    """The scores of `holders` seem to belong to `owners`, who are a row above them if it slipped `down`."""

    down: bool
    holders: CohortRows
    owners: CohortRows
    with_owners: float
    with_holders: float
    p_value: float
    better_by: float


def _file_order(seen: Inspection) -> CohortRows:
    rows = seen.cohort.students.file_rows
    return CohortRows(np.argsort(rows)) if len(set(rows)) == len(rows) else seen.cohort.students.rows


def likeliest_slip(seen: Inspection, component: str) -> Slip | None:
    order = _file_order(seen)
    scores, rest = (each[order] for each in seen.score_and_rest(component))
    if (~np.isnan(scores + rest)).sum() <= FEWEST_SCORES:
        return None
    found = filter(None, (_slip(order, scores, rest, down) for down in (True, False)))
    return min(found, key=lambda each: each.p_value, default=None)


def _slip(order: CohortRows, scores: Floats, rest: Floats, down: bool) -> Slip | None:
    above, below = np.append(np.nan, rest[:-1]), np.append(rest[1:], np.nan)
    neighbour, opposite = (above, below) if down else (below, above)
    gains = np.nan_to_num((scores - np.nanmean(scores)) * (neighbour - rest))
    start = int(np.cumsum(gains[::-1])[::-1][: 1 - FEWEST_SCORES].argmax())
    theirs, own, other = (correlation(scores[start:], each[start:]) for each in (neighbour, rest, opposite))
    students = int((~np.isnan(scores + neighbour))[start:].sum())
    if students < FEWEST_SCORES or np.isnan([theirs, own, other]).any():
        return None
    # In a file sorted by total both neighbours fit well, so the other one must be beaten too.
    rival = max(own, other, 0)
    z = (np.arctanh(min(theirs, 0.999)) - np.arctanh(min(rival, 0.999))) * np.sqrt(students - 3)
    holders = np.arange(max(start, 1), len(order)) if down else np.arange(start, len(order) - 1)
    owners = holders - 1 if down else holders + 1
    p = min(_PLACES_TRIED * float(ndtr(-z)), 1)
    return Slip(down, CohortRows(order[holders]), CohortRows(order[owners]), theirs, own, p, theirs - rival)


def slipped_columns(seen: Inspection) -> Iterator[Observation]:
    """With two components, either could be the one that slipped, so it takes three."""
    for name in seen.names if len(seen.names) > 2 else ():
        if slip := likeliest_slip(seen, name):
            size = min(slip.better_by, 1) if slip.better_by >= _BETTER_BY else 0
            yield Observation(FindingKind.SLIP, name, slip.with_owners, slip.with_holders, size, slip.p_value)


def remedy(seen: Inspection, found: Observation) -> Rescored:
    """The student at the end, whose own score is lost, keeps the one that they have."""
    slip, column = likeliest_slip(seen, found.component), seen.column_of(found.component)
    assert slip
    source = seen.cohort.students.rows
    source[slip.owners] = slip.holders
    return seen.with_scores(
        found.component, seen.cohort.scores[source, column], seen.cohort.absences[source, column]
    )
