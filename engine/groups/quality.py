"""How good a clustering is, in itself and against known classes. Undefined figures are NaN."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from engine.domination.table import Table
from engine.groups.clustering import Clustering
from engine.numeric.arrays import Ints
from engine.numeric.sampling import at_most

SILHOUETTE_ROWS = 2_000


@dataclass(frozen=True)
class ClassMatch:
    """`accuracy` is the thesis's unweighted mean of the clusters' purities, which flatters tiny clusters.

    `entropy` is in bits, weighted by the clusters' sizes.
    """

    purity: float
    accuracy: float
    entropy: float
    adjusted_rand: float


def class_counts(clusters: Ints, classes: Ints) -> Ints:
    counts = np.zeros((int(clusters.max()) + 1, int(classes.max()) + 1), dtype=np.int64)
    np.add.at(counts, (clusters, classes), 1)
    return counts


def match_with_classes(clustering: Clustering, classes: Ints) -> ClassMatch:
    counts, sizes = class_counts(clustering.membership, classes), clustering.sizes
    return ClassMatch(
        purity=float(counts.max(axis=1).sum() / len(classes)),
        accuracy=float((counts.max(axis=1) / sizes).mean()),
        entropy=float(entr(counts / sizes[:, None]).sum(axis=1) @ sizes / len(classes) / np.log(2)),
        adjusted_rand=agreement(clustering.membership, classes),
    )


def agreement(first: Ints, second: Ints) -> float:
    """The adjusted Rand index: 1 for the same groups, about 0 for unrelated ones."""
    from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(first, second))


def silhouette(table: Table, clustering: Clustering) -> float:
    """It measures straight-line distance, as k-means does, and so favours k-means."""
    from sklearn.metrics import silhouette_score

    rows = at_most(table.rows, SILHOUETTE_ROWS)
    if not 1 < len(np.unique(clustering.membership[rows])) < len(rows):
        return np.nan
    return float(silhouette_score(table.features[rows], clustering.membership[rows]))
