"""How much input is accepted. Each limit is far above what a university brings; see docs/files.md."""

from engine.errors import InputError

MEGABYTE = 1 << 20
FILE_BYTES = 400 * MEGABYTE  # Also what an archive or workbook may unpack to.
ROWS = 12_000_000
COLUMNS = 1_000
CELLS = 60_000_000
WORKBOOK_CELLS = 10_000_000
DISTINCT_CELLS = 3_000_000
COHORTS = 20_000
COMPONENTS = 300
SCORES_IN_A_COHORT = 5_000_000
WORKBOOK_SECONDS = 120
WORKBOOK_MEMORY = 1_500 * MEGABYTE
CATEGORIES_IN_A_COLUMN = 100
CATEGORIES_IN_A_TABLE = 1_000
ROWS_BY_CATEGORIES = 40_000_000


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"There are more than {limit:,} {what}, which is the limit. Bring it in parts.")


def check_bytes(size: int, limit: int, verb: str) -> None:
    if size > limit:
        raise InputError(
            f"It {verb} more than {limit // MEGABYTE} MB, which is the limit. Bring it in parts."
        )
