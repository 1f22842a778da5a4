"""Distributions, relationships, weights and years."""

from collections.abc import Sequence

import numpy as np

from dashboard.presentation.kit.palette import ACCENT, CONTRAST, GREY, GROUPS, category_colours
from dashboard.presentation.kit.plotting import (
    Figure,
    Trace,
    figure,
    height_for,
    line_at,
    literal,
    literals,
    named_axis,
)
from engine.domination.analysis import Analysis
from engine.model.binning import Binning, comparable
from engine.numeric.arrays import Floats, Ints
from engine.results.statistics import Statistics
from engine.results.totals import Totals

_MANY_POINTS = 3_000


def scatter_type(points: int) -> str:
    return "scattergl" if points > _MANY_POINTS else "scatter"


def _boxes(each: Sequence[Statistics], positions: Sequence[float], colour: str, *, axis: str = "y") -> Trace:
    """Whiskers reach the lowest and highest score."""
    drawn = [(s.five_numbers, at) for s, at in zip(each, positions, strict=True) if len(s.scores)]
    parts = ("lowerfence", "q1", "median", "q3", "upperfence")
    return {
        "type": "box",
        "orientation": "h" if axis == "y" else "v",
        axis: [at for _, at in drawn],
        **{part: [round(numbers[n], 1) for numbers, _ in drawn] for n, part in enumerate(parts)},
        "marker": {"color": colour},
        "line": {"width": 1.5},
        "hoverinfo": "x" if axis == "y" else "y",
    }


def distributions(each: Sequence[Statistics], names: Sequence[str], pass_mark: float) -> Figure:
    return figure(
        [_boxes(each, range(len(each)), ACCENT)],
        height=height_for(len(each), least=300),
        xaxis={"title": "Score (the dashed line is the pass mark)", "rangemode": "tozero", "showgrid": True},
        yaxis=named_axis(names, downwards=True),
        shapes=[line_at(pass_mark, CONTRAST, dash="dash")],
    )


def histogram(scores: Floats, binning: Binning, *, rounded: bool, baseline: Binning | None = None) -> Figure:
    """Bars are coloured by category. The baseline's cuts, if given, are drawn dashed beside its own."""
    known = comparable(scores[~np.isnan(scores)], rounded=rounded)
    width = 1 if baseline or len(known) > 500 else 2
    bins, codes = (known // width).astype(int), binning.codes(known)
    traces: list[Trace] = []
    for code, colour in list(enumerate(category_colours(len(binning.cuts) + 1)))[1:]:
        counts = np.bincount(bins[codes == code])
        filled = np.flatnonzero(counts)
        bars = {"type": "bar", "x": filled * width, "y": counts[filled], "offset": 0, "width": width * 0.94}
        hover = {"hovertemplate": "From %{x}: %{y}<extra></extra>", "showlegend": baseline is None}
        traces.append({**bars, **hover, "name": literal(binning.labels[code]), "marker": {"color": colour}})
    shapes = []
    if baseline:
        for name, cuts, colour, dash in (
            ("Baseline", baseline.cuts, GREY, "dash"),
            ("Scenario", binning.cuts, CONTRAST, "solid"),
        ):
            lines = [line_at(cut, colour, dash=dash) for cut in cuts]
            shapes += [lines[0] | {"name": f"{name} cuts", "showlegend": True}, *lines[1:]]
    return figure(
        traces,
        height=250 if baseline else 300,
        barmode="stack",
        xaxis={"title": "Score", "range": [0, max(102, known.max(initial=0) + 2)], "dtick": 10},
        yaxis={"title": "Scores"},
        shapes=shapes,
        showlegend=True,
    )


def scatter(analysis: Analysis, rows: Ints, first: int, second: int, *, hidden: bool) -> Figure:
    values, labels = analysis.scores.values[rows], analysis.student_labels(hidden=hidden)
    points = {
        "type": scatter_type(len(values)),
        "mode": "markers",
        "x": values[:, first],
        "y": values[:, second],
        "marker": {"color": ACCENT, "opacity": 0.6, "size": 8 if len(values) < 300 else 5},
        "hovertext": literals(labels[row] for row in rows),
        "hovertemplate": "%{hovertext}<br>%{x:.1f} and %{y:.1f}<extra></extra>",
    }
    x, y = ({"title": literal(analysis.table.names[each]), "showgrid": True} for each in (first, second))
    return figure([points], height=380, xaxis=x, yaxis=y)


def weights(names: Sequence[str], totals: Totals) -> Figure:
    intended = "Intended" if totals.weights_stated else "Equal (none stated)"
    bars = {"type": "bar", "orientation": "h", "texttemplate": "%{x:.0%}", "textposition": "outside"}
    return figure(
        [
            {
                **bars,
                "name": name,
                "x": values,
                "marker": {"color": colour},
                "hoverinfo": "skip",
                "cliponaxis": False,
            }
            for name, values, colour in (
                (intended, totals.intended, GREY),
                ("Achieved", totals.achieved, ACCENT),
            )
        ],
        height=height_for(len(names), each=38),
        xaxis={"title": "Share of the total", "tickformat": ".0%"},
        yaxis=named_axis(names, downwards=True),
        margin={"l": 8, "r": 40, "t": 30, "b": 8},
    )


def years(by_year: dict[str, list[Statistics]], names: Sequence[str]) -> Figure:
    """A box for each component and year, earliest on the left. A component that a year lacks leaves a gap."""
    place = {name.casefold(): n for n, name in enumerate(names)}
    traces = []
    for number, (year, each) in enumerate(by_year.items()):
        shown = [s for s in each if s.name is not None and s.name.casefold() in place]
        positions = [place[str(s.name).casefold()] for s in shown]
        traces.append(
            _boxes(shown, positions, GROUPS[number % len(GROUPS)], axis="x") | {"name": literal(year)}
        )
    return figure(
        traces,
        height=400,
        boxmode="group",
        xaxis=named_axis(names),
        yaxis={"title": "Score"},
        showlegend=True,
    )
