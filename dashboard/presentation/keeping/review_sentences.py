"""One line on each sheet of an upload."""

from dashboard.presentation.kit.phrases import counted, sentences
from data.extraction.sheets import SheetReading


def sheet_line(reading: SheetReading, *, wanted: bool) -> tuple[str, str]:
    """What the sheet holds, or what stands in its way; and where it comes from."""
    if not wanted:
        return (
            "Passed over" if reading.is_table else "Passed over, as it holds no table of scores",
            reading.source,
        )
    if reading.problems:
        return f"{counted(len(reading.problems), 'problem')} to settle", reading.source
    if len(reading.cohorts) > 1:
        return counted(len(reading.cohorts), "cohort"), reading.source
    (cohort,) = reading.cohorts
    size = f"{counted(len(cohort.students), 'student')}, {counted(len(cohort.components), 'component')}"
    return f"{cohort.title}: {size}", reading.source


def how_it_was_read(reading: SheetReading) -> str:
    if not (reading.layout and reading.is_table):
        return sentences(*reading.notes)
    platform, row = reading.layout.platform.description, reading.layout.header_row + 1
    return sentences(f"Read as {platform}, with its headings in row {row}.", *reading.notes)
