"""A cohort as the findings look at it: the whole class list, whatever categories are in force."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.domination.scores import Scores
from engine.model.cohort import Cohort
from engine.model.participation import choose_participants
from engine.model.records import RecordKind
from engine.model.rules import Rules
from engine.model.settings import Settings
from engine.numeric.arrays import Floats, Ints
from engine.results.find_rules import Agreement, compare_with_file, find_rules
from engine.results.mark_sheet import MarkSheet, mark_sheet
from engine.results.scaling import Rescored, rescore


@dataclass(frozen=True, eq=False, repr=False)
class Inspection:
    """Components that are switched off, or hardly marked, are passed over."""

    cohort: Cohort
    usual_pass_mark: float

    @cached_property
    def columns(self) -> Ints:
        return choose_participants(self.cohort, Settings()).columns

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cohort.component_names[column] for column in self.columns)

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.cohort.scores[:, self.columns])

    def column_of(self, name: str) -> int:
        return self.cohort.component_names.index(name)

    def score_and_rest(self, name: str) -> tuple[Floats, Floats]:
        """Each student's score in the component, and their points above the class in their other work."""
        position = self.names.index(name)
        return self.scores.values[:, position], self.scores.rest[:, position]

    @cached_property
    def sheet(self) -> MarkSheet:
        return mark_sheet(self.cohort, self.usual_pass_mark)

    @cached_property
    def against_the_file(self) -> Agreement | None:
        """How the file's totals compare with the rules in force, or else with those found from them."""
        if not self.cohort.recorded(RecordKind.TOTAL):
            return None
        if self.cohort.rules:
            return compare_with_file(self.sheet)
        return find_rules(self.cohort, self.usual_pass_mark)

    @property
    def rules(self) -> Rules | None:
        found = self.against_the_file
        return found.sheet.working.rules if found and found.sheet.working else self.cohort.rules

    def with_scores(self, name: str, scores: Floats, absences: Ints | None = None) -> Rescored:
        """What would follow if the component had these scores."""
        column, all_scores, all_absences = (
            self.column_of(name),
            self.cohort.scores.copy(),
            self.cohort.absences.copy(),
        )
        all_scores[:, column] = scores
        if absences is not None:
            all_absences[:, column] = absences
        return rescore(self.cohort, column, all_scores, all_absences, self.rules, self.sheet.pass_mark)

    def with_points_added(self, name: str, points: Floats | float) -> Rescored:
        scores = self.cohort.scores[:, self.column_of(name)]
        return self.with_scores(name, np.clip(scores + points, 0, np.fmax(scores, 100)))
