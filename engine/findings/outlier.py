"""A score far from the student's other work, which looks like a slip of the hand or decides their result.

`observed` is the number of such scores in the cohort. They are tested within their own cohort, since one
score can never be as sure as a whole column, and would be lost among a department's tests.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from engine.findings.inspection import Inspection
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation
from engine.findings.unrelated import UNRELATED_BELOW
from engine.model.student import CohortRow
from engine.numeric.arrays import correlation
from engine.results.scaling import Rescored, rescore

_LEAST_GAP, _CHANCE_IN_A_COHORT, _FITS_WITHIN_DEVIATIONS = 25.0, 0.05, 2.0


@dataclass(frozen=True)
class Outlier:
    """All are percentages. `meant` is what may have been mistyped, if any such score fits."""

    row: CohortRow
    component: str
    score: float
    expected: float
    meant: float | None


def suspect_scores(seen: Inspection) -> list[Outlier]:
    """Those that decide a result come first, and then the furthest."""
    far = [each for name in seen.names for each in _far_scores(seen, name)]
    if not far:
        return []
    decided = put_right(seen, far).changed_results
    suspect = (each for each in far if each.meant is not None or each.row in decided)
    return sorted(suspect, key=lambda each: (each.row not in decided, -abs(each.score - each.expected)))


def _far_scores(seen: Inspection, component: str) -> list[Outlier]:
    """Those too far out to be expected once in the whole cohort. Zeros and leavers are passed over."""
    scores, rest = seen.score_and_rest(component)
    rows = np.flatnonzero(~np.isnan(scores + rest))
    if len(rows) < FEWEST_SCORES or len(seen.names) < 3:
        return []
    own, offset = scores[rows], rest[rows] - rest[rows].mean()
    if not correlation(own, offset) >= UNRELATED_BELOW:  # Then the other work leads one to expect nothing.
        return []
    expected = np.clip(own.mean() + offset * (offset @ own) / (offset @ offset), 0, 100)
    gaps = own - expected
    deviations = np.sqrt(np.maximum(gaps @ gaps - gaps**2, 1e-9) / (len(rows) - 3))  # Each without itself.
    p = 2 * stdtr(len(rows) - 3, -np.abs(gaps) / deviations) * seen.scores.known.sum()
    stayed = ~seen.cohort.unexcused[rows, seen.columns[-1]]
    # One wild score drags the student's rest along, which makes their other scores look odd too.
    apart = np.abs(seen.scores.centred[rows])
    is_the_wild_one = apart[:, seen.names.index(component)] >= np.fmax.reduce(apart, axis=1) / 2
    far = np.flatnonzero(
        (p <= _CHANCE_IN_A_COHORT) & (np.abs(gaps) >= _LEAST_GAP) & (own > 0) & stayed & is_the_wild_one
    )
    maximum, found = seen.cohort.components[seen.column_of(component)].maximum, []
    for each in far.tolist():
        near = _FITS_WITHIN_DEVIATIONS * deviations[each]
        meant = next((s for s in _mistypings(own[each], maximum) if abs(s - expected[each]) <= near), None)
        found.append(
            Outlier(
                CohortRow(int(rows[each])),
                component,
                float(own[each]),
                float(expected[each]),
                meant,
            )
        )
    return found


def _mistypings(score: float, maximum: float) -> list[float]:
    """The scores that one slip would turn into this one: 70 into 7, 8.5 into 85, or 74 into 47."""
    mark = round(score * maximum / 100, 6)
    marks = [10 * mark, *([mark / 10] if maximum > 10 else [])]
    if mark == int(mark) and 10 <= mark < 100:
        marks.append(float(str(int(mark))[::-1]))
    return [float(100 * each / maximum) for each in marks if each <= maximum]


def outliers(seen: Inspection) -> Iterator[Observation]:
    if found := suspect_scores(seen):
        size = abs(found[0].score - found[0].expected) / 400  # One score is a smaller matter than a column.
        yield Observation(FindingKind.OUTLIER, found[0].component, len(found), 0, size)


def put_right(seen: Inspection, found: list[Outlier]) -> Rescored:
    cohort, scores = seen.cohort, seen.cohort.scores.copy()
    for each in found:
        scores[each.row, seen.column_of(each.component)] = (
            round(each.expected) if each.meant is None else each.meant
        )
    return rescore(
        cohort, seen.column_of(found[0].component), scores, cohort.absences, seen.rules, seen.sheet.pass_mark
    )


def remedy(seen: Inspection, found: Observation) -> Rescored:
    return put_right(seen, suspect_scores(seen))
