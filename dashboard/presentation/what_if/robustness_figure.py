"""Where an answer holds as each cut moves."""

from collections.abc import Sequence

from dashboard.presentation.kit.plotting import Figure, figure, height_for, literal, named_axis, steps
from data.language.text import shorten
from engine.domination.scenario import SHIFTS, MovedCut

_FITS = 8
_HOLDS, _CHANGES = "rgba(43, 123, 186, 0.25)", "rgba(217, 115, 13, 0.55)"


def holds_or_changes(moved: Sequence[MovedCut], now: str | None) -> Figure:
    """A cell for each cut and shift. One where the pick changes names the new pick."""
    cuts = [f"{shorten(each.component or 'Cut', 14)} at {each.cut:g}" for each in moved]
    found = [
        [each.picks[shift] or "none" if shift in each.picks else None for shift in SHIFTS] for each in moved
    ]
    own = now or "none"
    cells = {
        "type": "heatmap",
        "z": [[None if name is None else int(name != own) for name in row] for row in found],
        "zmin": 0,
        "zmax": 1,
        "colorscale": steps([_HOLDS, _CHANGES], [0, 0.5, 1]),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertext": [
            [literal(f"Cut at {each.cut + shift:g}: {name}") for shift, name in zip(SHIFTS, row, strict=True)]
            for each, row in zip(moved, found, strict=True)
        ],
        "hoverinfo": "text",
        "hoverongaps": False,
    }
    changed = [
        (x, y, name) for y, row in enumerate(found) for x, name in enumerate(row) if name not in (None, own)
    ]
    others = list(dict.fromkeys(str(name) for _, _, name in changed))
    # A long name does not fit in a cell, so it gets a number, and a line in the key.
    marks = {name: name if len(name) <= _FITS else f"({n})" for n, name in enumerate(others, 1)}
    key = [literal(f"{mark} {shorten(name, 50)}") for name, mark in marks.items() if mark != name]
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": [x for x, _, _ in changed],
        "y": [y for _, y, _ in changed],
        "text": [literal(marks[str(name)]) for _, _, name in changed],
        "textfont": {"size": 10, "weight": 600},
        "hoverinfo": "skip",
    }
    return figure(
        [cells, labels],
        height=height_for(len(moved), each=30, least=140) + 20 * len(key),
        xaxis=named_axis(
            [f"{shift:+}" if shift else "0" for shift in SHIFTS], title="<br>".join(["Points moved", *key])
        ),
        yaxis=named_axis(cuts, downwards=True),
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
    )
