"""The students in each category, and how they flow from one component's to another's."""

from typing import Any

import numpy as np

from dashboard.presentation.kit.palette import colours_of, components_by_binning, ink_on, see_through
from dashboard.presentation.kit.phrases import short_names
from dashboard.presentation.kit.plotting import Figure, figure, height_for, literal, literals, named_axis
from engine.domination.analysis import Analysis


def students_per_category(analysis: Analysis) -> Figure:
    """A stacked bar for each component. Those with cuts of their own have colours of their own."""
    table, traces = analysis.table, []
    for binning, rows in components_by_binning(analysis).items():
        labels = binning.labels
        counts = np.array([table.counts(row) for row in rows])
        own = "" if binning == analysis.settings.binning else f"{short_names(table.names, 14)[rows[0]]}: "
        for code, colour in enumerate(colours_of(analysis, rows[0])):
            if code == 0 and not counts[:, 0].any():
                continue
            hover = (
                f"{table.names[row]}, {labels[code]}: {n:,}"
                for row, n in zip(rows, counts[:, code], strict=True)
            )
            traces.append(
                {
                    "type": "bar",
                    "orientation": "h",
                    "name": literal(own + labels[code]),
                    "x": counts[:, code],
                    "y": rows,
                    "marker": {"color": colour},
                    "text": [f"{n:,}" if n else "" for n in counts[:, code]],
                    "textposition": "inside",
                    "insidetextanchor": "middle",
                    "textangle": 0,
                    "textfont": {"color": ink_on(colour), "size": 11},
                    "hovertext": literals(hover),
                    "hoverinfo": "text",
                }
            )
    return figure(
        traces,
        height=height_for(len(table.names), each=24, least=260) + 10 * max(len(traces) - 6, 0),
        barmode="stack",
        uniformtext={"mode": "hide", "minsize": 9},
        xaxis={"title": "Students"},
        yaxis=named_axis(table.names, downwards=True),
    )


def flow(analysis: Analysis, *, inner: int, outer: int) -> Figure:
    """Bands from each category of `inner` to each of `outer`, as wide as the students they hold."""
    table, counts = analysis.table, analysis.table.cross_counts(inner, outer)
    nodes: dict[str, list[Any]] = {"label": [], "color": [], "x": [], "y": []}
    numbers: dict[tuple[int, int], int] = {}
    for side, (component, sizes) in enumerate(((inner, counts.sum(axis=1)), (outer, counts.sum(axis=0)))):
        codes = np.flatnonzero(sizes)[::-1].tolist()  # The highest category on top.
        heights = sizes[codes] / sizes.sum() + 0.06
        for code, middle in zip(codes, (np.cumsum(heights) - heights / 2) / heights.sum(), strict=True):
            numbers[side, code] = len(numbers)
            own = (
                literal(f"{table.labels[component][code]}: {sizes[code]:,}"),
                colours_of(analysis, component)[code],
                0.001 + 0.998 * side,
                middle,
            )
            for values, value in zip(nodes.values(), own, strict=True):
                values.append(value)
    bands = np.argwhere(counts).tolist()
    links = {
        "source": [numbers[0, start] for start, _ in bands],
        "target": [numbers[1, end] for _, end in bands],
        "value": [int(counts[start, end]) for start, end in bands],
        "color": [see_through(colours_of(analysis, inner)[start], 0.45) for start, _ in bands],
        "hovertemplate": "%{source.label} → %{target.label}<extra>%{value:,}</extra>",
    }
    titles = [
        {
            "x": side,
            "y": 1,
            "xref": "paper",
            "yref": "paper",
            "yanchor": "bottom",
            "yshift": 10,
            "showarrow": False,
            "text": f"<b>{literal(name)}</b>",
        }
        for side, name in enumerate(short_names([table.names[inner], table.names[outer]], 34))
    ]
    drawn = {
        "type": "sankey",
        "arrangement": "fixed",
        "node": nodes | {"pad": 14, "thickness": 16, "hoverinfo": "skip", "line": {"width": 0}},
        "link": links,
        "textfont": {"size": 13, "shadow": "none"},
    }
    return figure([drawn], height=380, annotations=titles, margin={"l": 8, "r": 8, "t": 40, "b": 24})
