"""What domination looks like when components are unrelated.

Unrelated means that each component's categories are shuffled among the students who have a score in it.
Absences stay put, or dropping out would look like domination.
"""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from scipy.special import gammaln

from engine.domination.softsets import keep_inclusions, pack
from engine.domination.table import Table
from engine.model.binning import NO_SCORE
from engine.numeric.arrays import Floats, Ints
from engine.numeric.sampling import SEED

MOST_SHUFFLES = 999
ENOUGH_HITS = 50
SHUFFLES_FOR_A_MEAN = 200
_CELLS_FOR_A_MEAN = 4_000_000
_NEVER = 1e-15
_CELLS_AT_ONCE = 1 << 18


def p_value(table: Table, observed: int) -> float:
    """How often a shuffled table's best component settles at least `observed` students."""
    if _within_reach_of_chance(table) < observed:  # Spares a large cohort 999 shuffles that cannot hit.
        return 1 / (1 + MOST_SHUFFLES)
    hits = made = 0
    for best in (best for batch in _shuffles(table) for best in batch.max(axis=1).tolist()):
        made += 1
        hits += best >= observed
        if hits == ENOUGH_HITS or made == MOST_SHUFFLES:
            break
    return (1 + hits) / (1 + made)


def degrees_by_chance(table: Table) -> Floats:
    """Each component's mean degree over shuffles. Large tables get fewer, as their degrees hardly vary."""
    if not table.sets.varies.any():
        return np.ones(len(table.names))
    wanted = int(np.clip(_CELLS_FOR_A_MEAN // table.codes.size, 10, SHUFFLES_FOR_A_MEAN))
    settled = np.array(list(islice(chain.from_iterable(_shuffles(table)), wanted)))
    return np.where(table.sets.varies, settled.mean(axis=0) / len(table), 1.0)


def _shuffles(table: Table) -> Iterator[Ints]:
    """Endless batches of shape (shuffles, components): degrees in students, and 0 for those set aside."""
    sets = table.sets
    # A fixed seed and a sorted start keep the result the same for any order of the students.
    rng = np.random.default_rng(SEED)
    order = np.lexsort(table.codes.T)
    codes, scored = table.codes[order], ~table.absent[order]
    inner, outer = sets.possible_inclusions
    ranked = sets.varies[sets.owners[outer]]
    inner, outer = inner[ranked], outer[ranked]

    classes, components = len(sets.sizes), sets.components
    batch = int(np.clip(_CELLS_AT_ONCE // max(codes.size, len(inner), 1), 1, 64))
    offsets = np.arange(batch)[:, None] * classes
    inner, outer = (inner + offsets).ravel(), (outer + offsets).ravel()
    while True:
        packed = []
        for component in range(components):
            columns = np.tile(codes[:, component], (batch, 1))
            movable = scored[:, component]
            # NumPy shuffles word-sized numbers about twice as fast as bytes.
            columns[:, movable] = rng.permuted(columns[:, movable].astype(np.intp, order="C"), axis=1)
            packed.append(pack(columns, sets.codes[sets.classes_of(component)]))
        small, large = keep_inclusions(
            np.concatenate(packed, axis=1).reshape(batch * classes, -1), inner, outer
        )
        shuffle, small, large = small // classes, small % classes, large % classes
        settled = np.zeros((batch, components, components), dtype=np.int64)
        np.add.at(settled, (shuffle, sets.owners[large], sets.owners[small]), sets.sizes[small])
        yield settled.max(axis=2)


def domination_by_chance(table: Table) -> Floats:
    """The mean of each cell of the domination matrix over all possible shuffles, worked out exactly."""
    return _students_per_cell(table, _chances_of_inclusion(table)) / max(len(table), 1)


def _within_reach_of_chance(table: Table) -> float:
    """The most students that a shuffle could settle, leaving aside classes too large ever to be included."""
    possible = (_chances_of_inclusion(table) > _NEVER).astype(np.float64)
    return float(_students_per_cell(table, possible)[table.sets.varies].max(initial=0))


def _students_per_cell(table: Table, share_of_class: Floats) -> Floats:
    sets = table.sets
    students: Floats = (share_of_class * sets.sizes) @ np.eye(sets.components)[sets.owners]
    np.fill_diagonal(students, 0)
    return students


def _chances_of_inclusion(table: Table) -> Floats:
    """At [i, X], the chance that after a shuffle class X lies inside one class of component i."""
    sets, absent = table.sets, table.absent
    is_absence = (sets.codes == NO_SCORE) & (absent.sum(axis=0) > 0)[sets.owners]
    scored = (~absent).sum(axis=0)
    scored_in_both = ((~absent).T.astype(np.float64) @ ~absent).astype(np.int64)
    chances = np.zeros((sets.components, len(sets.sizes)))
    for i in range(sets.components):
        outer_sizes = sets.sizes[(sets.owners == i) & ~is_absence]
        # Given that all of X has a score in i, the chance that it gets one category.
        alike = _all_drawn_from(outer_sizes[:, None], scored[i], sets.sizes).sum(axis=0)
        # X is drawn from the students scored in its component; the class of absences is all of the others.
        pool = np.where(is_absence, len(table) - scored[sets.owners], scored[sets.owners])
        shared = scored_in_both[i, sets.owners]
        pool_scored_in_i = np.where(is_absence, scored[i] - shared, shared)
        chances[i] = _all_drawn_from(pool_scored_in_i, pool, sets.sizes) * alike
        chances[i] += _all_drawn_from(pool - pool_scored_in_i, pool, sets.sizes)
    return chances


def _all_drawn_from(part: Ints, whole: Ints, drawn: Ints) -> Floats:
    """C(part, drawn) / C(whole, drawn): the chance that everyone drawn from `whole` belongs to `part`."""
    log_part = gammaln(part + 1) - gammaln(np.maximum(part - drawn, 0) + 1)
    log_whole = gammaln(whole + 1) - gammaln(np.maximum(whole - drawn, 0) + 1)
    return np.where(drawn <= part, np.exp(log_part - log_whole), 0.0)
