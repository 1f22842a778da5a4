"""What every kind of finding is made of. A finding must be large and, if statistical, not a fluke."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

FEWEST_SCORES = 15


class FindingKind(StrEnum):
    CROWDED = "crowded"
    ABSENCES = "absences"
    UNRELATED = "unrelated"
    WEIGHT = "weight"
    SHIFT = "shift"


class Observation(NamedTuple):
    """`observed` against `reference`: students out of all, two correlations, two weights or two means.

    `size` is 0 when it is too small to matter and otherwise up to 1. `p_value` is None for a plain count.
    `detail` is the crowded category, or the earlier year.
    """

    kind: FindingKind
    component: str
    observed: float
    reference: float
    size: float
    p_value: float | None = None
    detail: str = ""


@dataclass(frozen=True)
class Finding:
    course: str
    year: str
    observation: Observation
