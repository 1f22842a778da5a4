"""Ordinary statistics."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dashboard.presentation.kit.listing import COUNT, SCORE, SHARE, Column, Listing
from dashboard.presentation.kit.phrases import TOTAL
from engine.domination.analysis import Analysis
from engine.findings.summary import Summary
from engine.model.binning import Binning
from engine.results.statistics import Statistics
from engine.results.totals import Totals

FIVE_NUMBERS = ("Lowest", "Q1", "Median", "Q3", "Highest")


def name_of(figures: Statistics) -> str:
    return TOTAL if figures.name is None else figures.name


def statistics(each: Sequence[Statistics], labels: Column | None = None) -> Listing:
    def column(heading: str, value: Callable[[Statistics], Any], style: str = SCORE) -> Column:
        return Column(heading, map(value, each), style)

    return Listing(
        labels or Column("Component", map(name_of, each)),
        column("Scores", lambda s: len(s.scores), COUNT),
        column("Absent", lambda s: s.absent, COUNT),
        column("Mean", lambda s: s.mean),
        column("SD", lambda s: s.deviation),
        *(Column(name, (s.five_numbers[n] for s in each), SCORE) for n, name in enumerate(FIVE_NUMBERS)),
        column("Pass rate", lambda s: s.passed / s.students, SHARE),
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
            Column(label, (float(s.per_category[code] / s.students) for s in each), SHARE)
            for code, label in enumerate(each[0].binning.labels)
        ),
    )


def weights(analysis: Analysis, totals: Totals) -> Listing:
    return Listing(
        Column("Component", analysis.table.names),
        Column(
            "Intended weight" if totals.weights_stated else "Equal weight (none stated)",
            totals.intended,
            SHARE,
        ),
        Column("Achieved weight", totals.achieved, SHARE),
    )


def group_names(groups: Iterable[str]) -> Column:
    return Column("Section or group", (name or "(none)" for name in groups))


def means_by_year(summaries: Sequence[Summary]) -> Listing:
    names = {name.casefold(): name for summary in summaries for name in summary.moments}
    years = [{name.casefold(): each.mean for name, each in summary.moments.items()} for summary in summaries]
    return Listing(
        Column("Component", names.values()),
        *(Column(s.year, map(means.get, names), SCORE) for s, means in zip(summaries, years, strict=True)),
    )
