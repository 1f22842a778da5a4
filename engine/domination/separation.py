"""The second opinion: how well a component's categories sort the students on everything else.

Unlike domination it survives exceptions, so it still works in large cohorts.
"""

import math

import numpy as np
from scipy.special import fdtrc

from engine.domination.evidence import SIGNIFICANCE, STUDENTS_FOR_EVIDENCE
from engine.domination.ranking import Ranking
from engine.domination.table import Table
from engine.numeric.arrays import Floats, Ints

FEWEST_COMPONENTS = 3
CLOSE_BEHIND = 0.02


def separation(table: Table) -> Ranking:
    """The pick is the best separator, and `tied_with` those close behind. Undefined values are NaN."""
    components = len(table.names)
    if table.scores is None:
        return Ranking((np.nan,) * components, (), None)

    explained, p, counted = _explained(*table.scores.rest_ranks, table.codes)
    values, credible = explained.tolist(), (2 * counted >= len(table)) & (p * components <= SIGNIFICANCE)
    defined = [component for component in range(components) if not math.isnan(values[component])]
    order = tuple(sorted(defined, key=lambda component: -round(values[component], 12)))
    contenders = [component for component in order if credible[component]]
    if not contenders or len(table) < STUDENTS_FOR_EVIDENCE or components < FEWEST_COMPONENTS:
        return Ranking(tuple(values), order, None)
    best, *others = contenders
    close = tuple(other for other in others if values[best] - values[other] <= CLOSE_BEHIND)
    return Ranking(tuple(values), order, best, close)


def _explained(counted: Floats, centred: Floats, codes: Ints) -> tuple[Floats, Floats, Floats]:
    """Per component: the adjusted share of variance between categories, the F-test's p, and the students."""
    components, width = codes.shape[1], int(codes.max(initial=0)) + 1
    classes = (codes + width * np.arange(components)).ravel()
    sizes, sums = (
        np.bincount(classes, each.ravel(), components * width).reshape(components, width)
        for each in (counted, centred)
    )
    students = sizes.sum(axis=1)
    categories, total = (sizes > 0).sum(axis=1), np.einsum("ij,ij->j", centred, centred)
    between = (sums**2 / np.maximum(sizes, 1)).sum(axis=1)
    defined = (categories > 1) & (students > categories) & (total > 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        within = np.where(defined, np.maximum(total - between, 0) / (students - categories), np.nan)
        f = between / (categories - 1) / within
        return 1 - within * (students - 1) / total, fdtrc(categories - 1, students - categories, f), students
