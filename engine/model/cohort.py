"""The students of one course in one year, with their scores."""

import hashlib
import json
from dataclasses import astuple, dataclass, replace
from functools import cached_property

import numpy as np

from engine.model.errors import InputError
from engine.model.years import year_key
from engine.numeric.arrays import Flags, Floats

HIGHEST_SCORE = 120.0  # Above 100 is extra credit; above this it is taken for a mistake.

CohortKey = tuple[str, str]


def cohort_key(course: str, year: str) -> CohortKey:
    """What makes two cohorts the same one, however their course and year are spelled."""
    return course.casefold(), year_key(year)


def cohort_title(course: str, year: str) -> str:
    return f"{course} {year}".strip()


@dataclass(frozen=True)
class Component:
    """One assessment. `maximum` records what it was marked out of; scores are already percentages.

    `name_in_file` is kept when it is renamed, so that a later upload of the same file still matches it.
    """

    name: str
    maximum: float = 100.0
    weight: float | None = None
    switched_off: bool = False
    name_in_file: str = ""

    def __post_init__(self) -> None:
        if not self.name:
            raise InputError("Every component needs a name.")
        if not 0 < self.maximum < np.inf:
            raise InputError(f"The maximum of {self.name} must be a number above 0.")
        if self.weight is not None and not 0 <= self.weight < np.inf:
            raise InputError(f"The weight of {self.name} must be a number, 0 or more.")

    def renamed(self, name: str) -> "Component":
        original = self.name_in_file or self.name
        return replace(self, name=name, name_in_file="" if name == original else original)


@dataclass(frozen=True, eq=False)
class Cohort:
    """Validated once and never changed.

    `scores` and `excused` have a row per student and a column per component. A score is a percentage, or
    NaN when absent. `names` and `groups` hold empty text where the file has none.
    """

    course: str
    year: str
    ids: tuple[str, ...]
    names: tuple[str, ...]
    groups: tuple[str, ...]
    components: tuple[Component, ...]
    scores: Floats
    excused: Flags

    def __post_init__(self) -> None:
        for field, kind in (("scores", np.float64), ("excused", np.bool_)):
            own_copy = np.array(getattr(self, field), dtype=kind, order="C")
            own_copy.flags.writeable = False
            object.__setattr__(self, field, own_copy)
        shape = len(self.ids), len(self.components)
        if not (self.scores.shape == self.excused.shape == shape):
            raise ValueError(f"Scores and excused flags must have shape {shape}.")
        if not (len(self.names) == len(self.groups) == len(set(self.ids)) == len(self.ids)):
            raise ValueError("Every student needs a distinct ID, a name and a group.")
        if len({name.casefold() for name in self.component_names}) < len(self.components):
            raise InputError(f"Two components of {self.title} have the same name. Give each its own.")
        if ((self.scores < 0) | (self.scores > HIGHEST_SCORE)).any():
            raise ValueError(f"Scores must be percentages from 0 to {HIGHEST_SCORE:g}.")
        if not np.isnan(self.scores[self.excused]).all():
            raise ValueError("Only an absent score can be excused.")

    @property
    def key(self) -> CohortKey:
        return cohort_key(self.course, self.year)

    @property
    def title(self) -> str:
        return cohort_title(self.course, self.year)

    @property
    def component_names(self) -> tuple[str, ...]:
        return tuple(component.name for component in self.components)

    @cached_property
    def digest(self) -> str:
        """Changes whenever any of the content does, so it is the key of every cache."""
        components = [astuple(component) for component in self.components]
        text = json.dumps([self.course, self.year, self.ids, self.names, self.groups, components])
        scores = np.nan_to_num(self.scores, nan=-1.0).tobytes()
        return hashlib.sha256(text.encode() + scores + self.excused.tobytes()).hexdigest()

    def student_labels(self, *, hidden: bool) -> tuple[str, ...]:
        """What to call each student. Hidden labels are numbered in an order unrelated to the class list."""
        if hidden:
            numbers = np.random.default_rng(int(self.digest, 16)).permutation(len(self.ids)) + 1
            return tuple(f"Student {number:0{len(str(len(numbers)))}}" for number in numbers)
        return tuple(
            f"{name} ({key})" if name and name != key else key
            for key, name in zip(self.ids, self.names, strict=True)
        )

    def anonymised(self) -> "Cohort":
        """Under neutral labels, and in their order, since that of the class list would give names away."""
        labels = self.student_labels(hidden=True)
        order, blank = np.argsort(labels), ("",) * len(labels)
        scores, excused = self.scores[order], self.excused[order]
        return replace(
            self, ids=tuple(sorted(labels)), names=blank, groups=blank, scores=scores, excused=excused
        )
