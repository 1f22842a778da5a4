"""Many students have no score. It is one finding for a cohort, at the component that most of them lack.

`observed` is those students, and `reference` the class. `detail` is `LEFT` if most missed other work too.
"""

from collections.abc import Iterator

import numpy as np

from engine.findings.inspection import Inspection
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation

ABSENT_SHARE = 0.25
LEFT = "left"


def many_absences(seen: Inspection) -> Iterator[Observation]:
    missed, students = seen.cohort.unexcused[:, seen.columns], len(seen.cohort.students)
    if students < FEWEST_SCORES or missed.sum(axis=0).max(initial=0) < ABSENT_SHARE * students:
        return
    worst = int(missed.sum(axis=0).argmax())
    absent = missed[missed[:, worst]]
    detail = LEFT if np.median(absent.sum(axis=1)) > 1 else ""
    yield Observation(
        FindingKind.ABSENCES, seen.names[worst], len(absent), students, len(absent) / students, detail=detail
    )
