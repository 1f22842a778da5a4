"""The report for wider circulation. It is built from a short list of what is safe, not by striking out.

Degrees, clusters, groups, extremes and findings are left out: each gives away a count or a score.
"""

import numpy as np

from dashboard.presentation.domination import explanation, headlines
from dashboard.presentation.kit.listing import Column, Listing, square
from dashboard.presentation.kit.rounding import Style, rounded
from dashboard.presentation.results import result_tables
from dashboard.presentation.results.result_sentences import ACHIEVED_WEIGHT, where_results_come_from
from dashboard.reports.model import Look, Part, Section, Sheet
from engine.domination.analysis import Analysis
from engine.findings.summary import Summary
from engine.model.binning import NO_SCORE
from engine.results.achieved_weight import achieved_weights
from engine.results.disclosure import SMALLEST_SHOWN, must_hide
from engine.results.mark_sheet import Source, mark_sheet
from engine.results.statistics import Outcomes, Statistics, correlations, outcomes_of, summarise

HIDDEN = "hidden"
NOTICE = (
    f"Share-safe: it lists no student, and hides counts from 1 to {SMALLEST_SHOWN - 1} and any figure from "
    "which one could be worked out."
)


def overview(summaries: list[Summary]) -> Section:
    shown = [each for each in summaries if each.students >= SMALLEST_SHOWN]
    listing = Listing(
        Column("Course", (each.course for each in shown)),
        Column("Year", (each.year for each in shown)),
        Column("MDDS pick", (each.pick for each in shown)),
        Column("Evidence", (headlines.evidence_in_brief(each.evidence) for each in shown)),
        Column("Sorts the students best", (headlines.lead_in_brief(each.lead) for each in shown)),
    )
    return Section(
        "Overview",
        headlines.across_cohorts(summaries),
        [],
        [Part("Cohorts", listing, Sheet.SUMMARY)] if shown else [],
    )


def section(analysis: Analysis) -> Section:
    cohort = analysis.cohort
    if len(analysis.table) < SMALLEST_SHOWN:
        return Section(cohort.title, "There are too few students for any figure to be shared.", [])
    sheet = mark_sheet(cohort, analysis.settings.pass_mark)
    components, total = summarise(sheet, analysis.settings)[:-1], outcomes_of(sheet)
    parts = [Part("Results", _averages(components), Sheet.STATISTICS)]
    parts += [
        Part("Students in each category", _counts(each), Sheet.STATISTICS, look=Look.CATEGORIES)
        for each in result_tables.by_binning(components).values()
    ]
    if _outcomes_are_safe(components, total):
        counts = {"Passed": total.passed, "Failed": total.failed, "Incomplete": total.incomplete}
        listing = Listing(Column("Outcome", counts), Column("Students", counts.values(), Style.COUNT))
        parts.append(
            Part(
                "Outcomes",
                listing,
                Sheet.STATISTICS,
                where_results_come_from(sheet),
            )
        )
    if len(components) > 1:
        known = analysis.scores.known.astype(np.int64)
        related = np.where(known.T @ known >= SMALLEST_SHOWN, correlations(analysis.scores.values), np.nan)
        parts.append(
            Part("Correlations", square("r", analysis.table.names, related), Sheet.MATRICES, look=Look.SHADED)
        )
        if (weights := achieved_weights(cohort)) and weights.students >= SMALLEST_SHOWN:
            parts.append(
                Part(
                    "Weight in the total",
                    result_tables.weights(weights),
                    Sheet.STATISTICS,
                    ACHIEVED_WEIGHT,
                    Look.BARS,
                )
            )
    notes = [
        f"The class list has {len(cohort.students):,} students.",
        *explanation.who_took_part(analysis, with_counts=False),
    ]
    return Section(
        cohort.title,
        headlines.why_no_result(analysis) or headlines.headline_without_figures(analysis),
        notes,
        parts,
    )


def _averages(components: list[Statistics]) -> Listing:
    def column(heading: str, values: list[float]) -> Column:
        return Column(
            heading,
            (
                rounded(v, Style.AVERAGE) if _average_is_safe(s) else HIDDEN
                for v, s in zip(values, components, strict=True)
            ),
            Style.AVERAGE,
        )

    return Listing(
        result_tables.names_of(components),
        column("Mean", [each.mean for each in components]),
        column("SD", [each.deviation for each in components]),
    )


def _average_is_safe(figures: Statistics) -> bool:
    """Where marks take two or three values (0 or 100, say), the mean and SD give the count of each."""
    counts = np.unique(figures.scores, return_counts=True)[1]
    return len(figures.scores) >= SMALLEST_SHOWN and (
        len(counts) > 3 or not must_hide(figures.per_category).any()
    )


def _counts(components: list[Statistics]) -> Listing:
    hidden = [must_hide(each.per_category) for each in components]
    return Listing(
        result_tables.names_of(components),
        *(
            Column(
                label,
                (
                    HIDDEN if h[code] else int(s.per_category[code])
                    for s, h in zip(components, hidden, strict=True)
                ),
                Style.COUNT,
            )
            for code, label in enumerate(components[0].binning.labels)
        ),
    )


def _outcomes_are_safe(components: list[Statistics], total: Outcomes) -> bool:
    """The incomplete are those with no score somewhere, and with one component the total is its score."""
    outcomes = np.array([total.passed, total.failed, total.incomplete])
    gives_away_absences = total.incomplete > 0 and any(
        must_hide(each.per_category)[NO_SCORE] for each in components
    )
    return (
        total.source is not Source.MEAN
        and len(components) > 1
        and not must_hide(outcomes).any()
        and not gives_away_absences
    )
