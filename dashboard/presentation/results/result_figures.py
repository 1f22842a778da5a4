"""Distributions, relationships, weights and years."""

from collections.abc import Sequence

import numpy as np

from dashboard.presentation.kit.palette import ACCENT, CONTRAST, FAIL, GREY, GROUPS, PASS
from dashboard.presentation.kit.plotting import (
    Figure,
    Trace,
    figure,
    height_for,
    line_at,
    literal,
    named_axis,
)
from dashboard.presentation.kit.rounding import as_mark, as_share, rounded
from dashboard.presentation.results.result_tables import FIVE_NUMBERS
from engine.domination.analysis import Analysis
from engine.domination.table import TableRows
from engine.model.binning import Binning, comparable
from engine.model.identity import name_key
from engine.numeric.arrays import Floats
from engine.results.achieved_weight import AchievedWeights
from engine.results.statistics import Statistics, Tally

_MANY_POINTS = 3_000


def scatter_type(points: int) -> str:
    return "scattergl" if points > _MANY_POINTS else "scatter"


def _boxes(each: Sequence[Statistics], positions: Sequence[float], colour: str) -> Trace:
    """A box for each set of scores, with whiskers to the lowest and the highest."""
    drawn = [(s.five_numbers, at) for s, at in zip(each, positions, strict=True) if len(s.scores)]
    parts = zip(("lowerfence", "q1", "median", "q3", "upperfence"), FIVE_NUMBERS.values(), strict=True)
    return {
        "type": "box",
        "orientation": "h",
        "y": [at for _, at in drawn],
        **{
            part: [rounded(numbers[n], style) for numbers, _ in drawn]
            for n, (part, style) in enumerate(parts)
        },
        "marker": {"color": colour},
        "line": {"width": 1.5},
        "hoverinfo": "x",
    }


def distributions(each: Sequence[Statistics], names: Sequence[str], pass_mark: float | None) -> Figure:
    return figure(
        [_boxes(each, range(len(each)), ACCENT)],
        height=height_for(len(each), least=300),
        xaxis={
            "title": "Score (%)" + ", with the pass mark dashed" * (pass_mark is not None),
            "rangemode": "tozero",
            "showgrid": True,
        },
        yaxis=named_axis(names, downwards=True),
        shapes=[] if pass_mark is None else [line_at(pass_mark, CONTRAST, dash="dash")],
    )


def _drawn(scores: Floats) -> Floats:
    """The known scores. Extra credit has no limit, so the last bar takes all from 200%."""
    return np.minimum(scores[~np.isnan(scores)], 200)


