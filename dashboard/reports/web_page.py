"""One HTML file with no script in it, which fetches nothing and prints well."""

import math

from jinja2 import Environment, PackageLoader, StrictUndefined

from dashboard.presentation.kit.listing import Listing, Value
from dashboard.presentation.kit.palette import category_colours, ink_on
from dashboard.presentation.kit.phrases import for_display
from dashboard.reports.model import Look, Report

_COLUMNS_ON_A_PAGE = 10
_TEMPLATES = Environment(
    loader=PackageLoader("dashboard.reports", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=for_display,
)


def write_web_page(report: Report) -> bytes:
    helpers = {"Look": Look, "pages": _pages, "stack": _stack, "colours": category_colours}
    return _TEMPLATES.get_template("report.html").render(report=report, ink_on=ink_on, **helpers).encode()


def _pages(listing: Listing, look: Look) -> list[Listing]:
    """A table too wide for paper is continued below, with its first column repeated."""
    first, *rest = listing.columns
    if look is Look.CATEGORIES:
        return [listing]
    width = math.ceil(len(rest) / math.ceil(len(rest) / _COLUMNS_ON_A_PAGE))
    return [Listing(first, *rest[start : start + width]) for start in range(0, len(rest), width)]


def _stack(cells: tuple[Value, ...]) -> list[tuple[float, str]]:
    """The size and colour of each piece of a stacked bar. A row with a hidden count has none."""
    sizes = [cell for cell in cells if isinstance(cell, int | float)]
    colours = category_colours(len(cells) - 1)
    return [each for each in zip(sizes, colours, strict=True) if each[0]] if len(sizes) == len(cells) else []
