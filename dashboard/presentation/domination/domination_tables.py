"""The MDDS answer, for one cohort and for many."""

from collections.abc import Sequence

from dashboard.presentation.domination.headlines import evidence_in_brief
from dashboard.presentation.kit.listing import COUNT, FIGURE, Column, Listing, square
from dashboard.presentation.kit.phrases import counted, degree
from dashboard.presentation.what_if.scenario_sentences import cuts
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
            "Component", (table.names[each] + " (set aside)" * (each in analysis.set_aside) for each in order)
        ),
        Column("Degree", (analysis.mdds.values[each] for each in order), FIGURE),
        Column("By chance", analysis.degrees_by_chance[order], FIGURE),
        Column("Settled by", settled_by),
        Column("Separation", (analysis.separation.values[each] for each in order), FIGURE),
    )


def matrix(analysis: Analysis) -> Listing:
    return square("Settled by →", analysis.table.names, analysis.domination)


def overview(summaries: Sequence[Summary]) -> Listing:
    return Listing(
        Column("Course", (each.course for each in summaries)),
        Column("Year", (each.year for each in summaries)),
        Column("Students", (each.students for each in summaries), COUNT),
        Column("Pick", (each.pick and each.pick + " (tied)" * each.tied for each in summaries)),
        Column("Degree", (each.degree for each in summaries), FIGURE),
        Column("Evidence", map(evidence_in_brief, summaries)),
        Column("Best separator", (each.best_separator for each in summaries)),
    )


def changed_answers(pairs: Sequence[tuple[Summary, Summary]]) -> Listing:
    def change(old: str | None, new: str | None) -> str:
        return (old or "none") if old == new else f"{old or 'none'} → {new or 'none'}"

    return Listing(
        Column("Course", (old.course for old, _ in pairs)),
        Column("Year", (old.year for old, _ in pairs)),
        Column("Pick", (change(old.pick, new.pick) for old, new in pairs)),
        Column("Evidence", (change(str(old.strength), str(new.strength)) for old, new in pairs)),
        Column("Best separator", (change(old.best_separator, new.best_separator) for old, new in pairs)),
    )


def side_by_side(baseline: Analysis, scenario: Analysis) -> Listing:
    def figures(analysis: Analysis) -> list[str]:
        settings, pick, evidence = analysis.settings, analysis.mdds.pick, analysis.evidence
        own = [f"{name}: {cuts(binning)}" for name, binning in settings.overrides]
        return [
            "; ".join([cuts(settings.binning), *own]),
            "None" if pick is None else f"{analysis.name(pick)}, degree {degree(analysis.mdds.values[pick])}",
            evidence_in_brief(evidence),
            analysis.name(analysis.separation.pick) or "None",
            f"{counted(len(analysis.table), 'student')}, {counted(len(analysis.table.names), 'component')}",
        ]

    return Listing(
        Column("", ["Cuts", "Pick", "Evidence", "Best separator", "Taking part"]),
        Column("Baseline", figures(baseline)),
        Column("Scenario", figures(scenario)),
    )
