"""Ending a transaction: making its undo step from its journal, and dropping the oldest steps."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from pydantic import TypeAdapter

from data import limits
from data.workspace.journal import Journal, places_in
from data.workspace.ledger import Ledger
from data.workspace.schema import Store
from data.workspace.steps import ChangedRow, Step, overlapping
from data.workspace.stored_values import USUAL, Deed, Entry, Event
from engine.model.identity import new_id

STEPS_KEPT = 1_000
BYTES_KEPT = 100 * limits.MEGABYTE

# These make no step. Every other deed does.
_FINAL = {
    Deed.DELETED,
    Deed.ERASED,
    Deed.DOWNLOADED,
    Deed.GRANTED,
    Deed.REVOKED,
    Deed.ACCEPTED,
    Deed.UNDID,
    Deed.REDID,
}
# A teacher may undo these even when an administrator did them.
_TEACHERS_DEEDS = {
    Deed.ADDED,
    Deed.UPDATED,
    Deed.REPLACED,
    Deed.EDITED,
    Deed.SET_RULES,
    Deed.REMOVED_RULES,
    Deed.CHOSE_SETTINGS,
    Deed.DECIDED,
    Deed.WITHDREW,
    Deed.SET_PASS_MARK,
    Deed.WROTE_NOTE,
    Deed.REMOVED_NOTE,
}
# These are about no course, even if their subject is spelled like one.
_DEPARTMENTS_DEEDS = {
    Deed.SAVED_SCENARIO,
    Deed.DELETED_SCENARIO,
    Deed.RESTORED,
    Deed.DOWNLOADED,
    Deed.GRANTED,
    Deed.REVOKED,
    Deed.ACCEPTED,
}
_ENTRY = TypeAdapter(Entry)
_made: ContextVar[list[str]] = ContextVar("steps made")


@contextmanager
def collecting_steps() -> Iterator[list[str]]:
    """A list that gains the ID of each step that this thread makes meanwhile, in any workspace."""
    token = _made.set([])
    try:
        yield _made.get()
    finally:
        _made.reset(token)


def record_step(ledger: Ledger) -> None:
    """Make the transaction's step, if it changed a row and logged a deed that can be taken back."""
    journal = ledger.journal
    if not journal.events:
        return
    entries = _entries_written(ledger, journal)
    events = [event for event in _tag_events(ledger, journal, entries) if event.deed not in _FINAL]
    rows = _changed_rows(ledger, journal) if events else ()
    if not rows:
        return
    step = Step(
        new_id(),
        tuple(events),
        rows,
        courses=frozenset(
            {event.course for event in events if event.course} | {entry.course_id for entry in entries}
        ),
        needs_administrator=not (journal.is_by_teacher or _a_teacher_could_make(events, rows)),
    )
    _drop_undone(ledger, step.keys)
    for row in rows:
        if (value := journal.earlier[row.store, row.key]) is not None:
            ledger.saved_rows.put(step.saved_key(row.store, row.key), value)
    ledger.steps.put(step.id, step)
    _drop_oldest(ledger)
    _made.get([]).append(step.id)


def drop_step(ledger: Ledger, step: Step) -> None:
    for row in step.rows:
        ledger.saved_rows.remove(step.saved_key(row.store, row.key))
    ledger.steps.remove(step.id)


def _entries_written(ledger: Ledger, journal: Journal) -> list[Entry]:
    """The entries that the transaction wrote to, both as they were and as they are."""
    entries: list[Entry | None] = []
    for (store, key), value in journal.earlier.items():
        if store is Store.ENTRIES:
            entries += [_ENTRY.validate_json(value) if value else None, ledger.entries.get(key)]
    return [entry for entry in entries if entry]


def _tag_events(ledger: Ledger, journal: Journal, written: list[Entry]) -> Iterator[Event]:
    """Log with each event the course, cohort and files that it is about, and give the events."""
    by_title = {entry.title: entry for entry in (*ledger.entries.all().values(), *written)}
    course_ids = {course.name: course.id for course in ledger.courses.all().values()}
    only_cohort = written[-1] if len({entry.id for entry in written}) == 1 else None
    for key, event in journal.events.items():
        if event.deed not in {*_DEPARTMENTS_DEEDS, Deed.UNDID, Deed.REDID}:
            if entry := by_title.get(event.subject, only_cohort):
                files = journal.files.get(entry.id, ())
                event = replace(event, course=entry.course_id, cohort=entry.id, files=files)
            else:
                event = replace(event, course=course_ids.get(event.subject))
            ledger.events.put(key, event)
        yield event


def _changed_rows(ledger: Ledger, journal: Journal) -> tuple[ChangedRow, ...]:
    places_now = {store: places_in(ledger.database, store) for store in journal.places}
    changed = {
        (store, key)
        for (store, key), value in journal.earlier.items()
        if value != ledger.raw(store).get(key) or journal.places[store].get(key) != places_now[store].get(key)
    }
    # An entry is never saved without its content, from which erasing works out its new revision.
    changed |= {(Store.CONTENTS, key) for store, key in changed if store is Store.ENTRIES}
    return tuple(
        ChangedRow(store, key, None if value is None else len(value), journal.places[store].get(key))
        for (store, key), value in journal.earlier.items()
        if (store, key) in changed
    )


def _a_teacher_could_make(events: Iterable[Event], rows: Iterable[ChangedRow]) -> bool:
    if any(row.store is Store.SCENARIOS or row.key == USUAL for row in rows):
        return False
    return all(event.course and event.deed in _TEACHERS_DEEDS for event in events)


def _drop_undone(ledger: Ledger, keys: Iterable[str]) -> None:
    """An undone step cannot be redone once something else has become of its rows."""
    for step in overlapping(keys, [step for step in ledger.steps.all().values() if step.is_undone]):
        drop_step(ledger, step)


def _drop_oldest(ledger: Ledger) -> None:
    """The latest step stays, whatever its size."""
    while len(steps := list(ledger.steps.all().values())) > 1:
        if len(steps) <= STEPS_KEPT and sum(step.size for step in steps) <= BYTES_KEPT:
            return
        drop_step(ledger, steps[0])
        if steps[0].is_undone:
            _drop_undone(ledger, steps[0].keys)
