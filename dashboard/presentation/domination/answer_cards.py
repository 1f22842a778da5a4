"""The four answers at the top of the Course page."""

from collections.abc import Sequence
from typing import NamedTuple

from dashboard.presentation.domination.headlines import WEAKNESSES, lead_in_brief, why_no_result
from dashboard.presentation.kit.phrases import counted, joined
from dashboard.presentation.kit.rounding import as_average, as_degree, as_share
from engine.domination.analysis import Analysis
from engine.domination.evidence import Weakness
from engine.domination.lead import Lead, Verdict, lead_that_holds
from engine.findings.summary import Summary
from engine.results.achieved_weight import Heavy
from engine.results.mark_sheet import Source
from engine.results.statistics import Tally


class Card(NamedTuple):
    """An answer that `holds` is stressed; one that only says "nothing" or "not known" is not."""

    question: str
    answer: str
    meaning: str
    holds: bool = True


def cards(
    analysis: Analysis, summary: Summary, year_before: Summary | None, over_the_years: Lead | None
) -> list[Card]:
    if summary.outcomes.is_under_way:
        others = (
            []
            if why_no_result(analysis)
            else [_total(summary.heaviest), _separator(analysis.lead, over_the_years), _mdds(summary)]
        )
        return [*_so_far(summary.outcomes), *(card for card in others if card.holds)]
    how_they_did = _how_they_did(summary.outcomes, year_before)
    if why_no_result(analysis):
        return [how_they_did]
    return [how_they_did, _total(summary.heaviest), _separator(analysis.lead, over_the_years), _mdds(summary)]


def _so_far(tally: Tally) -> list[Card]:
    students = counted(tally.students, "student")
    mean = Card(
        "The mark so far",
        f"Mean {as_average(tally.mean or 0)}%",
        f"Of {students}, on the work that is marked.",
    )
    if (count := tally.on_course_to_fail) is None:
        return [mean]
    return [
        mean,
        Card("On course to fail", f"{count:,} of {tally.students:,}", "If they go on as they have so far."),
    ]


def _how_they_did(found: Tally, year_before: Summary | None) -> Card:
    question, before = "How the class did", year_before.outcomes.pass_rate if year_before else None
    if found.pass_rate is None and found.mean is not None:
        return Card(
            question,
            f"Mean {as_average(found.mean)}%",
            f"Of the {'components' if found.source is Source.MEAN else 'totals'}, "
            f"for {counted(found.students, 'student')}. There are no results yet.",
        )
    if found.pass_rate is None:
        return Card(question, "No results yet", f"All {found.students:,} are incomplete.", holds=False)
    incomplete = f" and {found.incomplete:,} incomplete" if found.incomplete else ""
    earlier = (
        f" In {year_before.year}, {as_share(before)} passed." if year_before and before is not None else ""
    )
    counts = f"{found.passed:,} of {found.students:,}, with {found.failed:,} failed{incomplete}."
    return Card(
        question,
        f"{as_share(found.pass_rate)} passed",
        counts + earlier,
    )


def _total(heaviest: Sequence[Heavy]) -> Card:
    question = "Weighs most in the total"
    if not heaviest:
        return Card(
            question, "Not known", "That takes rules or weights, and totals that differ.", holds=False
        )
    if len(heaviest) > 1:
        return Card(
            question,
            "No one part",
            f"{joined([each.name for each in heaviest], most=4)} weigh about equally.",
            holds=False,
        )
    (top,) = heaviest
    return Card(question, top.name, f"It makes {as_share(top.achieved)} of the differences between totals.")


def _separator(this_year: Lead, over_the_years: Lead | None) -> Card:
    lead = lead_that_holds(this_year, over_the_years)
    meanings = {
        Verdict.ALONE: "Clearly ahead of every other component",
        Verdict.SHARED: "Ahead of the rest, and level with each other",
        Verdict.LEVEL: "The gaps between them could be chance",
        Verdict.UNRELATED: "No component follows the others",
        Verdict.TOO_FEW: "It takes three components, and enough students",
    }
    when = f", with {len(lead.years)} years taken together" if len(lead.years) > 1 else ""
    return Card(
        "Sorts the students best", lead_in_brief(lead), f"{meanings[lead.verdict]}{when}.", bool(lead.leaders)
    )


def _mdds(summary: Summary) -> Card:
    question, evidence = "Dominates strictly (MDDS)", summary.evidence
    if summary.pick is None:
        return Card(question, "Nothing", "MDDS makes no pick.", holds=False)
    degree = as_degree(summary.degree or 0)
    if evidence.weakness is None:
        return Card(
            question,
            summary.pick,
            f"Clear: it holds for {evidence.students_behind:,} of {summary.students:,} (degree {degree}).",
        )
    why = WEAKNESSES[evidence.weakness]
    if evidence.weakness is Weakness.SMALL_DEGREE:
        why = f"it holds for only {evidence.students_behind:,} of {summary.students:,}"
    return Card(
        question, "Nothing", f"{summary.pick} ranks first, but weakly: {why} (degree {degree}).", holds=False
    )
