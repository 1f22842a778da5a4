"""How the cohort did, and what is worth a look."""

import numpy as np

from dashboard.presentation.kit.phrases import counted, joined
from data.language.text import shorten
from engine.domination.analysis import Analysis
from engine.findings.observation import Kind, Observation
from engine.findings.summary import Summary
from engine.results.statistics import Statistics
from engine.results.totals import Totals

NOTHING_STANDS_OUT = "Nothing stands out: no crowded category, odd component, large shift or run of absences."
ACHIEVED_WEIGHT = (
    "Achieved weight is a component's share of the differences between students' totals. "
    "One on which everyone scores alike achieves little, whatever weight it was given."
)


def outcome(total: Statistics, totals: Totals, pass_mark: float) -> str:
    shares = [
        f"{count:,} {verb} ({count / total.students:.0%})"
        for count, verb in (
            (total.passed, "passed"),
            (total.failed, "failed"),
            (total.incomplete, "incomplete"),
        )
    ]
    opening = "On the work counted so far, of" if totals.left_out else "Of"
    students = counted(total.students, "student")
    return f"{opening} {students}: {joined(shares)}. {total_is_unofficial(totals, pass_mark)}"


def total_is_unofficial(totals: Totals, pass_mark: float) -> str:
    weights = "the stated weights" if totals.weights_stated else "equal weights, since none are stated"
    made = f"This total is unofficial: it uses {weights}, and a pass mark of {pass_mark:g}."
    return f"{made} {_left_out_of_total(totals)}".strip()


def _left_out_of_total(totals: Totals) -> str:
    if not totals.left_out:
        return ""
    share = f" ({totals.weight_left_out:.0%} of the weight)" if totals.weight_left_out else ""
    return f"It leaves out {joined(totals.left_out)}{share}, and scales the rest up to 100%."


def weighs_most(totals: Totals) -> str:
    if (heaviest := totals.heaviest) is None:
        return "Too few students have a complete total, or the totals do not vary."
    whose = "it has" if totals.weights_stated else "taken as equal, it has"
    return (
        f"It makes {totals.achieved[heaviest]:.0%} of the differences between totals; "
        f"{whose} {totals.intended[heaviest]:.0%} of the weight{' counted so far' * bool(totals.left_out)}."
    )


def relationship(first: str, second: str, r: float) -> str:
    if np.isnan(r):
        return f"Too few students have varying scores in both {first} and {second} to relate them."
    if abs(r) < 0.2:
        return f"{first} and {second} are hardly related (r = {r:.2f})."
    how = "loosely" if abs(r) < 0.4 else "moderately" if abs(r) < 0.7 else "closely"
    return f"{first} and {second} are {how} related{', in opposite directions' * (r < 0)} (r = {r:.2f})."


def over_the_years(summaries: list[Summary]) -> str:
    if len(summaries) < 2:
        return "Only one year of this course is loaded. Add another to compare them."
    picks = {each.pick for each in summaries}
    if len(picks) == 1:
        (pick,) = picks
        return f"In all {len(summaries)} years, {f'the pick is {pick}' if pick else 'there is no pick'}."
    each_year = [f"{each.pick or 'none'} in {each.year or 'the undated year'}" for each in summaries]
    return f"The pick changes from year to year: {joined(each_year)}."


def finding(seen: Observation) -> str:
    name, observed, reference = seen.component, seen.observed, seen.reference
    match seen.kind:
        case Kind.CROWDED:
            share = f"{observed:,.0f} of {reference:,.0f} students"
            return f"{share} have {seen.detail} in {name}, so it hardly tells them apart."
        case Kind.ABSENCES:
            return f"{observed:,.0f} of {reference:,.0f} students have no score in {name}."
        case Kind.UNRELATED:
            figures = f"r = {observed:.2f}, against their {reference:.2f}"
            return f"{name} does not follow the other components ({figures})."
        case Kind.WEIGHT:
            return f"{name} has {reference:.0%} of the total's weight, but achieves {observed:.0%}."
    direction = "rose" if observed > reference else "fell"
    return f"The mean of {name} {direction} to {observed:.0f}, from {reference:.0f} in {seen.detail}."


def map_axis(analysis: Analysis, contrasted: tuple[int, int] | None) -> str:
    if contrasted is None:
        return "No other difference"
    up, down = (shorten(analysis.table.names[each], 16) for each in contrasted)
    return f"Better in {down} ← → better in {up}"
