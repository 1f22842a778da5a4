"""A cohort as bytes: a line of JSON, then its scores and its absences, student by student."""

from dataclasses import dataclass, field

import numpy as np
from pydantic import TypeAdapter

from data.workspace.stored_values import Entry
from engine.model.cohort import Cohort
from engine.model.component import Component
from engine.model.habits import Habits
from engine.model.records import Record
from engine.model.rules import Rules
from engine.model.student import Roster


@dataclass(frozen=True)
class _Description:
    """It repeats the cohort's `entry`, so that either can be lost without the other."""

    entry: Entry
    students: Roster
    components: tuple[Component, ...]
    records: tuple[Record, ...]
    rules: Rules | None
    habits: Habits = field(default_factory=Habits)


_AS_JSON = TypeAdapter(_Description)


def cohort_to_bytes(cohort: Cohort, entry: Entry) -> bytes:
    description = _AS_JSON.dump_json(
        _Description(entry, cohort.students, cohort.components, cohort.records, cohort.rules, cohort.habits)
    )
    return description + b"\n" + cohort.scores.astype("<f8").tobytes() + cohort.absences.tobytes()


def cohort_from_bytes(content: bytes) -> tuple[Cohort, Entry]:
    line, _, numbers = content.partition(b"\n")
    described = _AS_JSON.validate_json(line)
    entry, shape = described.entry, (len(described.students), len(described.components))
    scores = np.frombuffer(numbers, "<f8", count=shape[0] * shape[1]).reshape(shape)
    absences = np.frombuffer(numbers, np.uint8, offset=scores.nbytes).reshape(shape)
    cohort = Cohort(
        entry.course,
        entry.year,
        described.students,
        described.components,
        scores,
        absences,
        described.records,
        described.rules,
        entry.id,
        described.habits,
    )
    return cohort, entry
