"""The MDDS answer, for one cohort and for many."""

from collections.abc import Sequence

from dashboard.presentation.domination.headlines import (
    evidence_in_brief,
    lead_in_brief,
    pick_in_brief,
    what_dominates,
)
from dashboard.presentation.kit.listing import Column, Listing, square
from dashboard.presentation.kit.phrases import NO_YEAR, joined, sentences
from dashboard.presentation.kit.rounding import Style
from engine.domination.analysis import Analysis
from engine.domination.lead import Lead
from engine.domination.mdds import partner
from engine.findings.summary import Summary


def ranking(analysis: Analysis) -> Listing:
    order, table = [*analysis.mdds.order, *analysis.set_aside], analysis.table
    partners = [partner(table, each) for each in order]
    settled_by = [
        table.names[j] if analysis.domination[i, j] else None for i, j in zip(order, partners, strict=True)
    ]
    return Listing(
        Column(
            "Component",
            (
                f"{table.names[each]} (set aside)" if each in analysis.set_aside else table.names[each]
                for each in order
            ),
        ),
        Column("Degree", (analysis.mdds.values[each] for each in order), Style.DEGREE),
        Column("By chance", analysis.degrees_by_chance[order], Style.DEGREE),
        Column("Told by", settled_by),
        Column("Separation", (analysis.separation.r[each] for each in order), Style.FIGURE),
    )


def matrix(analysis: Analysis) -> Listing:
    return square("Told by →", analysis.table.names, analysis.domination, Style.DEGREE)


def courses_in_brief(summaries: Sequence[Summary], leads: Sequence[Lead | None]) -> Listing:
    """`leads` are those of each one's course over the years."""
    answers = (what_dominates(*each) for each in zip(summaries, leads, strict=True))
    return Listing(
        Column("Course", (each.course for each in summaries)),
        Column("Year", (each.year for each in summaries))
        if len({each.year for each in summaries}) > 1
        else None,
        Column("Students", (each.outcomes.students for each in summaries), Style.COUNT),
        Column("Passed", (each.outcomes.pass_rate for each in summaries), Style.SHARE),
        Column("What dominates", ("; ".join(sentences(*line) for line in lines) for lines in answers)),
    )


def overview(summaries: Sequence[Summary], leads: Sequence[Lead | None]) -> Listing:
    return Listing(
        *courses_in_brief(summaries, leads).columns,
        Column("MDDS", map(pick_in_brief, summaries)),
        Column("Evidence", (evidence_in_brief(each.evidence) for each in summaries)),
    )


def answers_by_year(summaries: Sequence[Summary]) -> Listing:
    return Listing(
        Column("Year", (each.year or NO_YEAR for each in summaries)),
        Column(
            "Weighs most", (joined([top.name for top in each.heaviest], most=3) or None for each in summaries)
        ),
        Column("Sorts the students best", (lead_in_brief(each.lead) for each in summaries)),
        Column("MDDS", map(pick_in_brief, summaries)),
        Column("Evidence", (evidence_in_brief(each.evidence) for each in summaries)),
    )
