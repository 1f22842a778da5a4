"""Undo among colleagues."""

from dataclasses import replace

import pytest

from dashboard.department import backing_up, editing, importing, removing, undoing
from dashboard.department.desk import Desk
from data.workspace.stored_values import Deed
from engine.model.errors import InputError
from tests.server.people import algebra, desk_of, fill, invite, ref_to, take_away, titles, zoology

NOT_YOURS = "You do not have the right"


@pytest.fixture(autouse=True)
def _department(desk):
    fill(desk)


def correct(desk, *cohorts, mark=1):
    """Give the eighth student another first mark, and give the ID of the step."""
    corrected = []
    for cohort in cohorts:
        scores = cohort.scores.copy()
        scores[7, 0] = mark
        corrected.append(replace(cohort, scores=scores, sources=("late.csv",)))
    importing.save(desk, corrected, overwrite=True)
    return last_step(desk)


def last_step(desk):
    return undoing.past(desk, hide_names=False).steps[0].id


def test_a_colleagues_later_change_is_not_taken_back_unseen(desk, mdds):
    teacher = desk_of(desk, "teacher")
    step = correct(teacher, zoology())
    seen = undoing.reversal(teacher, step)
    correct(desk_of(desk, "head"), zoology(), mark=2)
    with pytest.raises(InputError, match=r"Head \(head@example.edu\): Updated Zoology 2025\) is in the way"):
        undoing.undo(teacher, seen.step_ids)
    assert "The last change is a colleague's" in mdds("undo").err
    assert undoing.undo(teacher, undoing.reversal(teacher, step).step_ids) == "Undone: 2 changes."


def test_each_person_sees_what_changed_in_their_own_courses_alone(desk):
    step = correct(desk_of(desk, "head"), algebra(), zoology())
    for user, course, student, files in (
        ("teacher", "Zoology", "Xenia 7 (ZX707)", ("late.csv",)),
        ("outsider", "Algebra", "Alma 7 (AL307)", ("late.csv",)),
        ("reader", "Zoology", "Student ", ()),
    ):
        person = desk_of(desk, user)
        events = undoing.past(person, hide_names=False).events
        assert {event.subject for event in events} == {f"{course} 2024", f"{course} 2025"}
        assert events[0].files == files
        (row,) = undoing.marks_changed(person, step, hide_names=False).rows()
        assert (row[0].startswith(student), row[-1]) == (True, "1")
        with pytest.raises(InputError, match=NOT_YOURS):
            undoing.undo(person, [step])
    teacher = desk_of(desk, "teacher")
    assert "is back as it was" in undoing.put_back(teacher, ref_to(teacher, "Zoology 2025"), step)


def test_a_teacher_takes_back_their_own_upload_until_their_access_ends(desk):
    teacher = desk_of(desk, "teacher")
    importing.save(teacher, [zoology("2026")])
    undoing.undo(teacher, [step := last_step(teacher)])
    assert titles(teacher) == ["Zoology 2024", "Zoology 2025"]
    take_away(desk, "teacher@")
    invite(desk, "teacher", "reader", "Zoology")
    with pytest.raises(InputError, match=NOT_YOURS):
        undoing.redo(desk_of(desk, "teacher"), [step])


def test_what_took_an_administrator_takes_one_to_undo(desk):
    teacher = desk_of(desk, "teacher")
    upload = correct(teacher, zoology())
    editing.edit(
        desk, ref_to(desk, "Zoology 2025"), course="Animals", other_years=[ref_to(desk, "Zoology 2024")]
    )
    assert not undoing.reversal(teacher, upload).is_allowed
    with pytest.raises(InputError, match=NOT_YOURS):
        undoing.undo(teacher, [last_step(teacher)])
    with pytest.raises(InputError, match="Only an administrator"):
        undoing.put_back(teacher, ref_to(teacher, "Animals 2025"), upload)


@pytest.mark.parametrize(("user", "teacher_may"), [("teacher", True), ("head", False)])
def test_an_action_that_undo_knows_nothing_of_needs_the_role_of_whoever_took_it(desk, user, teacher_may):
    person = desk_of(desk, user)
    entry = ref_to(person, "Zoology 2025").entry
    with person.home.changing() as ledger:
        cohort = ledger.cohort(entry)
        ledger.put_cohort(replace(cohort, scores=cohort.scores / 2), ledger.courses.get(entry.course_id))
        person.record(ledger, Deed.PUT_BACK, "Something new")
    assert undoing.reversal(desk_of(desk, "teacher"), last_step(desk)).is_allowed == teacher_may


def test_a_teacher_erases_a_student_from_an_administrators_versions(desk):
    correct(desk, algebra(), zoology())
    teacher = desk_of(desk, "teacher")
    for year in ("2024", "2025"):
        removing.remove(teacher, ref_to(teacher, f"Zoology {year}"), students=["ZX759"])
    assert b"Xenia 59" not in desk.saved.path.read_bytes()


def test_no_undo_lets_anyone_back_in(desk, tmp_path):
    teacher = desk_of(desk, "teacher")
    outsider = desk_of(desk, "outsider")
    laptop = Desk.of_owner(tmp_path / "laptop")
    importing.save(laptop, [zoology("2020"), algebra("2020")])
    backing_up.back_up(laptop, tmp_path / "backup")
    backing_up.restore(desk, tmp_path / "backup", name="backup", agreed=True)
    take_away(desk, "teacher@")
    assert "changes nobody's access" in undoing.undo_last(desk)
    assert not teacher.rights().sees_anything
    assert titles(outsider) == ["Algebra 2024", "Algebra 2025"]

    editing.delete(desk, [ref_to(desk, "Algebra 2024")])
    editing.edit(desk, ref_to(desk, "Algebra 2025"), course="Zoology", year="2019")
    undoing.undo_last(desk)
    assert ("Algebra 2025" in titles(desk), outsider.rights().sees_anything) == (True, False)
