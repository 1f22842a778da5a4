"""A formatted Excel workbook that holds values only, never a formula."""

import io
import math
from collections.abc import Iterable

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from dashboard.listings import COUNT, FIGURE, SCORE, SHARE, TEXT, Value
from dashboard.reports.model import Look, Part, Report, Sheet

_NUMBER_FORMATS = {COUNT: "#,##0", SCORE: "0.0", FIGURE: "0.00", SHARE: "0%"}
_TITLE, _BOLD, _ON_DARK = Font(bold=True, size=14), Font(bold=True), Font(bold=True, color="FFFFFF")
_DARK = PatternFill("solid", fgColor="1F5C8B")
_LEFT, _RIGHT = (Alignment(horizontal=side, vertical="top", wrap_text=True) for side in ("left", "right"))
_NARROWEST, _WIDEST = 12, 50
_SENTENCE_COLUMNS, _SENTENCE_CHARACTERS, _LINE_HEIGHT = 7, 95, 15


class _Page:
    """A worksheet filled from the top down."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.row = sheet, 0
        self.widths: dict[int, int] = {}
        sheet.sheet_view.showGridLines = False
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        sheet.page_setup.fitToPage = True

    def _put(self, column: int, value: Value) -> Cell:
        cell = self.sheet.cell(self.row, column)
        assert isinstance(cell, Cell)
        cell.value = ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value
        if isinstance(value, str):
            cell.data_type = "s"  # Or text that starts with "=" would be written as a formula.
            cell.quotePrefix = value.startswith(("=", "+", "-", "@"))
        return cell

    def title(self, text: str, font: Font = _BOLD) -> None:
        self.row += 2 if self.row else 1
        self._put(1, text).font = font

    def sentences(self, texts: Iterable[str]) -> None:
        for text in filter(None, texts):
            self.row += 1
            self._put(1, text).alignment = _LEFT
            self.sheet.merge_cells(
                start_row=self.row, end_row=self.row, start_column=1, end_column=_SENTENCE_COLUMNS
            )
            self.sheet.row_dimensions[self.row].height = _LINE_HEIGHT * math.ceil(
                len(text) / _SENTENCE_CHARACTERS
            )

    def part(self, title: str, part: Part) -> None:
        self.title(title)
        self.sentences([part.sentence])
        self.row += 1
        columns, top = part.listing.columns, self.row
        for number, column in enumerate(columns, 1):
            cell = self._put(number, column.heading)
            cell.font, cell.fill, cell.alignment = _ON_DARK, _DARK, _LEFT if column.style == TEXT else _RIGHT
            width = min(max(map(len, column.texts), default=0) + 2, _WIDEST)
            self.widths[number] = max(self.widths.get(number, _NARROWEST), width)
        for values in part.listing.rows():
            self.row += 1
            for number, (column, value) in enumerate(zip(columns, values, strict=True), 1):
                cell = self._put(number, value)
                if column.style != TEXT:
                    cell.number_format = _NUMBER_FORMATS[column.style]
                if isinstance(value, str):
                    cell.alignment = _LEFT if column.style == TEXT else _RIGHT
        area = f"{top}:{get_column_letter(len(columns))}{self.row}"
        if part.look is Look.SHADED:
            shading = ColorScaleRule("num", -1, "EBB27A", "num", 0, "FFFFFF", "num", 1, "7FB0D6")  # type: ignore[no-untyped-call]
            self.sheet.conditional_formatting.add(f"B{area}", shading)
        if part.sheet is Sheet.STUDENTS and not self.sheet.auto_filter.ref:
            self.sheet.auto_filter.ref = f"A{area}"


def write_workbook(report: Report) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "MDDS Dashboard"
    sections = [report.overview, *report.cohorts]
    used = {Sheet.SUMMARY, *(part.sheet for section in sections for part in section.parts)}
    pages = {name: _Page(book.create_sheet(name)) for name in Sheet if name in used}

    summary = pages[Sheet.SUMMARY]
    summary.title(report.title, _TITLE)
    summary.sentences([*report.notices, *report.record])
    for section in sections:
        if section is not report.overview:
            summary.title(section.title)
            summary.sentences([section.headline, " ".join(section.notes)])
        for part in section.parts:
            pages[part.sheet].part(
                part.title if section is report.overview else f"{section.title}: {part.title}", part
            )
    summary.title("How to read this")
    summary.sentences(report.how_to_read)

    for page in pages.values():
        for number in range(1, max([*page.widths, _SENTENCE_COLUMNS]) + 1):
            page.sheet.column_dimensions[get_column_letter(number)].width = page.widths.get(
                number, _NARROWEST
            )
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()
