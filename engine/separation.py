"""The second opinion: how well a component's categories sort the students on everything else.

Unlike domination it survives exceptions, so it still works in large cohorts.
"""

import numpy as np
from scipy.special import fdtrc

from engine.arrays import Floats, Ints
from engine.evidence import FEWEST_STUDENTS, SIGNIFICANCE
from engine.ranking import Ranking
from engine.table import Table

FEWEST_COMPONENTS = 3
CLOSE_BEHIND = 0.02


def separation(table: Table) -> Ranking:
    """The pick is the best separator, and `tied_with` those close behind. Undefined values are NaN."""
    components = len(table.names)
    if table.scores is None:
        return Ranking((np.nan,) * components, (), None)

    values, credible = [], set()
    for component in range(components):
        ranks = table.scores.rest_ranks[:, component]
        counted = ~np.isnan(ranks)
        value, p = _explained(ranks[counted], table.codes[counted, component])
        values.append(value)
        if 2 * counted.sum() >= len(table) and p * components <= SIGNIFICANCE:
            credible.add(component)

    defined = [component for component in range(components) if not np.isnan(values[component])]
    order = tuple(sorted(defined, key=lambda component: -round(values[component], 12)))
    contenders = [component for component in order if component in credible]
    if not contenders or len(table) < FEWEST_STUDENTS or components < FEWEST_COMPONENTS:
        return Ranking(tuple(values), order, None)
    best, *others = contenders
    close = tuple(other for other in others if values[best] - values[other] <= CLOSE_BEHIND)
    return Ranking(tuple(values), order, best, close)


def _explained(ranks: Floats, codes: Ints) -> tuple[float, float]:
    """The adjusted share of variance that lies between categories, and the F-test's p."""
    sizes = np.bincount(codes)
    students, categories = len(ranks), int(np.count_nonzero(sizes))
    centred = ranks - (students + 1) / 2
    total = float(centred @ centred)
    if categories < 2 or students <= categories or total == 0:
        return np.nan, np.nan
    between = float((np.bincount(codes, weights=centred)[sizes > 0] ** 2 / sizes[sizes > 0]).sum())
    within = max(total - between, 0.0) / (students - categories)
    f = between / (categories - 1) / within if within else np.inf
    return 1 - within / (total / (students - 1)), float(fdtrc(categories - 1, students - categories, f))
