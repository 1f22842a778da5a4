"""From a grid to a proposed layout."""

from data.formats.grid import Grid
from data.layout.column_roles import assign_roles, is_own_format
from data.layout.component_columns import settle_components
from data.layout.platforms import HAND_KEPT, recognise
from data.layout.record_columns import settle_records
from data.layout.row_roles import sort_rows
from data.layout.sheet_layout import Answers, Layout
from data.layout.top_rows import find_header, stated_in_rows


def propose_layout(grid: Grid, answers: Answers) -> Layout | None:
    """None when the grid has no row of headings."""
    header = find_header(grid, answers.header_row)
    if header is None:
        return None
    own_format = is_own_format(header.headings)
    platform = HAND_KEPT if own_format else recognise([heading[:300] for heading in header.headings])
    body = grid.filled_rows[grid.filled_rows > header.last_row]
    columns = assign_roles(grid, header.headings, body, platform, answers)
    rows = sort_rows(grid, body, columns, header.row, own_format=own_format)
    columns = settle_components(grid, columns, rows, platform, answers)
    columns = settle_records(grid, columns, rows.students, platform, answers, own_format=own_format)
    course, year = stated_in_rows(grid, grid.filled_rows[grid.filled_rows < header.row][-30:].tolist())
    return Layout(header.row, tuple(columns), rows.students, rows.skipped, platform, own_format, course, year)
