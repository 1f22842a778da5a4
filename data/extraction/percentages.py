"""From cells to percentages, asking wherever the sheet leaves a doubt."""

import numpy as np

from data.extraction.entries import Entries
from data.extraction.problems import Question, Remarks, first_few
from data.formats.cells import UNSAVED_FORMULA, Kind
from data.formats.grid import Grid, cell_address, column_letters
from data.language.text import shorten
from data.layout.sheet_layout import Answers, Layout, OutOfRange
from engine.model.cohort import HIGHEST_SCORE
from engine.model.identity import name_key
from engine.numeric.arrays import Floats

DOUBTFUL_TOP_SCORE = 60


def to_percentages(
    entries: Entries, grid: Grid, layout: Layout, answers: Answers, remarks: Remarks
) -> tuple[Floats, list[float]]:
    """The percentage of each entry (NaN if absent or in question), and each component's maximum."""
    _ask_about_text(entries, grid, answers, remarks)
    maxima, per_component = _settle_maxima(entries, layout, answers, remarks)
    with np.errstate(over="ignore"):
        in_points = (entries.kinds == Kind.NUMBER) & (maxima != 100)
        scores = np.where(in_points, entries.values / maxima * 100, entries.values).round(10)
    scores[scores == 0] = 0  # Not -0.

    outside = (scores < 0) | (scores > HIGHEST_SCORE)
    if answers.out_of_range is None:
        for entry in first_few(np.flatnonzero(outside)):
            row, column = int(entries.rows[entry]), int(entries.columns[entry])
            name = entries.stated[entries.components[entry]].name
            why = "is negative" if scores[entry] < 0 else f"is over {HIGHEST_SCORE:g}% of {maxima[entry]:g}"
            message = f"{name} has {grid.text(row, column)}, which {why}."
            remarks.ask(Question.OUT_OF_RANGE, cell_address(row, column), message)
    elif outside.any():
        how = "held to 0 or 100" if answers.out_of_range is OutOfRange.CLIP else "taken as no score"
        remarks.note(f"Scores below 0 or over {HIGHEST_SCORE:g}% were {how}, as you chose.")
    scores[outside] = np.clip(scores[outside], 0, 100) if answers.out_of_range is OutOfRange.CLIP else np.nan
    for component in dict.fromkeys(entries.components[scores > 100].tolist()):
        remarks.note(f"{entries.stated[component].name} has scores over 100%, kept as extra credit.")
    return scores, per_component


def _ask_about_text(entries: Entries, grid: Grid, answers: Answers, remarks: Remarks) -> None:
    markers = {name_key(marker) for marker in answers.absent_markers}
    seen = set()
    for entry in np.flatnonzero(entries.kinds == Kind.TEXT).tolist():
        row, column = int(entries.rows[entry]), int(entries.columns[entry])
        if (cell := (column, grid.columns[column].codes[row])) in seen:
            continue
        seen.add(cell)
        text, name = grid.text(row, column), entries.stated[entries.components[entry]].name
        if text == UNSAVED_FORMULA:
            message = (
                f"{name} has a formula with no saved value. Open the workbook in Excel and save it again."
            )
            remarks.ask(Question.FILE, cell_address(row, column), message, name)
        elif name_key(text) not in markers:
            message = (
                f"{name} has “{shorten(text)}”, which is neither a clear number nor a known absence marker."
            )
            remarks.ask(Question.UNKNOWN_TEXT, cell_address(row, column), message, text)


def _settle_maxima(
    entries: Entries, layout: Layout, answers: Answers, remarks: Remarks
) -> tuple[Floats, list[float]]:
    def highest(values: Floats) -> list[float]:
        found = np.full(len(entries.stated), -np.inf)
        np.maximum.at(found, entries.components, np.where(np.isnan(values), -np.inf, values))
        tops: list[float] = found.tolist()
        return tops

    unstated = (entries.kinds == Kind.NUMBER) & np.isnan(entries.maxima)
    tops, stated_maxima = highest(np.where(unstated, entries.values, np.nan)), highest(entries.maxima)
    overall_tops = highest(entries.values)
    answered, assumed, recorded = [], [], []
    for component, stated in enumerate(entries.stated):
        answer, top = answers.maximum_of(stated.name), tops[component]
        fallback = answers.maximum or 100.0
        if answer is None and answers.maximum is None and not layout.own_format:
            # Among cells typed as percentages, a plain 45 is one too, but a plain 0.45 is in doubt.
            low = 0 < top <= DOUBTFUL_TOP_SCORE and (
                top <= 1 or overall_tops[component] <= DOUBTFUL_TOP_SCORE
            )
            if low or (layout.platform.gives_points and top > 0):
                place = f"column {column_letters(int(entries.columns[entries.components == component][0]))}"
                message = f"{stated.name} has no stated maximum, and its top score is {top:g}."
                remarks.ask(Question.MAXIMUM, place, message, stated.name)
                fallback = np.nan
        answered.append(answer or np.nan)
        assumed.append(fallback)
        own = stated_maxima[component] if stated_maxima[component] > 0 else None
        recorded.append(
            answer or own or stated.marked_out_of or (answers.maximum if top > 0 else None) or 100.0
        )

    maxima = np.array(answered)[entries.components]
    maxima = np.where(np.isnan(maxima), entries.maxima, maxima)
    return np.where(np.isnan(maxima), np.array(assumed)[entries.components], maxima), recorded
