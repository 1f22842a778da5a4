"""The formats of a report. To add one, add a row to `WRITERS`."""

from collections.abc import Callable

from dashboard.reports.excel import write_workbook
from dashboard.reports.model import Report
from dashboard.reports.web_page import write_web_page

WRITERS: dict[str, Callable[[Report], bytes]] = {".html": write_web_page, ".xlsx": write_workbook}
