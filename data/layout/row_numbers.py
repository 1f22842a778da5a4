"""The numbers in a sheet's rows, for telling a student's from a summary's."""

import warnings

import numpy as np

from data.formats.grid import Grid
from engine.numeric.arrays import Flags, Floats, Ints


def numbers_in(grid: Grid, rows: Ints | list[int], scores: list[int]) -> Floats:
    return (
        np.array([grid.numbers(column).values[rows] for column in scores]).reshape(len(scores), len(rows)).T
    )


def has_numbers(grid: Grid, rows: Ints, scores: list[int]) -> Flags:
    found = np.zeros(len(rows), dtype=bool)
    for column in scores:
        found |= ~np.isnan(grid.numbers(column).values[rows])
    return found


def is_statistic(own: Floats, others: Floats) -> bool:
    """Whether a row's numbers are the mean, sum, median, extreme or spread of the others."""
    known = ~np.isnan(own) & ~np.isnan(others).all(axis=0)
    if not known.any() or len(others) < 3:
        return False
    with warnings.catch_warnings(action="ignore"):  # A column with one score has no spread.
        columns = others[:, known]
        statistics = [f(columns, axis=0) for f in (np.nanmean, np.nansum, np.nanmedian, np.nanmin, np.nanmax)]
        statistics += [np.nanstd(columns, axis=0), np.nanstd(columns, axis=0, ddof=1)]
    tolerance = 0.501 if (own[known] % 1 == 0).all() and known.sum() > 2 else 0.051
    return any((np.abs(statistic - own[known]) <= tolerance).all() for statistic in statistics)
