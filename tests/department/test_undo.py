"""Undoing, putting back and erasing, on one computer."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from dashboard.department import browsing, choosing, editing, exporting, importing, noting, removing, undoing
from dashboard.department.desk import Desk, Shelf
from dashboard.department.summaries import summaries
from dashboard.pages.state.visit import Visit
from data.workspace import recording
from engine.model.errors import InputError
from engine.model.settings import Settings
from tests.helpers import marks, read, saved, scores_of

FIRST = "ID,Name,Quiz /20,Exam\nA1,Ann Lee,14,80\nX93,Zed Quux,13,73.125\n"
SECOND = "ID,Name,Quiz /20,Exam\nA1,Ann Lee,15,EX\nX93,Zed Quux,13,73.125\nA3,Cy Ode,10,50\n"
AT_FIRST = {"A1": [70, 80], "X93": [65, 73.125]}
TRACES = [b"Zed Quux", np.float64(73.125).tobytes()]


def upload(desk, text, name="marks.csv", course="Maths", year="2024", **options):
    """The ID of the step that it makes."""
    with undoing.collecting_steps() as steps:
        importing.save(
            desk, read(text, name, course=course, year=year, maximum=100).cohorts, overwrite=True, **options
        )
    (step,) = steps
    return step


def ref(desk):
    return browsing.own_cohorts(desk)[0]


def steps(desk):
    return undoing.past(desk, hide_names=False).steps


def traces_in(desk):
    files = [path.read_bytes() for path in desk.saved.path.parent.iterdir()]
    return [trace for trace in TRACES if any(trace in content for content in files)]


def test_the_command_walks_back_through_a_restore_and_a_replacement(desk, mdds):
    exports = []
    for command in (
        "import first.csv --course Maths --year 2024",
        "import first.csv --course Art --year 2024",
        "import other.csv --course Maths --year 2024 --replace-all",
        "restore b --replace",
    ):
        exports.append(mdds("export").out)
        assert mdds(*command.split(), first=FIRST, other="ID,Viva\nB1,90\n").status == 0
        if not Path("b").exists():
            mdds("backup", "b")
    for said in ("Restored the backup b", "Replaced Maths 2024", "Added Art 2024", "Added Maths 2024"):
        assert mdds("undo").err == f"Undone: {said}.\n"
        assert mdds("export").out == exports.pop()
    done = mdds("undo")
    assert (done.status, done.err.startswith("There is nothing to undo.")) == (2, True)


def test_the_history_names_the_file_and_the_marks_but_the_log_has_neither(desk):
    upload(desk, FIRST)
    step = upload(desk, SECOND, "Ann's resit.csv")
    upload(desk, "ID,Exam\nA1,12\n")
    expected = [
        ("Ann Lee (A1)", "Quiz", "14/20", "15/20"),
        ("Ann Lee (A1)", "Exam", "80", "Excused"),
        ("Cy Ode (A3)", "Class list", "Not there", "On it"),
    ]
    assert list(undoing.marks_changed(desk, step, hide_names=False).rows()) == expected
    assert undoing.past(desk, hide_names=False).events[1].files == ("Ann's resit.csv",)
    undoing.undo(desk, undoing.reversal(desk, step).step_ids)
    assert list(undoing.marks_changed(desk, step, hide_names=False).rows()) == expected

    hidden = list(undoing.marks_changed(desk, step, hide_names=True).rows())
    assert [row[1:] for row in hidden] == [row[1:] for row in expected]
    assert all(row[0].startswith("Student ") for row in hidden)
    assert not any(event.files for event in undoing.past(desk, hide_names=True).events)
    log = exporting.history(desk).content.decode()
    assert ("Undid: Updated Maths 2024" in log, "Ann" in log, "15/20" in log) == (True, False, False)


def test_a_change_that_another_was_built_on_goes_only_with_it(desk):
    upload(desk, FIRST)
    second = upload(desk, SECOND)
    third = upload(desk, "ID,Exam\nA1,12\n")
    upload(desk, FIRST, course="Art")
    with pytest.raises(InputError, match=r"Another change \(.*Updated Maths 2024\) is in the way"):
        undoing.undo(desk, [second])
    assert undoing.reversal(desk, second).step_ids == [second, third]
    assert undoing.undo(desk, [second, third]) == "Undone: 2 changes."
    assert list(map(scores_of, saved(desk))) == [AT_FIRST, AT_FIRST]
    with pytest.raises(InputError, match="already been undone"):
        undoing.undo(desk, [third])
    with pytest.raises(InputError, match="in the way"):
        undoing.redo(desk, [third])
    undoing.redo(desk, [second])
    assert scores_of(saved(desk)[0])["A1"] == [75, None]
    upload(desk, "ID,Exam\nA1,13\n")
    with pytest.raises(InputError, match="no longer kept"):
        undoing.redo(desk, [third])


def test_undoing_out_of_turn_leaves_a_workspace_that_holds_together(desk):
    first = upload(desk, FIRST)
    upload(desk, FIRST, year="2025")
    noting.write_note(desk, [ref(desk)], "topic", about="", text="Why")
    with pytest.raises(InputError, match="Remove the note first"):
        undoing.undo(desk, [first])
    undoing.undo_last(desk)
    undoing.undo(desk, [first])
    editing.edit(desk, ref(desk), year="2024")
    with pytest.raises(InputError, match="Two cohorts would be called Maths 2024"):
        undoing.redo(desk, [first])
    assert [cohort.title for cohort in saved(desk)] == ["Maths 2024"]


def test_a_renaming_with_the_settings_that_follow_it_is_one_step(desk):
    upload(desk, FIRST)
    choosing.adopt(desk, Settings(excluded=("Exam",)))
    editing.edit(
        desk, ref(desk), course="Algebra", components=[saved(desk)[0].components[1].renamed("Final")]
    )
    assert choosing.in_force(desk).settings.excluded == ("Exam", "Final")
    assert undoing.undo_last(desk) == "Undone: Renamed Maths 2024."
    assert (saved(desk)[0].title, saved(desk)[0].component_names) == ("Maths 2024", ("Quiz", "Exam"))
    assert choosing.in_force(desk).settings.excluded == ("Exam",)


def test_actions_within_one_change_are_one_step_and_fail_together(desk):
    def both(note):
        with desk.workspace(Shelf.SAVED).changing():
            importing.save(desk, marks(FIRST))
            noting.write_note(desk, [ref(desk)], "topic", about="", text=note)

    with pytest.raises(InputError, match="Say why"):
        both("")
    assert saved(desk) == []
    both("Why")
    undoing.undo_last(desk)
    assert (saved(desk), len(steps(desk))) == ([], 1)


def test_preferences_are_no_steps_and_outlast_an_undo(desk):
    upload(desk, FIRST)
    choosing.hide_names(desk, True)
    assert undoing.undo_last(desk) == "Undone: Added Maths 2024."
    assert choosing.in_force(desk).hide_names


def test_a_guest_undoes_from_the_message_too():
    visit = Visit(guest := Desk.of_guest())
    importing.open_unsaved(guest, marks(FIRST))
    visit.action(lambda: editing.edit(guest, ref(guest), year="2030") or "Done.")()
    undoing.undo(guest, visit.steps_behind["Done."])
    assert ref(guest).year == "2023/24"


def test_a_cohort_is_put_back_under_its_present_name_and_that_can_be_undone(desk):
    upload(desk, FIRST)
    second = upload(desk, SECOND)
    editing.edit(desk, seen := ref(desk), course="Algebra")
    assert [step.events[0].deed for step in undoing.earlier_versions(desk, ref(desk))] == [
        "renamed",
        "updated",
    ]
    with pytest.raises(InputError, match="changed or deleted from elsewhere"):
        undoing.put_back(desk, seen, second)
    preview = undoing.marks_put_back(desk, ref(desk), second, hide_names=False)
    assert next(preview.rows()) == ("Ann Lee (A1)", "Quiz", "15/20", "14/20")
    undoing.put_back(desk, ref(desk), second)
    assert (saved(desk)[0].title, scores_of(saved(desk)[0])) == ("Algebra 2024", AT_FIRST)
    undoing.undo_last(desk)
    assert list(scores_of(saved(desk)[0])) == ["A1", "X93", "A3"]


@pytest.fixture
def zed_is_everywhere(desk, mdds):
    """In versions, under another ID, in what a restore and an undo took away, and in kept copies."""
    upload(desk, "ID,Exam\nB1,50\n", course="Art")
    mdds("backup", "b")
    upload(desk, FIRST)
    mdds("restore", "b", "--replace")
    upload(desk, FIRST.replace("X93", "OLD7"))
    upload(desk, FIRST, swap=True)
    upload(desk, SECOND)
    upload(desk, "ID,Exam\nA1,12\n")
    mdds("undo")
    summaries(desk, browsing.own_cohorts(desk), Settings())
    for name in ("damaged-2024-01-01.sqlite3", "before-upgrade.sqlite3"):
        shutil.copy(desk.saved.path, desk.saved.path.with_name(name))
    assert traces_in(desk) == TRACES
    return browsing.own_cohorts(desk)[1]


def test_deleting_for_good_erases_every_version_and_copy(desk, zed_is_everywhere):
    editing.delete(desk, [zed_is_everywhere])
    assert traces_in(desk) == []
    assert [path.name for path in desk.saved.path.parent.iterdir()] == ["workspace.sqlite3"]
    assert undoing.undo_last(desk).endswith(
        "brings back nothing that was erased, and changes nobody's access."
    )
    assert ([cohort.title for cohort in saved(desk)], traces_in(desk)) == ([], [])


def test_removing_a_student_erases_them_from_every_version_and_copy(desk, zed_is_everywhere):
    quiz = saved(desk)[1].components[0].id
    removing.remove(desk, zed_is_everywhere, students=["X93"], components=[quiz])
    assert traces_in(desk) == []
    undoing.undo_last(desk)
    assert scores_of(saved(desk)[1]) == {"A1": [75, None], "A3": [50, 50]}
    undoing.undo_last(desk)
    assert scores_of(saved(desk)[1]) == {"A1": [70, 80]}
    while not steps(desk)[-1].is_undone:
        refs = browsing.own_cohorts(desk)
        assert [ref.entry.revision for ref in refs] == [cohort.revision for cohort in saved(desk)]
        undoing.undo_last(desk)
    assert traces_in(desk) == []


def test_a_backup_holds_no_earlier_version(desk, mdds):
    upload(desk, FIRST)
    upload(desk, "ID,Viva\nB1,50\n", swap=True)
    mdds("backup", "b")
    assert b"Zed Quux" not in Path("b").read_bytes()


@pytest.mark.parametrize(("limit", "value", "kept"), [("STEPS_KEPT", 3, 3), ("BYTES_KEPT", 10, 1)])
def test_only_so_much_is_kept_and_always_the_last_change(desk, monkeypatch, limit, value, kept):
    monkeypatch.setattr(recording, limit, value)
    upload(desk, FIRST)
    for mark in range(1, 7):
        upload(desk, f"ID,Exam\nA1,{mark}\n", swap=True)
    assert traces_in(desk) == []
    for _ in range(kept):
        undoing.undo_last(desk)
    assert scores_of(saved(desk)[0]) == {"A1": [6 - kept]}
    with pytest.raises(InputError, match="nothing to undo"):
        undoing.undo_last(desk)


def test_a_damaged_version_is_never_brought_back(desk, mdds):
    upload(desk, FIRST)
    upload(desk, "ID,Viva\nB1,50\n", swap=True)
    desk.saved.path.write_bytes(desk.saved.path.read_bytes().replace(TRACES[1], np.float64(7).tobytes()))
    assert "nothing to undo" in mdds("undo").err
    assert scores_of(saved(desk)[0]) == {"B1": [50]}


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (["Extension not approved", "approved"], "Extension not approved; approved"),
        (["approved", "Extension not approved"], "approved; Extension not approved"),
        (["No", "Not ill"], "No; Not ill"),
        (["Ill; late", "late; seen", "Ill"], "Ill; late; seen"),
    ],
)
def test_a_later_upload_loses_no_note_that_is_part_of_another(desk, notes, expected):
    for note in notes:
        importing.save(desk, marks(f"ID,Quiz,Notes,Exam\nS1,70,{note},80\nS2,65,,60\n"))
    assert saved(desk)[0].students.notes[0] == expected
