"""Seeing what has been changed, and taking it back."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from dashboard.department.access.guarded_ledger import history_in
from dashboard.department.desk import CohortRef, Desk, Shelf
from dashboard.presentation.keeping import history_table, undo_sentences
from dashboard.presentation.keeping.version_table import changes_between
from dashboard.presentation.kit.listing import Listing
from data.workspace.history import NO_LONGER_KEPT, History, Versions
from data.workspace.recording import collecting_steps as collecting_steps
from data.workspace.steps import Step as Step
from data.workspace.stored_values import Deed, Event
from engine.model.errors import InputError


class Past(NamedTuple):
    """What this person may see of the log and of the steps, the latest first."""

    events: list[Event]
    steps: list[Step]


class Reversal(NamedTuple):
    """What undoing or redoing a step takes: the IDs of all the steps, and the `others` that may be seen."""

    step_ids: list[str]
    others: list[Step]
    is_allowed: bool


def past(desk: Desk, *, hide_names: bool) -> Past:
    with desk.home.reading() as ledger:
        history = history_in(ledger)
        events = history.events()
        steps = list(reversed(history.steps().values()))
    if hide_names:  # A file's name may be a student's.
        events = [replace(event, files=()) for event in events]
    return Past(events, steps)


def reversal(desk: Desk, step_id: str) -> Reversal:
    with desk.home.reading() as ledger:
        history = history_in(ledger)
        other_ids = history.in_the_way(step_id)
        others = [history.steps()[other] for other in other_ids if other in history.steps()]
        return Reversal([step_id, *other_ids], others, history.may_swap([step_id, *other_ids]))


def marks_changed(desk: Desk, step_id: str, *, hide_names: bool) -> Listing:
    """What a step changed in the cohorts that were there both before it and after."""
    with desk.home.reading() as ledger:
        history = history_in(ledger)
        step = history.steps().get(step_id)
        pairs = (history.versions(step_id, cohort_id) for cohort_id in (step.cohorts if step else ()))
        return changes_between(pairs, desk.home.label_secret() if hide_names else None)


def undo(desk: Desk, step_ids: Sequence[str]) -> str:
    """Take back exactly these steps, and say so. It is refused if any other has built on them."""
    return _swap(desk, step_ids, Deed.UNDID)


def redo(desk: Desk, step_ids: Sequence[str]) -> str:
    return _swap(desk, step_ids, Deed.REDID)


def undo_last(desk: Desk) -> str:
    """Take back the latest change that stands. Where people sign in, it must be this person's own."""
    desk.rights().check_manages()
    events, steps = past(desk, hide_names=False)
    if (step := next((step for step in steps if not step.is_undone), None)) is None:
        raise InputError(f"There is nothing to undo. {undo_sentences.NEVER_UNDONE}")
    with desk.home.reading() as ledger:
        if ledger.members.all() and step.events[0].who != desk.who:
            raise InputError(undo_sentences.a_colleagues(step))
    return undo_sentences.with_what_stays(undo(desk, [step.id]), step, events)


def earlier_versions(desk: Desk, ref: CohortRef) -> list[Step]:
    """The steps before which the cohort was otherwise, the latest first."""
    with desk.workspace(ref.shelf).reading() as ledger:
        ref.check_against(ledger)
        return history_in(ledger).steps_with_earlier_version(ref.id)


def marks_put_back(desk: Desk, ref: CohortRef, step_id: str, *, hide_names: bool) -> Listing:
    """What `put_back` would change."""
    secret = desk.home.label_secret() if hide_names else None
    with desk.workspace(ref.shelf).reading() as ledger:
        ref.check_against(ledger)
        version = history_in(ledger).version_to_put_back(step_id, ref.entry)
        return changes_between([Versions(ledger.cohort(ref.entry), version)], secret)


def put_back(desk: Desk, ref: CohortRef, step_id: str) -> str:
    """Make the cohort what it was before a step, under its present name. That is a change like any other."""
    with desk.workspace(ref.shelf).changing() as ledger:
        ref.check_against(ledger)
        history = history_in(ledger)
        version = history.version_to_put_back(step_id, ref.entry)
        version = replace(version, course=ref.entry.course, year=ref.entry.year, sign_off=None)
        ledger.put_cohort(version, ledger.courses.all()[ref.entry.course_id])
        as_it_was = undo_sentences.as_it_was_before(history.steps()[step_id])
        desk.record(ledger, Deed.PUT_BACK, ref.entry.title, as_it_was.capitalize())
    return f"{ref.title} is back {as_it_was}"


def _swap(desk: Desk, step_ids: Sequence[str], deed: Deed) -> str:
    """One action can make a step on each of several shelves. All are swapped, or none."""
    swapped: list[Step] = []
    with ExitStack() as transactions:
        # The saved workspace is entered last, so that it is committed first.
        for shelf in reversed(_shelves_holding(desk, step_ids)):
            ledger = transactions.enter_context(desk.workspace(shelf).changing())
            history = history_in(ledger)
            steps = [step for step in history.steps().values() if step.id in step_ids]
            _check_can_swap(history, steps, deed)
            history.swap([step.id for step in steps])
            for event in (event for step in steps for event in step.events):
                subject = history_table.what_was_done(event)
                ledger.record(Event(desk.who, deed, subject, course=event.course, cohort=event.cohort))
            swapped += steps
        if not swapped or len(swapped) < len(set(step_ids)):
            raise InputError(NO_LONGER_KEPT)
    return undo_sentences.swapped(swapped, deed)


def _shelves_holding(desk: Desk, step_ids: Sequence[str]) -> list[Shelf]:
    shelves = []
    for shelf in desk.shelves_in_use():
        with desk.workspace(shelf).reading() as ledger:
            if history_in(ledger).steps().keys() & set(step_ids):
                shelves.append(shelf)
    return shelves


def _check_can_swap(history: History, steps: Sequence[Step], deed: Deed) -> None:
    if not steps:
        raise InputError(NO_LONGER_KEPT)
    if any(step.is_undone == (deed is Deed.UNDID) for step in steps):
        raise InputError(f"That change has already been {'undone' if deed is Deed.UNDID else 'redone'}.")
    agreed = {step.id for step in steps}
    if unseen := [other for step in steps for other in history.in_the_way(step.id) if other not in agreed]:
        raise InputError(undo_sentences.in_the_way(history.steps().get(unseen[0])))
