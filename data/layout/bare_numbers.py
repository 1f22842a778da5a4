"""Deciding what a bare number in a heading is, from the marks under it and from the other headings."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from data.formats.grid import Grid
from data.layout.headings import ComponentHeading, names_a_total
from data.layout.row_numbers import counts_up
from data.layout.sorted_rows import SortedRows
from engine.model.identity import name_key

_LEAST_MAXIMUM, _GREATEST_MAXIMUM = 5, 1000


def choose_readings(
    grid: Grid, headings: Mapping[int, ComponentHeading], rows: SortedRows
) -> tuple[dict[int, ComponentHeading], dict[int, str]]:
    """The reading of each column's heading, and a doubt for each whose number may be its maximum."""
    marks = {index: grid.numbers(index).values[rows.students] for index in headings}
    marks = {index: values[~np.isnan(values)] for index, values in marks.items()}
    parts = {index: each for index, each in headings.items() if not names_a_total(each.name)}
    are_weights = abs(sum(each.weight or 0 for each in parts.values()) - 100) <= 1
    stems = Counter(name_key((each.otherwise or each).name) for each in parts.values())
    names = Counter(name_key(each.name) for each in parts.values())
    chosen, doubts, suffixed = dict(headings), {}, {}
    bracketed = {
        index: each.otherwise
        for index, each in parts.items()
        if each.otherwise and not each.name[-1:].isdigit()
    }
    numbers = {index: each.maximum for index, each in bracketed.items() if each.maximum and not each.weight}
    if sum(numbers.values()) == 100 and any(
        (marks[index] > 1.2 * each).sum() > 1 for index, each in numbers.items()
    ):
        return chosen | {
            index: ComponentHeading(bracketed[index].name, weight=each) for index, each in numbers.items()
        }, {}
    are_numbered = not are_weights and any(
        names[name_key(each.name)] > 1 or (each.weight or 0) < _LEAST_MAXIMUM
        for each in parts.values()
        if each.otherwise and each.otherwise.percent
    )
    for index, heading in headings.items():
        if (other := heading.otherwise) is None:
            continue
        if other.maximum is None:
            chosen[index] = other if are_numbered else heading
            continue
        stated = np.nan if rows.maxima_row is None else grid.read(rows.maxima_row, index)[1]
        passing, top = marks[index] > other.maximum, marks[index].max(initial=0)
        if (stated > 0 and stated != other.maximum) or other.maximum > _GREATEST_MAXIMUM:
            continue
        if 5 * passing.sum() > len(passing) or 0 < top < other.maximum / 4:
            continue
        if not heading.name[-1:].isdigit():  # The number is in brackets.
            chosen[index] = other
            if passing.sum() > 1 and not stated > 0:
                doubts[index] = (
                    f"The {other.maximum:g} in its heading may be its weight, as some marks pass it."
                )
        elif stems[name_key(other.name)] <= 1 and other.maximum >= _LEAST_MAXIMUM and not passing.any():
            suffixed[index] = other

    # "Lab 10" alone may be the tenth lab. Every heading's ending in a number that fits is no accident.
    unstated = {index for index, each in chosen.items() if index in parts and each.maximum is None}
    unstated = {index for index in unstated if 0 < marks[index].max(initial=0) <= _GREATEST_MAXIMUM}
    unstated = {index for index in unstated if not counts_up(marks[index]) and not chosen[index].percent}
    if len(suffixed) > 1 and 2 * len(unstated & suffixed.keys()) > len(unstated):
        return chosen | suffixed, doubts
    for index in suffixed.keys() & unstated if rows.maxima_row is None else ():
        doubts[index] = f"The {suffixed[index].maximum:g} in its heading may be its maximum."
    return chosen, doubts
