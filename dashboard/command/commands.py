"""What each command does. Results go to standard output, and notes to standard error.

Streamlit and the report writers are imported on use, so that the other commands start quickly.
"""

import sys
from argparse import Namespace

from dashboard.command import json_output, terminal
from dashboard.command.inputs import (
    chosen_cohorts,
    chosen_settings,
    cohorts_in_files,
    content_of,
    note,
    with_progress,
)
from dashboard.presentation.groups.grouping import usual_grouping
from dashboard.presentation.keeping import saving_sentences
from data.exports.long_csv import write_long_csv
from data.tables.categorical import categorise_sheet, read_plain_sheet
from data.workspace.store import NeedsAgreementError, Workspace
from engine.domination.analysis import analyse
from engine.groups.comparison import compare_everything
from engine.model.errors import InputError

_CLASHES_SHOWN = 50


def serve(options: Namespace) -> None:
    from dashboard.server.launcher import launch

    cohorts = cohorts_in_files(options) if options.files else ()
    launch(
        Workspace(options.workspace),
        cohorts,
        address=options.address,
        port=options.port,
        browser=not options.no_browser,
    )


def analyze(options: Namespace) -> None:
    settings = chosen_settings(options)
    cohorts, is_sample = chosen_cohorts(options)
    groupings = (
        usual_grouping(analyse(cohort, settings), options.clusters) for cohort in with_progress(cohorts)
    )
    if options.format == "json":
        print(json_output.analyses(groupings, synthetic=is_sample))
    else:
        print(terminal.analyses(groupings, settings))


def convert(options: Namespace) -> None:
    write_long_csv(cohorts_in_files(options), sys.stdout)


def import_files(options: Namespace) -> None:
    cohorts, workspace = cohorts_in_files(options), Workspace(options.workspace)
    if undated := [cohort.title for cohort in cohorts if not cohort.year]:
        raise InputError(f"Saving needs a course and a year, and {undated[0]} has no year. Add --year YEAR.")
    try:
        changes = workspace.save(
            cohorts, overwrite=options.replace or options.replace_all, swap=options.replace_all
        )
    except NeedsAgreementError as refusal:
        for change in refusal.changes:
            clashes = change.merged.clashes if change.merged else ()
            note([*saving_sentences.change(change), *(f"  {clash}" for clash in clashes[:_CLASHES_SHOWN])])
        raise InputError(f"{refusal} To agree, add --replace.") from refusal
    note(
        [
            *(line for change in changes for line in saving_sentences.change(change)),
            f"Saved in {workspace.path}",
        ]
    )


def export(options: Namespace) -> None:
    cohorts = Workspace(options.workspace).cohorts()
    note([] if cohorts else ["The workspace is empty. Save files into it with `mdds import`."])
    write_long_csv(cohorts, sys.stdout)


def report(options: Namespace) -> None:
    from dashboard.reports import WRITERS
    from dashboard.reports.content import audience_for, build_report

    out, kind = options.out, options.out.suffix.lower()
    if kind not in WRITERS:
        raise InputError(f"The report's name must end in {' or '.join(WRITERS)}.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in options.files):
        raise InputError(f"{out} is one of the files being read. Give the report another name.")
    settings = chosen_settings(options)
    cohorts, is_sample = chosen_cohorts(options)
    audience = audience_for(kind, names=options.names, share_safe=options.share_safe)
    content = WRITERS[kind](
        build_report(with_progress(cohorts), settings, audience, synthetic=is_sample, groups=options.clusters)
    )
    try:
        out.touch(mode=0o600)
        out.write_bytes(content)
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}.") from error
    note([f"Wrote {out}"])


def compare(options: Namespace) -> None:
    sheet = read_plain_sheet(content_of(options.table))
    read = categorise_sheet(sheet, class_column=options.class_column, ignore=options.ignore)
    note(read.notes)
    comparison = compare_everything(read.table, read.classes, groups=options.clusters)
    print(json_output.comparison(comparison) if options.format == "json" else terminal.comparison(comparison))
