"""What changes when the settings do."""

from dataclasses import dataclass

import numpy as np

from engine.domination.analysis import Analysis, TableAnalysis, categorise
from engine.model.binning import NO_SCORE, Binning
from engine.model.errors import InputError
from engine.numeric.arrays import Flags, Ints

SHIFTS = tuple(range(-5, 6))
LEFT_OUT = -1


@dataclass(frozen=True)
class Answer:
    pick: str | None
    best_separator: str | None


@dataclass(frozen=True)
class MovedCut:
    """The answer at each of `SHIFTS`; None where the cut would meet a neighbour or leave the scale.

    `component` is None for a cut of the shared binning.
    """

    component: str | None
    cut: float
    answers: tuple[Answer | None, ...]


@dataclass(frozen=True, eq=False)
class Moves:
    """Category codes of every student and component of the cohort, `LEFT_OUT` for those not taking part."""

    before: Ints
    after: Ints
    changed_category: Flags
    changed_cluster: Flags


def answer_of(analysis: TableAnalysis) -> Answer:
    return Answer(analysis.name(analysis.mdds.pick), analysis.name(analysis.separation.pick))


def robustness(analysis: Analysis) -> tuple[MovedCut, ...]:
    """Move each cut in turn, holding the others still."""
    settings, names = analysis.settings, analysis.table.names
    overridden = [name for name, _ in settings.overrides if name in names]
    scopes: list[str | None] = [*([None] if len(overridden) < len(names) else []), *overridden]
    return tuple(
        MovedCut(scope, cut, tuple(_answer_with(analysis, scope, cut, shift) for shift in SHIFTS))
        for scope in scopes
        for cut in settings.binning_of(scope).cuts
    )


def _answer_with(analysis: Analysis, scope: str | None, cut: float, shift: int) -> Answer | None:
    if not shift:
        return answer_of(analysis)
    cuts = analysis.settings.binning_of(scope).cuts
    try:
        moved = Binning(tuple(round(each + shift, 6) if each == cut else each for each in cuts))
    except InputError:
        return None
    settings = analysis.settings.with_binning(moved, component=scope)
    return answer_of(TableAnalysis(categorise(analysis.table.names, analysis.scores, settings)))


def who_moves(baseline: Analysis, scenario: Analysis) -> Moves:
    """Who changes category or cluster between two analyses of one cohort."""
    before, after = _cohort_codes(baseline), _cohort_codes(scenario)
    changed = np.zeros(before.shape, dtype=bool)
    for column in np.intersect1d(baseline.participation.columns, scenario.participation.columns):
        name = baseline.cohort.components[column].name
        old, new = baseline.settings.binning_of(name), scenario.settings.binning_of(name)
        changed[:, column] = _changed(before[:, column], after[:, column], len(old.cuts) == len(new.cuts))

    old_cluster, new_cluster = cluster_codes(baseline), cluster_codes(scenario)
    old_split, new_split = baseline.name(baseline.split_on), scenario.name(scenario.split_on)
    if old_split is not None and old_split == new_split:
        return Moves(before, after, changed, changed[:, baseline.cohort.component_names.index(old_split)])
    return Moves(before, after, changed, _changed(old_cluster, new_cluster, like_for_like=False))


def cluster_codes(analysis: Analysis) -> Ints:
    """For every student of the cohort, their category in the component that the clusters open on."""
    codes = np.full(len(analysis.cohort.students), LEFT_OUT)
    split_on = analysis.split_on
    codes[analysis.participation.rows] = NO_SCORE if split_on is None else analysis.table.codes[:, split_on]
    return codes


def _cohort_codes(analysis: Analysis) -> Ints:
    codes = np.full(analysis.cohort.scores.shape, LEFT_OUT)
    codes[np.ix_(analysis.participation.rows, analysis.participation.columns)] = analysis.table.codes
    return codes


def _changed(before: Ints, after: Ints, like_for_like: bool) -> Flags:
    """Where the categories do not correspond one to one, those move who part from most of their old group."""
    if like_for_like:
        return np.asarray(before != after)
    moved = np.asarray((before == LEFT_OUT) != (after == LEFT_OUT))
    for code in np.unique(before[before != LEFT_OUT]):
        group = (before == code) & (after != LEFT_OUT)
        if group.any():
            moved[group] = after[group] != np.bincount(after[group]).argmax()
    return moved
