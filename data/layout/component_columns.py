"""Which columns of a wide sheet are components, and the name, maximum and weight of each."""

from collections import Counter
from dataclasses import replace

import numpy as np

from data.formats.cells import UNSAVED_FORMULA, Kind
from data.formats.grid import Grid, column_letters
from data.language import vocabulary
from data.language.text import squash
from data.layout.column_roles import ignored
from data.layout.derived import derived_columns
from data.layout.headings import (
    ComponentHeading,
    extra_kind,
    names_a_total,
    read_heading,
    without_bare_number,
)
from data.layout.platforms import HAND_KEPT, Platform, matches
from data.layout.row_roles import SortedRows
from data.layout.sheet_layout import MARK_ROLES, Answers, Role, SheetColumn
from engine.model.identity import name_key
from engine.numeric.arrays import Floats, Ints

_TOTAL = "a total"


def settle_components(
    grid: Grid, columns: list[SheetColumn], rows: SortedRows, platform: Platform, answers: Answers
) -> list[SheetColumn]:
    columns = list(columns)
    headings: dict[int, ComponentHeading] = {}
    for column in [
        each for each in columns if each.role in (*MARK_ROLES, Role.SCORE, Role.TOTAL, Role.SUBTOTAL)
    ]:
        heading = read_heading(column.heading, platform, grid.decimal_mark if platform.component else None)
        described = _describe(
            grid, column, heading or ComponentHeading(column.heading), rows, platform, columns
        )
        if column.role is Role.SCORES and column.index not in answers.roles:
            reason = _reason_to_ignore(grid, described, heading, rows.students, platform, answers)
            if reason == _TOTAL:
                described = replace(ignored(described, reason), is_total=True)
            elif answers.components and not answers.asks_for(column.heading, described.name):
                described = ignored(described, "not among the components you named")
            elif reason:
                described = ignored(described, reason)
        columns[column.index], headings[column.index] = described, heading or ComponentHeading("")

    _prefer_percentages(columns, headings, answers)
    if platform is HAND_KEPT and not answers.components:
        _ignore_unnamed_totals(grid, columns, rows.students, answers)
    return _with_distinct_names(columns, headings)


def _describe(
    grid: Grid,
    column: SheetColumn,
    heading: ComponentHeading,
    rows: SortedRows,
    platform: Platform,
    columns: list[SheetColumn],
) -> SheetColumn:
    def stated_in(row: int | None) -> float | None:
        if row is None:
            return None
        number = grid.read(row, column.index)[1]
        in_words = read_heading(grid.text(row, column.index), HAND_KEPT, None)
        return in_words.maximum if np.isnan(number) and in_words else number

    name = heading.name or f"Column {column_letters(column.index)}"
    maximum = stated_in(rows.maxima_row) if heading.maximum is None else heading.maximum
    weight = stated_in(rows.weights_row) if heading.weight is None else heading.weight
    if heading.perhaps_maximum and maximum in (None, heading.perhaps_maximum):
        values = grid.numbers(column.index).values[rows.students]
        known = values[~np.isnan(values)]
        fits = (known <= heading.perhaps_maximum).sum() >= 0.8 * len(known)
        if (
            fits
            and heading.perhaps_maximum <= 1000
            and known.max(initial=np.inf) >= heading.perhaps_maximum / 4
        ):
            name, maximum = without_bare_number(name) or name, heading.perhaps_maximum
    if heading.percent:
        values = grid.numbers(column.index).values[rows.students]
        # Under a "%" heading, 0.85 may mean 85%: leaving the maximum open gets the user asked.
        maximum = None if platform is HAND_KEPT and not (values > 1).any() else 100.0

    beside = name_key(column.heading + platform.maximum_suffix) if platform.maximum_suffix else None
    maximum_column = next((other.index for other in columns if name_key(other.heading) == beside), None)
    if maximum_column is not None:
        maximum = float(np.nanmax(grid.numbers(maximum_column).values[rows.students], initial=0)) or None
    weight = weight if weight is None or weight >= 0 else None
    return replace(column, name=name, maximum=maximum, maximum_column=maximum_column, weight=weight)


