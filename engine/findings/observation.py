"""What every kind of finding is made of. A finding must be large and, if statistical, not a fluke."""

from enum import StrEnum
from typing import NamedTuple

FEWEST_SCORES = 15
NOTABLE_POINTS = 7.0


class FindingKind(StrEnum):
    MARKER = "marker"
    SHIFT = "shift"
    SLIP = "slip"
    UNRELATED = "unrelated"
    OUTLIER = "outlier"
    TOTAL = "total"
    SEVERAL_FAILS = "several fails"
    WEIGHT = "weight"
    CROWDED = "crowded"
    ABSENCES = "absences"


class Observation(NamedTuple):
    """What was `observed`, against a `reference`; each kind's module says what they and the `detail` are.

    `size` is 0 when it is too small to matter and otherwise up to 1. `p_value` is None for a plain count.
    It names no student.
    """

    kind: FindingKind
    component: str
    observed: float
    reference: float
    size: float
    p_value: float | None = None
    detail: str = ""
