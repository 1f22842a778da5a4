"""The MDDS answer, for one cohort and for many."""

from collections.abc import Sequence

from dashboard.presentation.domination.headlines import evidence_in_brief
from dashboard.presentation.kit.listing import Column, Listing, square
from dashboard.presentation.kit.rounding import Style
from engine.domination.analysis import Analysis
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
        Column("Settled by", settled_by),
        Column("Separation", (analysis.separation.values[each] for each in order), Style.FIGURE),
    )


def matrix(analysis: Analysis) -> Listing:
    return square("Settled by →", analysis.table.names, analysis.domination, Style.DEGREE)


def overview(summaries: Sequence[Summary]) -> Listing:
    return Listing(
        Column("Course", (each.course for each in summaries)),
        Column("Year", (each.year for each in summaries)),
        Column("Students", (each.students for each in summaries), Style.COUNT),
        Column("Pick", (f"{each.pick} (tied)" if each.tied else each.pick for each in summaries)),
        Column("Degree", (each.degree for each in summaries), Style.DEGREE),
        Column("Evidence", map(evidence_in_brief, summaries)),
        Column("Best separator", (each.best_separator for each in summaries)),
    )
