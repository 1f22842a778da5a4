"""Which counts a report for wider circulation may show."""

import numpy as np

from engine.numeric.arrays import Flags, Ints

SMALLEST_SHOWN = 10


def must_hide(counts: Ints) -> Flags:
    """For counts whose sum is published: the small ones, and enough others that none can be worked out.

    Equal counts are hidden together, or which of them was chosen would itself be a clue.
    """
    if not ((counts > 0) & (counts < SMALLEST_SHOWN)).any():
        return np.zeros(len(counts), dtype=bool)
    for largest in np.unique(np.maximum(counts, SMALLEST_SHOWN - 1)):
        hidden = np.asarray((counts > 0) & (counts <= largest))
        cells, students = hidden.sum(), counts[hidden].sum()
        # With the sum at either extreme, every hidden count would have to be 1, or every one 9.
        if cells > 1 and students >= SMALLEST_SHOWN + cells and students != cells * (SMALLEST_SHOWN - 1):
            return hidden
    return np.ones(len(counts), dtype=bool)
