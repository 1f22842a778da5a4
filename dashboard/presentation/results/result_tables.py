"""Ordinary statistics."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import TOTAL
from dashboard.presentation.kit.rounding import Style
from engine.domination.analysis import Analysis
from engine.findings.summary import Summary
from engine.model.binning import Binning
from engine.model.identity import name_key
from engine.results.statistics import Statistics
from engine.results.totals import Totals

FIVE_NUMBERS = {
    "Lowest": Style.MARK,
    "Q1": Style.AVERAGE,
    "Median": Style.AVERAGE,
    "Q3": Style.AVERAGE,
    "Highest": Style.MARK,
}


def name_of(figures: Statistics) -> str:
    return TOTAL if figures.name is None else figures.name


def statistics(each: Sequence[Statistics], labels: Column | None = None) -> Listing:
    def column(heading: str, value: Callable[[Statistics], Any], style: Style = Style.AVERAGE) -> Column:
        return Column(heading, map(value, each), style)

    return Listing(
        labels or Column("Component", map(name_of, each)),
        column("Scores", lambda s: len(s.scores), Style.COUNT),
        column("Absent", lambda s: s.absent, Style.COUNT),
        column("Mean", lambda s: s.mean),
        column("SD", lambda s: s.deviation),
        *(
            Column(name, (s.five_numbers[n] for s in each), style)
            for n, (name, style) in enumerate(FIVE_NUMBERS.items())
        ),
        column("Pass rate", lambda s: s.passed / s.students, Style.SHARE),
    )


def by_binning(each: Sequence[Statistics]) -> dict[Binning, list[Statistics]]:
    """Components with cuts of their own cannot share the others' columns."""
    found: dict[Binning, list[Statistics]] = {}
    for figures in each:
        found.setdefault(figures.binning, []).append(figures)
    return found


def category_shares(each: Sequence[Statistics], labels: Column | None = None) -> Listing:
    return Listing(
        labels or Column("Component", map(name_of, each)),
        *(
            Column(label, (float(s.per_category[code] / s.students) for s in each), Style.SHARE)
            for code, label in enumerate(each[0].binning.labels)
        ),
    )


def weights(analysis: Analysis, totals: Totals) -> Listing:
    return Listing(
        Column("Component", analysis.table.names),
        Column(
            "Intended weight" if totals.weights_stated else "Equal weight (none stated)",
            totals.intended,
            Style.SHARE,
        ),
        Column("Achieved weight", totals.achieved, Style.SHARE),
    )


def group_names(groups: Iterable[str]) -> Column:
    return Column("Section or group", (name or "(none)" for name in groups))


def means_by_year(summaries: Sequence[Summary]) -> Listing:
    names = {name_key(name): name for summary in summaries for name in summary.moments}
    years = [{name_key(name): each.mean for name, each in summary.moments.items()} for summary in summaries]
    return Listing(
        Column("Component", names.values()),
        *(
            Column(s.year, map(means.get, names), Style.AVERAGE)
            for s, means in zip(summaries, years, strict=True)
        ),
    )
