"""Spotting a total by its numbers: a positively weighted sum of other columns, give or take rounding."""

import numpy as np

from engine.numeric.arrays import Floats

_ROWS_FITTED = 300
_MOST_COLUMNS = 100
_FLUKE = 1e-4
_SMALLEST_PART = 0.02


def derived_columns(values: Floats) -> dict[int, list[int]]:
    """Each column that is plainly a total, with the columns that make it up."""
    found: dict[int, list[int]] = {}
    if not 3 <= values.shape[1] <= _MOST_COLUMNS:
        return found
    values = values[:: len(values) // _ROWS_FITTED + 1]
    for target in reversed(range(values.shape[1])):
        others = [c for c in range(values.shape[1]) if c != target and c not in found]
        others = [c for c in others if not np.isnan(values[:, c]).all()]
        rows = values[~np.isnan(values[:, target])]
        complete = rows[~np.isnan(rows[:, others]).any(axis=1)]
        # A sum takes a blank for zero, but an average passes over it.
        for sample in (complete, np.nan_to_num(rows)):
            if parts := _parts_of(sample[:, target], sample[:, others]):
                found[target] = [others[part] for part in parts]
                break
    return found


def _parts_of(total: Floats, columns: Floats) -> list[int]:
    spare_rows = len(total) - columns.shape[1]
    if spare_rows < 2 or columns.shape[1] < 2 or not 0 < np.ptp(total) < 1e6 or np.abs(columns).max() > 1e6:
        return []
    decimals = next((places for places in range(4) if np.allclose(total, np.round(total, places), rtol=0)), 4)
    rounding = 0.8 * 10.0**-decimals  # Half a unit, and a little for the error in the fitted weights.
    if np.abs(columns @ np.linalg.lstsq(columns, total)[0] - total).max() > rounding:
        return []

    from scipy.optimize import nnls

    weights = nnls(columns, total)[0]
    error = np.abs(columns @ weights - total).max()
    closeness = max(error, 1e-9) / total.std()
    if error > rounding or closeness > 0.1 or closeness**spare_rows > _FLUKE:
        return []
    parts = np.flatnonzero(weights * columns.std(axis=0) > _SMALLEST_PART * total.std())
    centred = columns[:, parts] - columns[:, parts].mean(axis=0)
    # Columns that merely rise and fall in step fit one another too, without any being a total.
    independent = len(parts) > 1 and np.linalg.matrix_rank(centred, tol=rounding * len(total) ** 0.5) > 1
    return parts.tolist() if independent else []
