"""Reports to take to a meeting. To add a format, add a row to `WRITERS`."""

from collections.abc import Callable

from dashboard.reports.model import Report
from dashboard.reports.web_page import write_web_page
from dashboard.reports.workbook import write_workbook

WRITERS: dict[str, Callable[[Report], bytes]] = {".html": write_web_page, ".xlsx": write_workbook}
