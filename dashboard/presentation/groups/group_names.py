"""Names for groups that a tutor would use, such as "Strong coursework, weak exam"."""

from collections.abc import Sequence

import numpy as np

from dashboard.presentation.kit.phrases import short_names
from dashboard.presentation.kit.rounding import as_count
from data.language.text import words
from engine.domination.analysis import Analysis
from engine.groups.clustering import Clustering
from engine.numeric.arrays import Floats, known_mean, ratio

_EXAM_WORDS = {
    "exam",
    "exams",
    "examination",
    "examen",
    "final",
    "midterm",
    "test",
    "klausur",
    "ujian",
    "uts",
    "uas",
    "mt",
    "fe",
}
_NOT_AN_EXAM = {"project", "essay", "report", "presentation", "portfolio", "paper"}
_LEVELS = ((-1.0, "very weak"), (-0.35, "weak"), (0.35, "middling"), (1.0, "strong"), (np.inf, "very strong"))
_APART = 0.5  # In standard deviations of the class's scores, as are the levels.
_MOSTLY, _SOME = 0.5, 0.25


def name_groups(analysis: Analysis, clustering: Clustering) -> tuple[str, ...]:
    """A distinct name for each group, from how it compares with the class."""
    scores, components = analysis.scores, analysis.table.names
    if len(clustering) < 2:
        return ("Everyone",) * len(clustering)
    profiles = clustering.profiles(scores)
    spreads = np.sqrt(known_mean(scores.centred**2, axis=0))
    standings = ratio(profiles - known_mean(scores.values, axis=0), np.where(spreads > 1e-9, spreads, 0))
    names = [
        _name(components, standing, 1 - float(scores.known[clustering.members(each)].mean()))
        for each, standing in enumerate(standings)
    ]
    means = known_mean(profiles, axis=1)
    names = [
        f"{name} (mean {as_count(mean)}%)" if names.count(name) > 1 else name
        for name, mean in zip(names, means, strict=True)
    ]
    return tuple(
        f"{name} {names[: n + 1].count(name)}" if names.count(name) > 1 else name
        for n, name in enumerate(names)
    )


def _name(components: Sequence[str], standings: Floats, absent_share: float) -> str:
    if absent_share >= _MOSTLY:
        return "Much work missing"
    name = _by_scores(components, standings) if not np.isnan(standings).all() else "middling overall"
    name = f"{name}, with work missing" if absent_share >= _SOME else name
    return name[0].upper() + name[1:]


def _by_scores(components: Sequence[str], standings: Floats) -> str:
    known = ~np.isnan(standings)
    is_exam = np.array(
        [bool(_EXAM_WORDS & set(words(name))) and not _NOT_AN_EXAM & set(words(name)) for name in components]
    )
    if (known & is_exam).any() and (known & ~is_exam).any():
        coursework, exam = standings[known & ~is_exam].mean(), standings[known & is_exam].mean()
        if abs(coursework - exam) >= _APART and _level(coursework) != _level(exam):
            return (
                f"{_level(coursework)} coursework, {_level(exam)} {'exams' if is_exam.sum() > 1 else 'exam'}"
            )
    best, worst = int(np.nanargmax(standings)), int(np.nanargmin(standings))
    if standings[best] >= _LEVELS[2][0] and standings[worst] < _LEVELS[1][0]:
        short = short_names(components, 18)
        return f"strong in {short[best]}, weak in {short[worst]}"
    return f"{_level(float(np.nanmean(standings)))} overall"


def _level(standing: float) -> str:
    return next(word for below, word in _LEVELS if standing < below)