def _reason_to_ignore(
    grid: Grid,
    column: SheetColumn,
    heading: ComponentHeading | None,
    rows: Ints,
    platform: Platform,
    answers: Answers,
) -> str:
    if answers.asks_for(column.heading, column.name):
        return "another view of a component" if matches(platform.other, column.heading) else ""
    if matches(platform.total, column.heading) or (platform is HAND_KEPT and names_a_total(column.name)):
        return _TOTAL
    if heading is None or matches(platform.other, column.heading):
        return "not a score"
    if column.maximum is not None and column.maximum <= 0:
        return "" if extra_kind(column.name, column.weight) else "worth no points"

    numbers = grid.numbers(column.index)
    kinds, values = numbers.kinds[rows], numbers.values[rows]
    known, texts = values[~np.isnan(values)], int((kinds == Kind.TEXT).sum())
    declared = column.maximum is not None or column.weight is not None or bool(extra_kind(column.name, None))
    if any(
        text == UNSAVED_FORMULA or text.startswith("#")
        for text in grid.columns[column.index].distinct_texts(rows)
    ):
        return ""  # Scores that a formula failed to give must be asked about, not passed over.
    if texts > (len(known) * 3 if not declared else 0) and not (declared and len(known)):
        return "text, not scores"
    if platform.ungraded_without_maximum and column.maximum is None and not _lacks_all_maxima(grid, platform):
        return "has no maximum, so is not graded"
    if not len(known):
        return "" if declared or platform.component else "empty"
    if declared or platform.component:
        return ""
    if squash(column.heading) in vocabulary.SERIAL or column.heading == "#" or _counts_up(known):
        return "a serial number"
    return "numbers too large for scores" if known.min() > 1000 else ""


def _lacks_all_maxima(grid: Grid, platform: Platform) -> bool:
    """A Canvas export whose "Points Possible" row was deleted: its maxima are asked for."""
    first_rows = (text for row in grid.filled_rows[:10].tolist() for text in grid.row(row))
    return not platform.maximum_suffix and not any(squash(text) == "pointspossible" for text in first_rows)


def _counts_up(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return len(numbers) > 2 and numbers[0] in (0, 1) and bool((steps == 1).mean() >= 0.8)


def _components(columns: list[SheetColumn]) -> list[SheetColumn]:
    return [column for column in columns if column.role is Role.SCORES]


def _prefer_percentages(
    columns: list[SheetColumn], headings: dict[int, ComponentHeading], answers: Answers
) -> None:
    """Where one item is given both in points and as a percentage, keep the percentage."""

    def item(column: SheetColumn) -> tuple[str, str]:
        return headings[column.index].kind, name_key(column.name)

    as_percentage = {item(column) for column in _components(columns) if headings[column.index].percent}
    for column in _components(columns):
        if (
            not headings[column.index].percent
            and item(column) in as_percentage
            and column.index not in answers.roles
        ):
            columns[column.index] = ignored(column, "also given as a percentage")


def _ignore_unnamed_totals(grid: Grid, columns: list[SheetColumn], rows: Ints, answers: Answers) -> None:
    # Beside named assessments, a plain "Grade" or "Mark" is the overall one.
    for column in _components(columns):
        overall = squash(column.name) in vocabulary.SCORE and len(_components(columns)) > 2
        if overall and column.index not in answers.roles:
            columns[column.index] = replace(ignored(column, _TOTAL), is_total=True)
    candidates = _components(columns)
    if candidates:
        values = np.column_stack([grid.numbers(column.index).values[rows] for column in candidates])
        for position, parts in derived_columns(values).items():
            if (column := candidates[position]).index not in answers.roles:
                names = ", ".join(candidates[part].name for part in parts)
                columns[column.index] = replace(
                    ignored(column, f"a total worked out from {names}"),
                    is_total=True,
                    parts=tuple(candidates[part].index for part in parts),
                )


def _with_distinct_names(
    columns: list[SheetColumn], headings: dict[int, ComponentHeading]
) -> list[SheetColumn]:
    repeats = Counter(name_key(column.name) for column in _components(columns))
    taken: set[str] = set()
    for column in _components(columns):
        kind = headings[column.index].kind
        name = base = f"{kind}: {column.name}" if kind and repeats[name_key(column.name)] > 1 else column.name
        for number in range(2, len(columns) + 2):
            if name_key(name) not in taken:
                break
            name = f"{base} ({number})"
        taken.add(name_key(name))
        columns[column.index] = replace(column, name=name)
    return columns
