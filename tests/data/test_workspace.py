import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.driver import MDDS
from benchmarks.simulation import university
from data.exports.long_csv import write_long_csv
from data.extraction.files import read_files
from data.workspace.store import FILE_NAME, NeedsAgreementError, Workspace
from engine.model.binning import PRESETS
from engine.model.errors import InputError
from engine.model.settings import Settings
from tests.helpers import FIXTURES, ROOT, read, scores_of

FIRST = "ID,Name,Quiz,Exam\n001,Ann Lee,70,\n002,Bo Wu,65,90\n"


def cohorts(text, course="Maths", year="2023/24"):
    return read(text, course=course, year=year).cohorts


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "kept")
    workspace.save(cohorts(FIRST))
    return workspace


def stored(workspace):
    (cohort,) = workspace.cohorts()
    return cohort


def test_looking_at_an_empty_workspace_creates_nothing(tmp_path):
    assert Workspace(tmp_path / "none").cohorts() == []
    assert not (tmp_path / "none").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_its_owner_can_read_it(workspace):
    assert (workspace.path.stat().st_mode & 0o777, workspace.path.parent.stat().st_mode & 0o777) == (
        0o600,
        0o700,
    )


def test_a_later_upload_fills_blanks_and_keeps_typed_weights_and_names(workspace):
    old = stored(workspace)
    quiz, exam = old.components
    workspace.edit([(old, replace(old, components=(quiz, replace(exam.renamed("Final"), weight=60.0))))])
    later = "ID,Quiz,Exam (50%),Lab\n1,,75,80\n3,88,62,\n"
    (change,) = workspace.save(cohorts(later, "MATHS", "2023-2024"))
    assert (change.merged.only_earlier, change.merged.only_later) == (("Bo Wu (002)",), ("3",))
    now = stored(workspace)
    assert (now.title, now.component_names, now.components[1].weight) == (
        "Maths 2023/24",
        ("Quiz", "Final", "Lab"),
        60,
    )
    assert scores_of(now) == {"001": [70, 75, 80], "002": [65, 90, None], "3": [88, 62, None]}


def test_nothing_is_overwritten_without_agreement_and_an_import_is_all_or_nothing(workspace):
    both = [*cohorts(FIRST, "Physics"), *cohorts(FIRST.replace("90", "91"))]
    with pytest.raises(NeedsAgreementError) as refusal:
        workspace.save(both)
    assert [str(each) for each in refusal.value.changes[1].merged.clashes] == ["Bo Wu (002), Exam: 90 → 91"]
    assert scores_of(stored(workspace))["002"] == [65, 90]
    workspace.save(both, overwrite=True)
    assert {c.course: scores_of(c)["002"] for c in workspace.cohorts()} == {
        "Maths": [65, 91],
        "Physics": [65, 90],
    }


def test_a_score_that_is_later_excused_is_a_change_to_agree_to(workspace):
    later = cohorts(FIRST.replace("65", "EX"))
    with pytest.raises(NeedsAgreementError) as refusal:
        workspace.save(later)
    assert [str(each) for each in refusal.value.changes[0].merged.clashes] == [
        "Bo Wu (002), Quiz: 65 → excused"
    ]
    workspace.save(later, overwrite=True)
    assert scores_of(stored(workspace))["002"] == [None, 90]
    assert stored(workspace).excused.tolist() == [[False, False], [True, False]]


def test_agreement_lapses_when_the_saved_scores_change_meanwhile(workspace):
    mine = cohorts(FIRST.replace("90", "91"))
    seen = workspace.plan(mine)
    workspace.save(cohorts(FIRST.replace("90", "99")), overwrite=True)
    with pytest.raises(InputError, match="changed from elsewhere"):
        workspace.save(mine, overwrite=True, as_planned=seen)
    assert scores_of(stored(workspace))["002"] == [65, 99]


def test_row_numbers_are_never_joined_on(tmp_path):
    files = [("a.csv", b"Quiz,Lab\n70,80\n65,90\n"), ("a.tsv", b"Essay\tExam\n70\t80\n65\t90\n")]
    with pytest.raises(InputError, match="no student IDs or names to join them on"):
        read_files(files)
    workspace = Workspace(tmp_path)
    workspace.save(cohorts(files[0][1]))
    with pytest.raises(NeedsAgreementError):
        workspace.save(cohorts(files[1][1]))
    assert stored(workspace).component_names == ("Quiz", "Lab")


def test_saving_needs_a_year_and_renaming_a_free_name(workspace):
    with pytest.raises(InputError, match="has no year"):
        workspace.save(cohorts(FIRST, year=""))
    workspace.save(cohorts(FIRST, year="2024/25"))
    first, _ = workspace.cohorts()
    with pytest.raises(InputError, match="already a cohort"):
        workspace.edit([(first, replace(first, year="2024-25"))])
    assert [each.year for each in workspace.cohorts()] == ["2023/24", "2024/25"]


