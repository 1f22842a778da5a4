"""What follows from the scores alone, whatever the cuts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.numeric.arrays import Flags, Floats, known_mean, ratio


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Percentages of shape (students, components), NaN where absent."""

    values: Floats

    @cached_property
    def known(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def centred(self) -> Floats:
        return self.values - known_mean(self.values, axis=0)

    @cached_property
    def rest(self) -> Floats:
        """Each student's mean centred score over the *other* components that they have a score in."""
        own = np.nan_to_num(self.centred)
        others = self.known.sum(axis=1, keepdims=True) - self.known
        return ratio(own.sum(axis=1, keepdims=True) - own, others)

    @cached_property
    def rest_ranks(self) -> tuple[Floats, Floats]:
        """1 for each student with both a score and a rest; and the ranks of those rests, less their mean.

        Ties share their mean rank, and other students get 0 in both.
        """
        rests = np.where(self.known, np.round(self.rest, 9), np.nan)
        order = np.argsort(rests, axis=0)
        ranks = np.empty(rests.shape)
        for column, ordered in enumerate(np.take_along_axis(rests, order, axis=0).T):
            below, up_to = ordered.searchsorted(ordered, "left"), ordered.searchsorted(ordered, "right")
            ranks[order[:, column], column] = (below + up_to + 1) / 2
        counted = ~np.isnan(rests)
        return counted.astype(np.float64), np.where(counted, ranks - (counted.sum(axis=0) + 1) / 2, 0)
