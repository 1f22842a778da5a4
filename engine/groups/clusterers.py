"""The standard clustering methods. To add one, add a row to `CLUSTERERS`.

Each learns from some rows and then labels them all. Libraries are imported on use, since they load slowly.
"""

import warnings
from collections.abc import Callable

import numpy as np

from engine.domination.table import Table
from engine.groups.clustering import Clustering, check_group_count
from engine.groups.quality import silhouette
from engine.numeric.arrays import Ints, known_mean
from engine.numeric.sampling import SEED, at_most

MOST_SUGGESTED = 8
_ROWS_LEARNED_FROM = 5_000
_ROWS_FOR_K_MODES = 1_000  # Its library loops over rows in Python.


def _k_modes(table: Table, rows: Ints, groups: int) -> Ints:
    from kmodes.kmodes import KModes

    codes = table.codes[at_most(rows, _ROWS_FOR_K_MODES)]
    fits = [
        KModes(groups, init=start, n_init=starts, random_state=SEED).fit(codes)
        for start, starts in (("Cao", 1), ("Huang", 4))
    ]
    modes = min(fits, key=lambda fit: fit.cost_).cluster_centroids_
    return np.asarray(np.argmin([(table.codes != mode).sum(axis=1) for mode in modes], axis=0))


def _k_means(table: Table, rows: Ints, groups: int) -> Ints:
    from sklearn.cluster import KMeans

    model = KMeans(groups, n_init=10, random_state=SEED).fit(table.features[rows])
    return np.asarray(model.predict(table.features))


def _gaussian_mixture(table: Table, rows: Ints, groups: int) -> Ints:
    from sklearn.mixture import GaussianMixture

    points = table.features[rows]
    # Without a floor on the variance, a cluster collapses onto any value that its members share.
    floor = 0.05 * float(points.var(axis=0).mean())
    model = GaussianMixture(groups, covariance_type="diag", reg_covar=floor, n_init=3, random_state=SEED)
    return np.asarray(model.fit(points).predict(table.features))


CLUSTERERS: dict[str, Callable[[Table, Ints, int], Ints]] = {
    "k-modes": _k_modes,
    "k-means": _k_means,
    "EM": _gaussian_mixture,
}


def label_rows(table: Table, method: str, groups: int, *, learn_from: Ints) -> Ints:
    rows = at_most(learn_from, _ROWS_LEARNED_FROM)
    points = table.codes[rows] if method == "k-modes" or table.scores is None else table.features[rows]
    groups = min(groups, len({point.tobytes() for point in points}))
    if groups < 2:
        return np.zeros(len(table), dtype=np.intp)
    with warnings.catch_warnings(action="ignore"):  # A start that does not converge still gives clusters.
        return CLUSTERERS[method](table, rows, groups)


def cluster(table: Table, method: str, groups: int) -> Clustering:
    """Clusters run from the lowest scores to the highest or, in other tables, from the largest down."""
    check_group_count(groups)
    # Students are taken in order of their scores, so that hiding names, which reorders them, changes nothing.
    rows = table.rows if table.scores is None or not len(table) else np.lexsort(table.features.T)
    labels = label_rows(table, method, groups, learn_from=rows)
    found = Clustering(np.unique(labels, return_inverse=True)[1])
    if table.scores is None or not len(table):
        order = np.argsort(-found.sizes, kind="stable")
    else:
        order = np.argsort(known_mean(found.profiles(table.scores), axis=1), kind="stable")
    return Clustering(np.argsort(order)[found.membership])


def suggest_groups(table: Table) -> int:
    """The number of k-means clusters with the best silhouette."""
    candidates = range(2, max(min(MOST_SUGGESTED, len(table) // 5), 2) + 1)
    return max(candidates, key=lambda k: np.nan_to_num(silhouette(table, cluster(table, "k-means", k))))
