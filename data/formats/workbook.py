"""Workbooks (xlsx, xls, ods), read in a process of their own.

calamine sets aside memory for the whole rectangle that a sheet's cells span, and aborts the process when it
cannot. Kept apart, and limited in memory and time, no workbook can take the server down with it.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from data import limits
from data.formats.grid import Grid
from engine.model.errors import InputError

_TOO_LARGE = (
    "The workbook is too large to read, or has a stray cell far from its table. "
    "Copy the table into a new workbook, or save it as CSV."
)


def read_workbook(content: bytes) -> list[Grid]:
    try:
        finished = subprocess.run(
            [sys.executable, "-m", "data.formats.workbook_process"],
            input=content,
            capture_output=True,
            check=True,
            cwd=Path(__file__).parents[2],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # Each thread would count against the limit.
            timeout=limits.WORKBOOK_SECONDS,
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        raise InputError(_TOO_LARGE) from error
    outcome: list[Grid] | InputError = pickle.loads(finished.stdout)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
