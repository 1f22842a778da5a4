"""The best division of some points into each number of groups: Ward's tree, refined by k-means.

scikit-learn's k-means and silhouette would take a second to load and another for the hundred calls that one
cohort needs.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.numeric.arrays import Floats, Ints

MOST_TYPES = 6
_SMALLEST_GROUP = 3
_SMALLEST_SHARE = 0.03
_DEEPEST_CUT = 10
_MOST_ROUNDS = 20


class Partition(NamedTuple):
    """Each point's group, each group's mean, and the mean silhouette: 0 if groups merge, 1 if far apart."""

    labels: Ints
    centres: Floats
    silhouette: float


def partitions(points: Floats) -> dict[int, Partition]:
    """A partition for each number of groups, from 2 up, that the points allow.

    A few stray points make no group: they join the nearest.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist, squareform

    pair_distances = pdist(points)
    tree = linkage(pair_distances, "ward")
    distances = squareform(pair_distances)
    smallest = max(_SMALLEST_GROUP, _SMALLEST_SHARE * len(points))
    by_count: dict[int, Partition] = {}
    for branches in range(2, _DEEPEST_CUT + 1):
        labels: Ints = fcluster(tree, branches, "maxclust") - 1
        is_large = np.bincount(labels) >= smallest
        count = int(is_large.sum())
        if count < 2 or count in by_count:
            continue
        labels = _refine(points, _centres(points, labels)[is_large])
        if np.bincount(labels, minlength=count).min() >= smallest:
            by_count[count] = Partition(labels, _centres(points, labels), _silhouette(distances, labels))
        if count == MOST_TYPES:
            break
    return by_count


def narrowest_gap(points: Floats, partition: Partition) -> float:
    """How far apart the closest two groups lie, measured by all the groups' spread in that direction."""
    offsets = points - partition.centres[partition.labels]
    directions = [first - second for first, second in combinations(partition.centres, 2)]
    return float(min(line @ line / max((offsets @ line).std(), 1e-9) for line in directions))


def _membership(labels: Ints) -> Floats:
    return np.eye(labels.max() + 1)[labels]


def _centres(points: Floats, labels: Ints) -> Floats:
    membership = _membership(labels)
    return np.asarray(membership.T @ points / membership.sum(axis=0)[:, None])


def _refine(points: Floats, centres: Floats) -> Ints:
    """Each point's group under k-means from these centres. It stops early if a group empties."""
    labels = np.full(len(points), -1)
    for _ in range(_MOST_ROUNDS):
        nearest = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        if (nearest == labels).all() or not np.bincount(nearest, minlength=len(centres)).all():
            break
        labels = nearest
        centres = _centres(points, labels)
    return np.asarray(nearest)


def _silhouette(distances: Floats, labels: Ints) -> float:
    membership = _membership(labels)
    is_member = membership.astype(bool)
    # Unlike @, einsum starts no threads, which on a busy machine take far longer than the sums.
    totals = np.einsum("ij,kj->ik", distances, membership.T.copy())
    mean_distances = totals / (membership.sum(axis=0) - membership)
    within = mean_distances[is_member]
    to_nearest = np.where(is_member, np.inf, mean_distances).min(axis=1)
    return float(((to_nearest - within) / np.maximum(within, to_nearest)).mean())
