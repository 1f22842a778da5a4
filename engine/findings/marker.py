"""One marker's or section's scores are far from what those students' other work predicts.

`observed` is that gap in points, `reference` the number of students, and `detail` the marker or section.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from engine.findings.inspection import Inspection
from engine.findings.observation import FEWEST_SCORES, NOTABLE_POINTS, FindingKind, Observation
from engine.model.student import CohortRows
from engine.results.scaling import Rescored
from engine.results.statistics import rows_by_marker, rows_by_section

_FEWEST_IN_A_GROUP = 8


@dataclass(frozen=True)
class Marking:
    """A group's `mean` in a component, and what everyone else's marks lead one to expect of it."""

    group: str
    students: int
    mean: float
    expected: float
    t: float

    @property
    def gap(self) -> float:
        return self.mean - self.expected


def marking_groups(seen: Inspection) -> dict[str, CohortRows]:
    """The students of each marker; or, where the file names none, of each section."""
    return rows_by_marker(seen.cohort) or rows_by_section(seen.cohort)


def compare_markers(seen: Inspection, component: str, groups: dict[str, CohortRows]) -> list[Marking]:
    """Each group against all the others, at the same level of other work (analysis of covariance)."""
    scores, rest = seen.score_and_rest(component)
    known, found = ~np.isnan(scores + rest), []
    for name, rows in groups.items():
        inside = np.isin(np.flatnonzero(known), rows)
        if not name or min(inside.sum(), (~inside).sum()) < _FEWEST_IN_A_GROUP:
            continue
        design = np.column_stack([inside, rest[known], np.ones(len(inside))])
        inverse = np.linalg.pinv(design.T @ design)
        fit = inverse @ design.T @ scores[known]
        variance = ((scores[known] - design @ fit) ** 2).sum() / (len(inside) - 3)
        mean, error = float(scores[known][inside].mean()), np.sqrt(variance * inverse[0, 0]) + 1e-9
        found.append(Marking(name, int(inside.sum()), mean, float(mean - fit[0]), float(fit[0] / error)))
    return found


def odd_markers(seen: Inspection) -> Iterator[Observation]:
    """Only the plainest is large, since one harsh marking makes the others look kind."""
    if len(seen.cohort.students) < FEWEST_SCORES or not (groups := marking_groups(seen)):
        return
    oddest = {
        name: max(found, key=lambda each: (round(abs(each.t), 6), -each.students, -each.gap))
        for name in seen.names
        if (found := compare_markers(seen, name, groups))
    }
    large = [each for each in oddest.values() if abs(each.gap) >= NOTABLE_POINTS]
    plainest = max(large, key=lambda each: abs(each.t), default=None)
    for name, each in oddest.items():
        p = min(2 * len(groups) * float(stdtr(len(seen.cohort.students) - 3, -abs(each.t))), 1)
        size = min(abs(each.gap) / 30, 1) if each is plainest else 0
        yield Observation(FindingKind.MARKER, name, each.gap, each.students, size, p, each.group)


def remedy(seen: Inspection, found: Observation) -> Rescored:
    theirs = np.isin(seen.cohort.students.rows, marking_groups(seen)[found.detail])
    return seen.with_points_added(found.component, np.where(theirs, -round(found.observed), 0.0))
