"""From the command line's options to cohorts and settings."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dashboard.presentation.kit import phrases
from data import limits
from data.extraction.files import read_files
from data.language.text import tidy
from data.layout.sheet_layout import Answers
from data.sample import sample_cohorts
from data.workspace.store import Workspace
from engine.model.binning import Binning, read_cuts
from engine.model.cohort import Cohort, cohort_key
from engine.model.errors import InputError
from engine.model.settings import Settings

_QUICK_COHORTS = 50


def note(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def with_progress(cohorts: Sequence[Cohort]) -> Iterator[Cohort]:
    """Counts them off on a terminal, when there are enough to take a while."""
    shown = sys.stderr.isatty() and len(cohorts) > _QUICK_COHORTS
    for done, cohort in enumerate(cohorts, 1):
        if shown:
            print(
                f"Cohort {done:,} of {len(cohorts):,}",
                end="\r" if done < len(cohorts) else "\n",
                file=sys.stderr,
            )
        yield cohort


def content_of(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size, limits.FILE_BYTES, "takes up")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def cohorts_in_files(options: Namespace) -> Sequence[Cohort]:
    maxima, weights = dict(options.max), dict(options.weight)
    if 0 in maxima.values():
        raise InputError("A maximum must be above 0.")
    if "" in weights:
        raise InputError("Say which component each weight is for: --weight NAME=N.")
    answers = Answers(
        course=tidy(options.course),
        year=tidy(options.year),
        header_row=None if options.header_row is None else options.header_row - 1,
        id_column=options.id,
        components=tuple(options.components),
        maximum=maxima.pop("", None),
        maxima=maxima,
        weights=weights,
        absent_markers=tuple(options.absent),
        duplicates=options.duplicates,
        out_of_range=options.out_of_range,
    )
    reading = read_files(((path.name, content_of(path)) for path in options.files), answers)
    note(reading.notes)
    return reading.cohorts


def chosen_cohorts(options: Namespace) -> tuple[Sequence[Cohort], bool]:
    """The files' cohorts, or else the workspace's, or else the sample; and whether it is the sample."""
    if options.files:
        return cohorts_in_files(options), False
    for name in ("components", "max", "weight", "absent", "duplicates", "out_of_range", "header_row", "id"):
        if getattr(options, name):
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} is for reading a FILE. To change saved cohorts, use the Data page.")
    saved = Workspace(options.workspace).cohorts()
    if not saved:
        note([f"The workspace is empty. {phrases.SAMPLE}"])
    course, year = cohort_key(options.course, options.year)
    chosen = [
        each
        for each in saved or sample_cohorts()
        if course in ("", each.key[0]) and year in ("", each.key[1])
    ]
    if not chosen:
        raise InputError(f"There is no cohort for {f'{options.course} {options.year}'.strip()}.")
    return chosen, not saved


def chosen_settings(options: Namespace) -> Settings:
    settings = Settings.from_json(content_of(options.binning)) if options.binning else Settings()
    if options.cuts is not None:
        settings = settings.with_binning(Binning(read_cuts(options.cuts)))
    pass_mark = settings.pass_mark if options.pass_mark is None else options.pass_mark
    return replace(settings, missing=options.missing or settings.missing, pass_mark=pass_mark)
