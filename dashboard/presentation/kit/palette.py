"""Colours for pages and reports. All read on light and dark, and none is ever the only cue."""

from functools import cache

from plotly.colors import sample_colorscale, unlabel_rgb

GREY = "#8c8f96"
ACCENT = "#2b7bba"
CONTRAST = "#d9730d"
# For groups that have no order (Okabe and Ito's set, less its black and yellow).
GROUPS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8d6cc0", "#9a9a32")


@cache
def category_colours(categories: int) -> tuple[str, ...]:
    """A colour for each code: grey for "No score", and then viridis from the lowest category up."""
    steps = [0.16 + 0.77 * step / max(categories - 1, 1) for step in range(categories)]
    shades = map(unlabel_rgb, sample_colorscale("Viridis", steps))
    return GREY, *("#" + "".join(f"{round(part):02x}" for part in shade) for shade in shades)


def ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 125 else "#ffffff"
