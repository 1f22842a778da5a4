"""Reading the files that a command is given, and writing notes on them."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from data import limits
from data.extraction.files import read_files
from data.extraction.memory import Recall, nothing_saved
from data.language.text import tidy
from data.layout.answers import Answers
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.identity import name_key


def note(lines: Iterable[str]) -> None:
    with suppress(OSError):  # The work goes on even if nobody is reading the notes.
        for line in lines:
            print(line, file=sys.stderr)


def content_of(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size, limits.FILE_BYTES, "takes up")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def cohorts_in_files(options: Namespace, recall: Recall = nothing_saved) -> Sequence[Cohort]:
    reading = read_files(
        ((path.name, content_of(path)) for path in options.files), answers_in(options), recall
    )
    note(reading.notes)
    return reading.cohorts


def answers_in(options: Namespace) -> Answers:
    maxima, weights = dict(options.max), dict(options.weight)
    if 0 in maxima.values():
        raise InputError("A maximum must be above 0.")
    if "" in weights:
        raise InputError("Say which component each weight is for: --weight NAME=N.")
    if "" in dict(options.scale):
        raise InputError("Say which text each percentage is for: --scale TEXT=PERCENT.")
    if options.row and len(options.files) > 1:
        raise InputError("--row names a row of one file. Give one FILE at a time.")
    return Answers(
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
        shared_id=options.shared_id,
        scale=dict(options.scale),
        rows=dict(options.row),
        named_roles={name_key(tidy(heading)): role for heading, role in options.column},
        afresh=options.afresh,
    )
