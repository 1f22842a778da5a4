"""Putting what a backup holds in the place of what a workspace holds."""

from dataclasses import replace

from data.workspace.ledger import Ledger
from data.workspace.people import Grant
from data.workspace.schema import UNDO_STORES, Store
from data.workspace.stored_values import Deed
from engine.model.course import Course, courses_by_name
from engine.model.identity import name_key

_ONLY_ADDED_TO = (Store.EVENTS, Store.MEMBERS, Store.PREFERENCES)


def restore_from(backup: Ledger, ledger: Ledger) -> None:
    """Make the ledger what the backup is. Its history stays, as does any cohort that the backup has lost.

    So does who may see what, once anything has been granted here: an old backup must let nobody back in.
    """
    lost = {entry.key for entry in backup.entries.all().values() if entry.revision is None}
    spared = {
        entry.key: ledger.cohort(entry)
        for entry in ledger.entries.all().values()
        if entry.revision and entry.key in lost
    }
    keeps_grants = any(event.deed is Deed.GRANTED for event in ledger.events.all().values())
    grants = ledger.grants.all()
    former_courses = ledger.courses.all()
    for store in (store for store in Store if store not in UNDO_STORES):
        drawer = ledger.raw(store)
        for key in () if store in _ONLY_ADDED_TO else drawer.all():
            drawer.remove(key)
        for key, value in backup.raw(store).all().items():
            if drawer.get(key) is None and not (keeps_grants and store is Store.GRANTS):
                drawer.put(key, value)
    courses = ledger.courses.all()
    for entry in ledger.entries.all().values():
        if entry.key in spared:
            ledger.put_cohort(replace(spared[entry.key], id=entry.id), courses[entry.course_id])
    for grant in grants.values() if keeps_grants else ():
        _grant_again(ledger, grant, former_courses.get(grant.course or ""))


def _grant_again(ledger: Ledger, grant: Grant, course: Course | None) -> None:
    """A backup from another computer knows the same course by its name alone."""
    if course and ledger.courses.get(course.id) is None:
        course = courses_by_name(ledger.courses.all().values()).get(name_key(course.name), course)
        ledger.courses.put(course.id, course)
        grant = replace(grant, course=course.id)
    ledger.grants.put(grant.key, grant)
