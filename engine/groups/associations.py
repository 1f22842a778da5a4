"""Rules between categories: MDDS's inclusions, with exceptions allowed."""

from dataclasses import dataclass

import numpy as np

from engine.domination.table import Table
from engine.groups.clustering import Condition
from engine.model.binning import NO_SCORE
from engine.numeric.arrays import Floats, Ints
from engine.numeric.false_discovery import benjamini_hochberg
from engine.numeric.sampling import at_most

STUDENTS_FOR_A_RULE = 5
LOWEST_SUPPORT = 0.02
LOWEST_CONFIDENCE = 0.6
LOWEST_LIFT = 1.2
MOST_CLASSES = 250
MOST_ROWS = 50_000


@dataclass(frozen=True)
class Association:
    """Of the `covered` students who meet `given`, `students` also meet `then`."""

    given: tuple[Condition, ...]
    then: Condition
    students: int
    covered: int
    support: float
    lift: float
    p_value: float

    @property
    def confidence(self) -> float:
        return self.students / self.covered

    @property
    def concerns_absence(self) -> bool:
        """Has meaning only in a table of grades."""
        return any(each.codes == (NO_SCORE,) for each in (*self.given, self.then))


def find_associations(table: Table) -> list[Association]:
    """The rules with one or two conditions that survive false-discovery control, surest first.

    A second condition must earn its place: the rule is also tested against each condition alone.
    """
    table = table.take(at_most(table.rows, MOST_ROWS))
    sets, total = table.sets, len(table)
    fewest = max(STUDENTS_FOR_A_RULE, LOWEST_SUPPORT * total)
    largest = np.sort(np.argsort(-sets.sizes, kind="stable")[:MOST_CLASSES])
    classes = largest[(sets.sizes[largest] >= fewest) & (sets.sizes[largest] < total)]
    owners, sizes = sets.owners[classes], sets.sizes[classes]
    members = (table.codes[:, owners] == sets.codes[classes]).astype(np.float32)
    pairs = (members.T @ members).astype(np.int64)
    apart = owners[:, None] != owners

    def strong(hits: Ints, covered: Ints) -> tuple[Ints, ...]:
        expected = covered * sizes / total
        needed = np.maximum(np.maximum(LOWEST_CONFIDENCE * covered, LOWEST_LIFT * expected), fewest)
        return np.nonzero(hits >= needed - 1e-9)

    # Each candidate is a row: first condition, second (or -1), consequence, students, covered.
    a, c = strong(pairs * apart, sizes[:, None])
    candidates = [np.column_stack([a, np.full(len(a), -1), c, pairs[a, c], sizes[a]])]
    tests = int(apart.sum())
    for first in range(len(classes)):
        seconds = np.flatnonzero((owners > owners[first]) & (pairs[first] >= fewest))
        inside = members[members[:, first] > 0]
        allowed = apart[first] & apart[seconds]
        triples = (inside[:, seconds].T @ inside).astype(np.int64) * allowed
        tests += int(allowed.sum())
        row, c = strong(triples, pairs[first, seconds, None])
        b, hits = seconds[row], triples[row, c]
        surer = hits / pairs[first, b] > np.maximum(pairs[first, c] / sizes[first], pairs[b, c] / sizes[b])
        candidates.append(np.column_stack([np.full(len(b), first), b, c, hits, pairs[first, b]])[surer])

    a, b, c, hits, covered = np.concatenate(candidates).T
    p = _more_than_chance(hits, covered, sizes[c], np.full(len(c), total))
    two = b >= 0
    for alone in (a[two], b[two]):
        p[two] = np.maximum(
            p[two], _more_than_chance(hits[two], covered[two], pairs[alone, c[two]], sizes[alone])
        )

    conditions = [Condition(int(sets.owners[each]), (int(sets.codes[each]),)) for each in classes]
    standing = np.flatnonzero(benjamini_hochberg(p, tests=tests))
    return [
        Association(
            given=tuple(conditions[each] for each in (a[rule], b[rule]) if each >= 0),
            then=conditions[c[rule]],
            students=int(hits[rule]),
            covered=int(covered[rule]),
            support=float(hits[rule] / total),
            lift=float(hits[rule] / covered[rule] * total / sizes[c[rule]]),
            p_value=float(p[rule]),
        )
        for rule in standing[np.lexsort((-hits[standing], p[standing]))]
    ]


def _more_than_chance(hits: Ints, drawn: Ints, marked: Ints, total: Ints) -> Floats:
    """Fisher's exact test, one-sided."""
    from scipy.stats import hypergeom

    return np.array(hypergeom.sf(hits - 1, total, marked, drawn), dtype=np.float64)
