"""A formatted Excel workbook that holds values only, never a formula."""

import io
import textwrap
from collections.abc import Iterable, Sequence
from itertools import count

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.formatting.rule import ColorScaleRule
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.workbook.child import INVALID_TITLE_REGEX
from openpyxl.worksheet.worksheet import Worksheet

from dashboard.presentation.kit.listing import Listing, Value
from dashboard.presentation.kit.rounding import Style
from dashboard.reports.model import Look, Part, Report, Sheet

_TITLE = Font("Calibri", 14, bold=True)
_BOLD = Font("Calibri", 11, bold=True)
_ON_DARK = Font("Calibri", 11, bold=True, color="FFFFFF")
_DARK = PatternFill("solid", fgColor="1F5C8B")
_LEFT = Alignment("left", "top", wrap_text=True, indent=1)
_RIGHT = Alignment("right", "top", wrap_text=True)
_NARROWEST, _WIDEST, _WIDEST_HEADING = 11, 60, 18
_SENTENCE_COLUMNS, _LINE_HEIGHT = 7, 15
_LONGEST_NAME = 27  # Excel allows 31, which leaves room for a number.


class _Page:
    """A worksheet filled from the top down."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.row = sheet, 0
        self.widths = dict.fromkeys(range(1, _SENTENCE_COLUMNS + 1), _NARROWEST)
        self.wrapped: list[tuple[int, range, str]] = []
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
            self.wrapped.append((self.row, range(1, _SENTENCE_COLUMNS + 1), text))

    def part(self, title: str, part: Part) -> None:
        self.title(title)
        self.sentences([part.sentence])
        self.row += 1
        columns, top = part.listing.columns, self.row
        for number, column in enumerate(columns, 1):
            cell = self._put(number, column.heading)
            cell.font, cell.fill, cell.alignment = _ON_DARK, _DARK, _LEFT if column.is_text else _RIGHT
            longest = max(min(len(column.heading), _WIDEST_HEADING), max(map(len, column.texts), default=0))
            width = min(longest + 4, _WIDEST)
            self.wrapped.append((top, range(number, number + 1), column.heading))
            self.widths[number] = max(self.widths.get(number, _NARROWEST), width)
        for values, texts in zip(part.listing.rows(), part.listing.text_rows(), strict=True):
            self.row += 1
            for number, (column, value, text) in enumerate(zip(columns, values, texts, strict=True), 1):
                cell = self._put(number, value)
                if not column.is_text:
                    cell.number_format, cell.alignment = _number_format(text, column.style), _RIGHT
                if isinstance(value, str):
                    cell.alignment = _LEFT if column.is_text else _RIGHT
                    self.wrapped.append((self.row, range(number, number + 1), value))
        area = f"{top}:{get_column_letter(len(columns))}{self.row}"
        if part.look is Look.SHADED:
            shading = ColorScaleRule("num", -1, "EBB27A", "num", 0, "FFFFFF", "num", 1, "7FB0D6")  # type: ignore[no-untyped-call]
            self.sheet.conditional_formatting.add(f"B{area}", shading)
        if (
            part.sheet is Sheet.STUDENTS or not isinstance(part.sheet, Sheet)
        ) and not self.sheet.auto_filter.ref:
            self.sheet.auto_filter.ref = f"A{area}"

    def fit(self) -> None:
        """Spreadsheets do not all grow a row to fit its wrapped text, so the heights are set here."""
        for number, width in self.widths.items():
            self.sheet.column_dimensions[get_column_letter(number)].width = width
        for row, columns, text in self.wrapped:
            lines = len(textwrap.wrap(text, int(0.92 * sum(self.widths[each] for each in columns))))
            if lines > 1:
                size = self.sheet.row_dimensions[row]
                size.height = max(size.height or 0, _LINE_HEIGHT * lines)


def write_workbook(report: Report) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "MDDS Dashboard"
    sections = [*filter(None, [report.overview]), *report.cohorts]
    used = dict.fromkeys([Sheet.SUMMARY, *(_place(part) for section in sections for part in section.parts)])
    places = [
        *(each for each in Sheet if each in used),
        *(each for each in used if not isinstance(each, Sheet)),
    ]
    pages = {place: _Page(book.create_sheet(_sheet_name(place, book.sheetnames))) for place in places}

    summary = pages[Sheet.SUMMARY]
    summary.title(report.title, _TITLE)
    summary.sentences([*report.notices, *report.record])
    for section in sections:
        summary.title(section.title)
        summary.sentences([section.headline, " ".join(section.notes)])
        for part in section.parts:
            title = part.title if section is report.overview else f"{section.title}: {part.title}"
            pages[_place(part)].part(title, part)
    summary.title("How to read this")
    summary.sentences(report.how_to_read)

    return _saved(book, pages.values())


def _place(part: Part) -> str:
    """A course that is called "Summary" still gets a sheet of its own."""
    return part.sheet if isinstance(part.sheet, Sheet) else f" {part.sheet}"


def _sheet_name(wanted: str, taken: Sequence[str]) -> str:
    """As near to the name as Excel allows."""
    name = (
        ILLEGAL_CHARACTERS_RE.sub("", INVALID_TITLE_REGEX.sub("-", wanted))[:_LONGEST_NAME].strip(" '")
        or "Course"
    )
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(each for each in names if each.lower() not in {"history", *map(str.lower, taken)})


def write_one_sheet(title: str, notes: Sequence[str], listing: Listing) -> bytes:
    book = Workbook()
    book.properties.creator = "MDDS Dashboard"
    page = _Page(book.worksheets[0])
    page.part(title, Part(title, listing, Sheet.STUDENTS, " ".join(notes)))
    return _saved(book, [page])


def _saved(book: Workbook, pages: Iterable[_Page]) -> bytes:
    for page in pages:
        page.fit()
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def _number_format(text: str, style: Style) -> str:
    """The format under which Excel shows a number as this text does. The cell keeps it unrounded."""
    if style is Style.COUNT:
        return "#,##0"
    decimals = "0" * len(text.removesuffix("%").partition(".")[2])
    return f"0.{decimals}".removesuffix(".") + ("%" if style is Style.SHARE else "")
