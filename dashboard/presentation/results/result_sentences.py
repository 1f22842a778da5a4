"""How the cohort did, and what is worth a look."""

import numpy as np

from dashboard.presentation.kit.phrases import counted, joined
from dashboard.presentation.kit.rounding import as_figure, as_share
from engine.findings.summary import Summary
from engine.results.statistics import Statistics
from engine.results.totals import Totals

ACHIEVED_WEIGHT = (
    "Achieved weight is a component's share of the differences between students' totals. "
    "One on which everyone scores alike achieves little, whatever weight it was given."
)


def outcome(total: Statistics, totals: Totals, pass_mark: float) -> str:
    shares = [
        f"{count:,} {verb} ({as_share(count / total.students)})"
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
    share = f" ({as_share(totals.weight_left_out)} of the weight)" if totals.weight_left_out else ""
    return f"It leaves out {joined(totals.left_out)}{share}, and scales the rest up to 100%."


def weighs_most(totals: Totals) -> str:
    if (heaviest := totals.heaviest) is None:
        return "Too few students have a complete total, or the totals do not vary."
    whose = "it has" if totals.weights_stated else "taken as equal, it has"
    return (
        f"It makes {as_share(totals.achieved[heaviest])} of the differences between totals; "
        f"{whose} {as_share(totals.intended[heaviest])} of the "
        f"weight{' counted so far' if totals.left_out else ''}."
    )


def relationship(first: str, second: str, r: float) -> str:
    if np.isnan(r):
        return f"Too few students have varying scores in both {first} and {second} to relate them."
    if abs(r) < 0.2:
        return f"{first} and {second} are hardly related (r = {as_figure(r)})."
    how = "loosely" if abs(r) < 0.4 else "moderately" if abs(r) < 0.7 else "closely"
    way = ", in opposite directions" if r < 0 else ""
    return f"{first} and {second} are {how} related{way} (r = {as_figure(r)})."


def over_the_years(summaries: list[Summary]) -> str:
    if len(summaries) < 2:
        return "Only one year of this course is loaded. Add another to compare them."
    picks = {each.pick for each in summaries}
    if len(picks) == 1:
        (pick,) = picks
        return f"In all {len(summaries)} years, {f'the pick is {pick}' if pick else 'there is no pick'}."
    each_year = [f"{each.pick or 'none'} in {each.year or 'the undated year'}" for each in summaries]
    return f"The pick changes from year to year: {joined(each_year)}."
