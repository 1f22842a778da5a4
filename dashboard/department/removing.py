"""Taking students or components out of a cohort, so that a later upload does not bring them back."""

from collections.abc import Collection
from dataclasses import replace

from dashboard.department.desk import CohortRef, Desk, Shelf
from dashboard.department.editing import leave_no_trace
from dashboard.presentation.keeping import saving_sentences
from dashboard.presentation.kit.phrases import joined
from data.layout.sheet_layout import Role, RowRole
from data.workspace.stored_values import Deed
from engine.model.cohort import Cohort
from engine.model.component import Component
from engine.model.errors import InputError
from engine.model.habits import Habits
from engine.model.identity import ComponentId, name_key
from engine.model.student import student_key


def remove(
    desk: Desk, ref: CohortRef, *, students: Collection[str] = (), components: Collection[ComponentId] = ()
) -> str:
    """What was removed, in words that name no student. `students` are IDs. Their marks go for good."""
    workspace = desk.workspace(ref.shelf)
    with workspace.changing() as ledger:
        ref.check_against(ledger)
        old = ledger.cohort(ref.entry)
        rows = [row for row, key in enumerate(old.students.ids) if key not in students]
        going = {column: each for column, each in enumerate(old.components) if each.id in components}
        _check(old, rows, list(going.values()))
        names = [name for each in going.values() for name in (each.name, *each.former_names)]
        habits = Habits(
            columns=dict.fromkeys(map(name_key, names), Role.IGNORED.name),
            rows=dict.fromkeys(map(student_key, students), RowRole.LEFT_OUT.name),
        )
        new = replace(old.of_rows(rows).without_components(going), habits=old.habits.followed_by(habits))
        ledger.put_cohort(new, ledger.courses.all()[ref.entry.course_id])
        said = saving_sentences.removal(len(old.students) - len(rows), [each.name for each in going.values()])
        desk.record(ledger, Deed.EDITED, old.title, said)
    if ref.shelf is Shelf.SAVED:
        leave_no_trace(workspace)
    return said


def _check(cohort: Cohort, rows_left: list[int], going: list[Component]) -> None:
    if len(rows_left) == len(cohort.students) and not going:
        raise InputError("Choose a student or a component to remove.")
    if not rows_left or len(going) == len(cohort.components):
        raise InputError(f"That would leave nothing of {cohort.title}. Delete the cohort instead.")
    in_rules = set(map(name_key, (*cohort.rules.counted, *cohort.rules.extras))) if cohort.rules else set()
    if used := [each.name for each in going if name_key(each.name) in in_rules]:
        raise InputError(
            f"The rules of {cohort.title} use {joined(used)}, so nothing was removed. Change the rules first."
        )
