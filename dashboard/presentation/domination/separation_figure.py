"""Each component's separation with its interval, so that a lead, or the lack of one, can be seen."""

from dashboard.presentation.kit.palette import ACCENT, GREY
from dashboard.presentation.kit.plotting import Figure, figure, height_for, literals, named_axis
from dashboard.presentation.kit.rounding import as_figure
from engine.domination.lead import Lead
from engine.domination.separation import Separation


def intervals(found: Separation, lead: Lead) -> Figure:
    order = found.order
    ends = [found.interval(each) for each in order]
    traces = []
    for is_leader, name, colour, symbol in (
        (True, "Leads", ACCENT, "diamond"),
        (False, "Does not lead", GREY, "circle"),
    ):
        rows = [row for row, each in enumerate(order) if (found.names[each] in lead.leaders) == is_leader]
        values = [found.r[order[row]] for row in rows]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": values,
                "y": rows,
                "marker": {"color": colour, "size": 11, "symbol": symbol},
                "error_x": {
                    "array": [ends[row][1] - r for row, r in zip(rows, values, strict=True)],
                    "arrayminus": [r - ends[row][0] for row, r in zip(rows, values, strict=True)],
                    "color": colour,
                    "width": 0,
                    "thickness": 3,
                },
                "hovertext": literals(
                    (
                        f"{found.names[order[row]]}: "
                        f"{as_figure(r)} ({as_figure(ends[row][0])} to {as_figure(ends[row][1])})"
                    )
                    for row, r in zip(rows, values, strict=True)
                ),
                "hoverinfo": "text",
            }
        )
    return figure(
        traces,
        height=height_for(len(order), each=24, least=200),
        xaxis={
            "title": "How closely it follows the other work (separation)",
            "range": [min([0, *(low for low, _ in ends)]) - 0.02, 1.02],
            "showgrid": True,
        },
        yaxis=named_axis([found.names[each] for each in order], downwards=True),
        annotations=[
            {
                "x": 1,
                "xref": "paper",
                "xanchor": "left",
                "y": row,
                "text": as_figure(found.r[each]),
                "showarrow": False,
            }
            for row, each in enumerate(order)
        ],
        margin={"l": 8, "r": 44, "t": 30, "b": 8},
        showlegend=bool(lead.leaders),
    )