def histogram(
    scores: Floats,
    binning: Binning,
    *,
    rounded: bool,
    colours: Sequence[str],
    baseline: Binning | None = None,
) -> Figure:
    """The scores as bars, coloured by category. The baseline's cuts, if given, are drawn dashed."""
    known = comparable(_drawn(scores), rounded=rounded)
    width = 1 if baseline or len(known) > 500 else 2
    bins, codes = (known // width).astype(int), binning.codes(known)
    traces: list[Trace] = []
    for code, colour in list(enumerate(colours))[1:]:
        counts = np.bincount(bins[codes == code])
        filled = np.flatnonzero(counts)
        bars = {"type": "bar", "x": filled * width, "y": counts[filled], "offset": 0, "width": width * 0.94}
        hover = {"hovertemplate": "From %{x}: %{y}<extra></extra>", "showlegend": baseline is None}
        traces.append({**bars, **hover, "name": literal(binning.labels[code]), "marker": {"color": colour}})
    shapes = []
    if baseline:
        for name, cuts, colour, dash in (
            ("Present", baseline.cuts, GREY, "dash"),
            ("What-if", binning.cuts, CONTRAST, "solid"),
        ):
            lines = [line_at(cut, colour, dash=dash) for cut in cuts]
            shapes += [lines[0] | {"name": f"{name} cuts", "showlegend": True}, *lines[1:]]
    return figure(
        traces,
        height=250 if baseline else 300,
        barmode="stack",
        xaxis={"title": "Score (%)", "range": [0, max(102, known.max(initial=0) + 2)], "dtick": 10},
        yaxis={"title": "Scores"},
        shapes=shapes,
        showlegend=True,
    )


def scatter(analysis: Analysis, rows: TableRows, first: int, second: int) -> Figure:
    values, labels = analysis.scores.values[rows], analysis.student_labels
    points = {
        "type": scatter_type(len(values)),
        "mode": "markers",
        "x": values[:, first],
        "y": values[:, second],
        "marker": {"color": ACCENT, "opacity": 0.6, "size": 8 if len(values) < 300 else 5},
        "hovertext": [
            f"{literal(labels[row])}<br>{as_mark(x)} and {as_mark(y)}"
            for row, (x, y) in zip(rows, values[:, [first, second]].tolist(), strict=True)
        ],
        "hoverinfo": "text",
    }
    x, y = ({"title": literal(analysis.table.names[each]), "showgrid": True} for each in (first, second))
    return figure([points], height=380, xaxis=x, yaxis=y)


def weights(found: AchievedWeights) -> Figure:
    names = found.names
    bars = {"type": "bar", "orientation": "h", "textposition": "outside"}
    return figure(
        [
            {
                **bars,
                "name": name,
                "x": values,
                "text": list(map(as_share, values)),
                "marker": {"color": colour},
                "hoverinfo": "skip",
                "cliponaxis": False,
            }
            for name, values, colour in (
                ("Intended", found.intended, GREY),
                ("Achieved", found.achieved, ACCENT),
            )
        ],
        height=height_for(len(names), each=38),
        xaxis={"title": "Share of the total", "tickformat": ".0%"},
        yaxis=named_axis(names, downwards=True),
        margin={"l": 8, "r": 40, "t": 30, "b": 8},
    )


def years(by_year: dict[str, list[Statistics]], names: Sequence[str]) -> Figure:
    """A box for each component and year, earliest on top. A component that a year lacks leaves a gap."""
    place = {name_key(name): n for n, name in enumerate(names)}
    traces = []
    for number, (year, each) in enumerate(by_year.items()):
        shown = [s for s in each if s.name is not None and name_key(s.name) in place]
        positions = [place[name_key(str(s.name))] for s in shown]
        traces.append(_boxes(shown, positions, GROUPS[number % len(GROUPS)]) | {"name": literal(year)})
    return figure(
        traces,
        height=height_for(len(names), each=12 + 11 * len(by_year)),
        boxmode="group",
        xaxis={"title": "Score (%)", "showgrid": True},
        yaxis=named_axis(names, downwards=True),
        showlegend=True,
    )


def grade_bars(tally: Tally) -> Figure:
    """The students with each grade, from the lowest up. A hurdle can fail some of those with any grade."""
    fails = [tally.fails[grade] for grade in tally.grades]
    counts = list(tally.grades.values())
    bars = {"type": "bar", "hoverinfo": "skip"}
    failed = bars | {"name": "Failed", "y": fails, "marker": {"color": FAIL}}
    others = bars | {
        "y": np.subtract(counts, fails),
        "text": [f"{count:,} ({as_share(count / tally.students)})" for count in counts],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": PASS},
        "showlegend": False,
    }
    return figure(
        [failed, others],
        height=260,
        barmode="stack",
        xaxis=named_axis(list(tally.grades), title="Grade"),
        yaxis={"title": "Students"},
        showlegend=any(fails),
    )


def before_and_after(before: Floats, after: Floats, title: str, pass_mark: float | None = None) -> Figure:
    """Two distributions of the same students' percentages, in bars five points wide."""
    edges = np.arange(0, 5 * (_drawn(np.append(before, after)).max(initial=100) // 5 + 2), 5)
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": edges[:-1] + 2.5,
            "y": np.histogram(comparable(_drawn(scores)), edges)[0],
            "marker": {"color": colour},
            "hoverinfo": "y+name",
        }
        for name, scores, colour in (("Before", before, GREY), ("After", after, ACCENT))
    ]
    shapes = [] if pass_mark is None else [line_at(pass_mark, CONTRAST, dash="dash")]
    return figure(
        traces,
        height=280,
        xaxis={"title": literal(title), "dtick": 10},
        yaxis={"title": "Students"},
        shapes=shapes,
    )
