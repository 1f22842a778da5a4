"""The file's total or grade is not what the rules give.

`observed` is the number of such students, and `reference` of those whose total is from before their resit.
"""

from collections.abc import Iterator

import numpy as np

from engine.findings.inspection import Inspection
from engine.findings.observation import FindingKind, Observation
from engine.model.student import CohortRows


def students_who_differ(seen: Inspection) -> CohortRows:
    """Rules that were only found may have a hurdle or a cap wrong, so then it takes a plain total."""
    if not (found := seen.against_the_file):
        return CohortRows(np.array([], dtype=np.intp))
    if seen.cohort.rules or not found.sheet.working:
        return found.differing
    wrong = ~found.same_total & ~found.sheet.working.sat_a_resit
    return CohortRows(np.flatnonzero(found.compared & (wrong | found.stale)))


def results_that_differ(seen: Inspection) -> int:
    found, rows = seen.against_the_file, students_who_differ(seen)
    return int((found.sheet.results[rows] != found.recorded.results[rows]).sum()) if found else 0


def totals_that_differ(seen: Inspection) -> Iterator[Observation]:
    if len(rows := students_who_differ(seen)) and (found := seen.against_the_file):
        yield Observation(FindingKind.TOTAL, "", len(rows), int(found.stale[rows].sum()), 0.5)
