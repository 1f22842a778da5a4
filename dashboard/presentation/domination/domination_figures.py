"""The ranking, the matrix and the categories behind them."""

from collections.abc import Sequence

import numpy as np

from dashboard.presentation.kit.palette import ACCENT, CONTRAST, GREY
from dashboard.presentation.kit.phrases import counted
from dashboard.presentation.kit.plotting import (
    Figure,
    Trace,
    figure,
    height_for,
    literal,
    literals,
    named_axis,
)
from dashboard.presentation.kit.rounding import Style, as_degree, shown
from engine.domination.analysis import Analysis
from engine.domination.mdds import inclusions, partner
from engine.domination.table import Table
from engine.numeric.arrays import Floats

_MOST_ANNOTATED = 40  # Beyond that, figures would not fit in the cells.
_CLEAR = "rgba(43, 123, 186, 0.04)"
_SHADES = [(0, _CLEAR), (1, "rgba(43, 123, 186, 0.75)")]
_BOTH_WAYS = [(0, "rgba(217, 115, 13, 0.75)"), (0.5, _CLEAR), (1, "rgba(43, 123, 186, 0.75)")]


def degrees(analysis: Analysis) -> Figure:
    order = list(analysis.mdds.order)
    chance = {
        "type": "scatter",
        "mode": "markers",
        "name": "What chance gives",
        "x": analysis.degrees_by_chance[order],
        "y": np.arange(len(order)),
        "marker": {"symbol": "diamond", "size": 9, "color": CONTRAST},
        "hovertext": [f"By chance: {as_degree(each)}" for each in analysis.degrees_by_chance[order]],
        "hoverinfo": "text",
    }
    return _ranked(analysis, chance)


def _ranked(analysis: Analysis, chance: Trace) -> Figure:
    ranking = analysis.mdds
    names = [analysis.table.names[each] for each in ranking.order]
    values = [ranking.values[each] for each in ranking.order]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "showlegend": False,
        "marker": {"color": [ACCENT if each == analysis.dominant else GREY for each in ranking.order]},
        "hovertext": literals(
            f"{name}: {as_degree(value)}" for name, value in zip(names, values, strict=True)
        ),
        "hoverinfo": "text",
    }
    figures = [
        {
            "x": 1,
            "xref": "paper",
            "xanchor": "left",
            "y": row,
            "text": as_degree(value),
            "showarrow": False,
        }
        for row, value in enumerate(values)
    ]
    return figure(
        [bars, chance],
        height=height_for(len(names), each=22),
        xaxis={
            "title": "Share of students for whom it holds (degree)",
            "range": [min([0, *values]) - 0.02, 1],
            "showgrid": True,
        },
        yaxis=named_axis(names, downwards=True),
        annotations=figures,
        margin={"l": 8, "r": 40, "t": 30, "b": 8},
        showlegend=True,
    )


def matrix(analysis: Analysis) -> Figure:
    table, pick = analysis.table, analysis.mdds.pick
    hover = [
        [
            literal(f"{inner} tells you {outer} for {counted(n, 'student')}")
            for inner, n in zip(table.names, row, strict=True)
        ]
        for outer, row in zip(table.names, table.sets.settled.tolist(), strict=True)
    ]
    drawn = shaded_square(table.names, analysis.domination, Style.DEGREE, hover=hover)
    drawn.update_layout(xaxis_title="The category in this component…", yaxis_title="…tells you this one's")
    return drawn if pick is None else drawn.add_shape(_frame(partner(table, pick), pick))


def shaded_square(
    names: Sequence[str], values: Floats, style: Style, *, hover: list[list[str]] | None = None
) -> Figure:
    """A matrix of figures from -1 to 1, with its diagonal left blank."""
    crowded = len(names) > 16
    values = np.where(np.eye(len(names), dtype=bool), np.nan, values)

    def label(value: float) -> str:
        text = "" if np.isnan(value) else shown(value, style) if value else "0"
        return literal(text.replace("0.", ".").replace("1.00", "1") if crowded else text)

    cells = {
        "type": "heatmap",
        "z": values,
        "zmin": -1,
        "zmax": 1,
        "colorscale": _BOTH_WAYS,
        "hovertext": hover or [literals(f"{first} and {second}" for second in names) for first in names],
        "hoverinfo": "text",
        "hoverongaps": False,
    }
    texts = [[label(value) for value in row] for row in values] if len(names) <= _MOST_ANNOTATED else []
    return _annotated(cells, texts, names, names, 9 if crowded else 13)


def pair(table: Table, *, inner: int, outer: int) -> Figure:
    """The students in each pair of categories, laid out like the matrix."""
    counts = table.cross_counts(outer, inner)
    rows, columns = np.flatnonzero(counts.any(axis=1)).tolist(), np.flatnonzero(counts.any(axis=0)).tolist()
    counts = counts[np.ix_(rows, columns)]
    cells = {"type": "heatmap", "z": counts, "zmin": 0, "colorscale": _SHADES, "hoverinfo": "skip"}
    drawn = _annotated(
        cells,
        [[f"{count:,}" for count in row] for row in counts.tolist()],
        [table.labels[inner][code] for code in columns],
        [table.labels[outer][code] for code in rows],
        13,
    )
    frames = [
        _frame(columns.index(each.inner_code), rows.index(each.outer_code))
        for each in inclusions(table, outer=outer, inner=inner)
    ]
    titles = {"xaxis_title": literal(table.names[inner]), "yaxis_title": literal(table.names[outer])}
    return drawn.update_layout(shapes=frames, **titles)


def _annotated(
    cells: Trace, texts: list[list[str]], across: Sequence[str], down: Sequence[str], size: int
) -> Figure:
    # As a trace of their own, the figures take the theme's text colour, which suits light and dark.
    y, x = np.indices((len(texts), len(across)))
    labels = {"type": "scatter", "mode": "text", "x": x.ravel(), "y": y.ravel(), "hoverinfo": "skip"}
    labels |= {"text": [text for row in texts for text in row], "textfont": {"size": size, "weight": 600}}
    return figure(
        [cells | {"showscale": False, "xgap": 2, "ygap": 2}, labels],
        height=height_for(len(down), each=34 if len(down) <= 16 else 24),
        xaxis=named_axis(across, side="top", length=24),
        yaxis=named_axis(down, downwards=True),
        showlegend=False,
    )


def _frame(column: int, row: int) -> Trace:
    corners = {"x0": column - 0.48, "x1": column + 0.48, "y0": row - 0.47, "y1": row + 0.47}
    return {"type": "rect", **corners, "line": {"color": CONTRAST, "width": 3}}
