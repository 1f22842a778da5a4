"""Joining the tables of an upload that are parts of one cohort."""

from collections.abc import Iterable
from dataclasses import replace

from data.extraction.problems import Problem, Question, ReadError
from data.joining.merging import PARTIAL_TOTAL, can_join, describe_unmatched, merge
from data.layout.answers import Duplicates
from engine.model.cohort import Cohort, CohortKey
from engine.model.errors import InputError

_MOST_LISTED = 10


def combine(
    cohorts: Iterable[Cohort], *, duplicates: Duplicates | None
) -> tuple[tuple[Cohort, ...], list[str]]:
    """One cohort for each course and year, and notes on who did not match."""
    joined: dict[CohortKey, Cohort] = {}
    notes = []
    for cohort in cohorts:
        earlier = joined.setdefault(cohort.key, cohort)
        if earlier is cohort or earlier.revision == cohort.revision:
            continue
        if not can_join(earlier, cohort):
            raise InputError(
                f"Two tables are both {cohort.title}, but one has no student IDs or names to join them on. "
                "Add an ID column, or give them different courses or years."
            )
        merged = merge(earlier, cohort, keep=duplicates or Duplicates.LAST)
        if merged.clashes and duplicates is None:
            messages = [
                f"Two tables give different scores for {clash}." for clash in merged.clashes[:_MOST_LISTED]
            ]
            raise ReadError(Problem(Question.DUPLICATE, cohort.title, "", message) for message in messages)
        start_afresh = earlier.habits.start_afresh or cohort.habits.start_afresh
        habits = earlier.habits.followed_by(replace(cohort.habits, start_afresh=False))
        joined[cohort.key] = replace(merged.cohort, habits=replace(habits, start_afresh=start_afresh))
        first, second = " and ".join(earlier.sources), " and ".join(cohort.sources)
        own = [
            f"{first} and {second} were joined.",
            *(
                [f"{merged.matched_by_name:,} of the students were matched by name."]
                if merged.matched_by_name
                else []
            ),
            *([PARTIAL_TOTAL] if merged.total_is_partial else []),
            *(f"They differ on {each}" for each in merged.amendments),
            *describe_unmatched(merged, first, second),
        ]
        notes += [f"{cohort.title}: {note}" for note in own]
    return tuple(joined.values()), notes
