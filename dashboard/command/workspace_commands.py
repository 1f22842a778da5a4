"""Moving marks in and out. Results go to standard output, and notes to standard error."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from dashboard.command.inputs import cohorts_in_files, note
from dashboard.command.selection import (
    note_download,
    saved_among,
    under_given_rules,
)
from dashboard.department import backing_up, browsing, choosing, importing
from dashboard.department.backing_up import DamagedBackupError, NotEmptyError
from dashboard.department.desk import Desk
from dashboard.department.importing import NeedsAgreementError
from dashboard.department.remembering import Recollection
from dashboard.presentation.findings.mistakes import entry_errors
from dashboard.presentation.keeping import saving_sentences
from dashboard.presentation.kit.phrases import counted
from data import progress
from data.exports.long_csv import write_long_csv
from data.joining.changes import Change
from data.joining.matching import Matching
from engine.model.errors import InputError


def convert(desk: Desk, options: Namespace) -> None:
    write_long_csv(cohorts_in_files(options), sys.stdout)


def import_files(desk: Desk, options: Namespace) -> None:
    cohorts = under_given_rules(cohorts_in_files(options, Recollection(desk.home)), options)
    if undated := [cohort.title for cohort in cohorts if not cohort.year]:
        raise InputError(f"Saving needs a course and a year, and {undated[0]} has no year. Add --year YEAR.")
    try:
        with progress.stage("Saving"):
            changes = importing.save(
                desk,
                cohorts,
                overwrite=options.replace or options.replace_all,
                swap=options.replace_all,
                keep_marks=options.keep_marks,
                matching=Matching(options.match_by_name, dict(options.match)),
            )
    except NeedsAgreementError as refusal:
        _note_changes(refusal.changes)
        has_strangers = any(change.strangers for change in refusal.changes)
        other_way = (
            " To match them, add --match-by-name or --match STUDENT=SAVED_ID." if has_strangers else ""
        )
        raise InputError(f"{refusal} To agree, add --replace.{other_way}") from refusal
    _note_changes(changes)
    note(entry_errors(cohorts, choosing.in_force(desk).settings))
    note([f"Saved in {desk.home.path}"])


def _note_changes(changes: Sequence[Change]) -> None:
    for change in changes:
        note([*saving_sentences.change(change), *(f"  {each}" for each in change.differences)])


def export(desk: Desk, options: Namespace) -> None:
    refs = browsing.own_cohorts(desk)
    if not refs:
        note(["The workspace is empty. Save files into it with `mdds import`."])
    chosen = saved_among(desk, refs)
    write_long_csv(chosen.cohorts, sys.stdout)
    chosen.fail_if_damaged()


def backup(desk: Desk, options: Namespace) -> None:
    backing_up.back_up(desk, options.backup)
    note_download(desk, "a backup")
    note([*browsing.damage(desk, browsing.own_cohorts(desk)), f"Wrote {options.backup}"])


def restore(desk: Desk, options: Namespace) -> None:
    name = options.backup.name
    preview = backing_up.preview_restore(desk, options.backup, name=name)
    note(filter(None, [*preview.effects, preview.damage]))
    try:
        cohorts = backing_up.restore(
            desk, options.backup, name=name, agreed=options.replace, salvage=options.salvage
        )
    except DamagedBackupError as refusal:
        raise InputError(f"{refusal} To take what is intact, add --salvage.") from refusal
    except NotEmptyError as refusal:
        raise InputError(f"{refusal} To agree, add --replace.") from refusal
    note([f"Restored {counted(cohorts, 'cohort')}. `mdds undo` takes that back."])
    note(browsing.damage(desk, browsing.own_cohorts(desk)))
