"""Classes that are like a given one, but have no types of student: draws from a Gaussian copula."""

from collections.abc import Iterator

import numpy as np
import scipy

from engine.domination.scores import Scores
from engine.numeric.arrays import Floats
from engine.numeric.sampling import SEED


def typeless_classes(scores: Floats, count: int) -> Iterator[Floats]:
    """Classes with the same scores in each component, and about the same correlations between components.

    Every component must vary, and no score may be absent.
    """
    random = np.random.default_rng(SEED)
    ordered = np.sort(scores, axis=0)

    def draw(correlations: Floats) -> Floats:
        normal = random.standard_normal(scores.shape) @ _square_root(correlations)
        return np.take_along_axis(ordered, normal.argsort(axis=0).argsort(axis=0), axis=0)

    wanted = _correlations(scores)
    # Ties, as at full marks, weaken what is drawn. Left so, any class with many would seem to have types.
    weakened = np.mean([_correlations(draw(wanted)) for _ in range(count)], axis=0)
    for _ in range(count):
        yield draw(2 * wanted - weakened)


def _correlations(scores: Floats) -> Floats:
    normal_scores = scipy.special.ndtri(Scores(scores).standings + 0.5)
    return np.atleast_2d(np.corrcoef(normal_scores, rowvar=False))


def _square_root(correlations: Floats) -> Floats:
    """The symmetric root, which exists even for more components than students."""
    variances, directions = np.linalg.eigh(correlations)
    return np.asarray(directions * np.sqrt(variances.clip(min=0)) @ directions.T)