def test_deleting_leaves_no_trace_in_the_folder(workspace):
    workspace.save(cohorts("ID,Name,Viva,Exam\nX93,Zed Quux,73.125,80\n", "Hermeneutics"))
    digest = next(entry.digest for entry in workspace.entries() if entry.course == "Hermeneutics")
    workspace.keep_results("any", {digest: "about the Viva"})
    traces = [b"Zed Quux", b"Hermeneutics", b"Viva", np.float64(73.125).tobytes()]
    assert all(trace in workspace.path.read_bytes() for trace in traces)
    workspace.delete([digest])
    assert not any(trace in path.read_bytes() for trace in traces for path in workspace.path.parent.iterdir())
    assert stored(workspace).course == "Maths"


def test_cached_results_are_bounded_and_go_when_the_cohort_changes(workspace):
    digest = stored(workspace).digest
    for method in "abcdef":
        workspace.keep_results(method, {digest: method})
    assert [method for method in "abcdef" if workspace.results(method)] == list("cdef")
    workspace.save(cohorts("ID,Exam\n001,75\n"))
    assert workspace.results("f") == {}


def test_a_newer_or_foreign_file_is_refused_untouched(workspace):
    with closing(sqlite3.connect(workspace.path)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, message in (
        (workspace.path.read_bytes(), "newer version"),
        (b"Not a database" * 99, "cannot be used"),
    ):
        workspace.path.write_bytes(content)
        for attempt in (workspace.cohorts, lambda: workspace.save(cohorts(FIRST, "Physics"))):
            with pytest.raises(InputError, match=message):
                attempt()
        assert workspace.path.read_bytes() == content


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    shutil.copy(FIXTURES / "workspace-format-1.sqlite3", tmp_path / FILE_NAME)
    workspace = Workspace(tmp_path)
    cohort = stored(workspace)
    assert (cohort.title, cohort.names, cohort.groups) == (
        "Café studies 2023/24",
        ("Ann Lée", "Bo Wu"),
        ("A", "B"),
    )
    assert scores_of(cohort) == {"001": [87.5, None], "002": [None, 61]}
    assert cohort.excused.tolist() == [[False, True], [False, False]]
    described = [(c.name, c.name_in_file, c.maximum, c.weight, c.switched_off) for c in cohort.components]
    assert described == [("Quiz", "", 20, 40, False), ("Final", "Exam", 100, 60, True)]
    assert workspace.scenarios() == {"Ours": Settings(PRESETS["UK"], pass_mark=40)}
    workspace.save(cohorts("ID,Quiz\n002,70\n", cohort.course))
    assert scores_of(stored(workspace))["002"] == [70, 61]


DIES_WHILE_SAVING = """
import os, pathlib, sys
from benchmarks.simulation import university
from data.workspace import store as workspace

to_row, written = workspace.to_row, []
def die_near_the_end(cohort):
    written.append(cohort)
    return os._exit(9) if len(written) == 390 else to_row(cohort)
workspace.to_row = die_near_the_end
workspace.Workspace(pathlib.Path(sys.argv[1])).save(university(400))
"""


def test_a_process_that_dies_in_mid_import_loses_nothing(workspace):
    size = workspace.path.stat().st_size
    died = subprocess.run([sys.executable, "-c", DIES_WHILE_SAVING, workspace.path.parent], cwd=ROOT)
    assert died.returncode == 9
    assert workspace.path.stat().st_size > size  # The half-done import had reached the file.
    assert scores_of(stored(workspace)) == {"001": [70, None], "002": [65, 90]}
    with closing(sqlite3.connect(workspace.path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_imports_at_once_all_land(tmp_path):
    whole, running = university(30), []
    for part in range(4):  # Each brings other components of the same cohorts, into a workspace not yet made.
        columns = slice(2 * part, 2 * part + 2)
        own = [
            replace(
                c,
                components=c.components[columns],
                scores=c.scores[:, columns],
                excused=c.excused[:, columns],
            )
            for c in whole
        ]
        with (tmp_path / f"{part}.csv").open("w") as output:
            write_long_csv(own, output)
    for part in range(4):
        command = [*MDDS, "import", tmp_path / f"{part}.csv", "--workspace", tmp_path / "new"]
        running.append(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL))
    assert [each.wait() for each in running] == [0] * 4
    for saved, original in zip(Workspace(tmp_path / "new").cohorts(), whole, strict=True):
        assert saved.scores[:, np.argsort(saved.component_names)].tolist() == original.scores.tolist()
