"""Groups of students, in words."""

import numpy as np

from dashboard.presentation.kit.phrases import counted
from dashboard.presentation.kit.rounding import Style, as_count, as_share, rounded
from data.language.text import shorten
from engine.domination.analysis import Analysis, SplitReason
from engine.groups.clustering import Condition, Rule, simplified
from engine.model.binning import NO_SCORE
from engine.numeric.arrays import Floats

TINY_GROUP = 2
_NOTICEABLE_POINTS = 3
_REASONS = {
    SplitReason.CLEAR_PICK: "it dominates, with clear evidence",
    SplitReason.BEST_SEPARATOR: "it separates the students best",
    SplitReason.WEAK_PICK: "it is the MDDS pick, though the evidence is weak",
    SplitReason.FIRST_THAT_VARIES: "it is the first component that varies, and nothing stands out",
    SplitReason.CHOSEN: "you chose it",
}


def split_on(analysis: Analysis, component: int | None, groups: int) -> str:
    if component is None:
        return "The students make one cluster, since they share every category. Try other cuts."
    reason = _REASONS[analysis.reason_to_split_on(component)]
    clusters = counted(groups, "cluster")
    return f"The students fall into {clusters} by {analysis.name(component)}, because {reason}."


def split_by_rules(analysis: Analysis, asked: int, groups: int) -> str:
    if groups < asked:
        return (
            f"There can be only {counted(groups, 'group')}, not {asked}: within each, the students share "
            "every category."
        )
    if groups == 1 or analysis.split_on is None:
        return "The students make one group, as you asked."
    reason = _REASONS[analysis.reason_to_split_on(analysis.split_on)]
    return (
        f"The students fall into {groups} groups, split first on {analysis.name(analysis.split_on)}, "
        f"because {reason}."
    )


def split_by_method(method: str, asked: int, groups: int) -> str:
    fewer = f", not {asked}, since the students differ too little" if groups < asked else ""
    return f"{method} finds {counted(groups, 'cluster')}{fewer}. It looks at all the components at once."


def rule(analysis: Analysis, conditions: Rule) -> str:
    return ", and ".join(condition(analysis, each) for each in simplified(conditions)) or "Everyone"


def condition(analysis: Analysis, met: Condition) -> str:
    name, labels = analysis.table.names[met.component], analysis.table.labels[met.component]
    if len(met.codes) == 1:
        return f"{name} {labels[met.codes[0]]}"
    cuts, scored = analysis.settings.binning_of(name).cuts, [code for code in met.codes if code != NO_SCORE]
    low = f"{cuts[scored[0] - 2]:g}" if scored[0] > 1 else ""
    high = f"{cuts[scored[-1] - 1]:g}" if scored[-1] <= len(cuts) else ""
    return score_range(
        name, low, high, absent=NO_SCORE in met.codes and analysis.table.counts(met.component)[0] > 0
    )


def score_range(name: str, low: str, high: str, *, absent: bool) -> str:
    if low:
        return f"{name} {low} to under {high}" if high else f"{name} {low} or more"
    return f"{name} under {high}{' or no score' if absent else ''}" if high else f"{name} has a score"


def describe(names: tuple[str, ...], gaps: Floats, size: int, absent_share: float) -> str:
    """What a cluster is like, from its `gaps`: its mean scores less the cohort's."""
    if np.isnan(gaps).all():
        return "No scores."
    level, high, low = float(np.nanmean(gaps)), int(np.nanargmax(gaps)), int(np.nanargmin(gaps))
    found = ["Close to the cohort's average."]
    if abs(level) >= _NOTICEABLE_POINTS:
        found = [f"{as_count(abs(level))} points {'above' if level > 0 else 'below'} the cohort on average."]
    if gaps[high] - gaps[low] >= 2 * _NOTICEABLE_POINTS:
        best, worst = (f"{names[each]} ({int(rounded(gaps[each], Style.COUNT)):+})" for each in (high, low))
        found.append(f"Beside the cohort, best in {best} and worst in {worst}.")
    if absent_share >= 0.2:
        found.append(f"{as_share(absent_share)} of their scores are absent.")
    if size <= TINY_GROUP:
        found.insert(0, f"Only {counted(size, 'student')}: too few to be a pattern.")
    return " ".join(found)


def to_act_on(failing: int, absent: int, surprising: int, near: int) -> str:
    return (
        f"To check: {counted(failing, 'student')} who failed and {absent:,} with absent or excused "
        f"scores; {counted(surprising, 'score')} out of character and {near:,} just under a cut."
    )


def map_axis(analysis: Analysis, contrasted: tuple[int, int] | None) -> str:
    if contrasted is None:
        return "No other difference"
    up, down = (shorten(analysis.table.names[each], 16) for each in contrasted)
    return f"Better in {down} ← → better in {up}"
