"""Which counts a report for wider circulation may show."""

import numpy as np

from engine.arrays import Flags, Ints

SMALLEST_SHOWN = 10


def is_small(count: int) -> bool:
    return 0 < count < SMALLEST_SHOWN


def must_hide(counts: Ints) -> Flags:
    """For counts whose sum is published: the small ones, and enough others that none can be worked out."""
    hidden = (counts > 0) & (counts < SMALLEST_SHOWN)
    if not hidden.any():
        return hidden
    for cell in np.argsort(counts, kind="stable"):
        if hidden.sum() > 1 and counts[hidden].sum() >= SMALLEST_SHOWN + hidden.sum():
            return hidden
        hidden[cell] |= counts[cell] > 0
    # So few students are spread so thinly that even the zeros would give the rest away.
    protected = hidden.sum() > 1 and counts[hidden].sum() >= SMALLEST_SHOWN + hidden.sum()
    return hidden if protected else np.ones(len(counts), dtype=bool)
