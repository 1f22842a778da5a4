import csv
import html
import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from dashboard import __version__
from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.rounding import Style
from dashboard.reports.audience import Audience
from dashboard.reports.content import build_report
from engine.model.settings import Settings
from tests.helpers import NAN, make_cohort

TAG = "<img src=x onerror=alert(1)>"
HOSTILE = f"Name,{TAG},=HYPERLINK(A1),Viva\n=1+1,70,80,70\n" + "".join(
    f"Pupil{chr(97 + n)},{30 + 5 * n},{95 - n * n % 40},\n" for n in range(12)
)


def cells(path):
    return [
        cell
        for sheet in openpyxl.load_workbook(path)
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    ]


def test_the_web_page_names_no_student_unless_asked_and_records_how_it_was_made(mdds):
    mdds("report", "m.csv", "--out", "r.html", "--cuts", "40,70", m=HOSTILE)
    page = Path("r.html").read_text(encoding="utf-8")
    assert not re.search("Pupil|<img|<script|https?:", page)
    for recorded in (TAG, "0-39, 40-69, 70-100", "Left out: Viva", f"MDDS Dashboard {__version__}"):
        assert recorded in html.unescape(page)
    mdds("report", "m.csv", "--out", "r.html", "--names")
    assert "<td>=1+1</td>" in Path("r.html").read_text(encoding="utf-8")


def test_the_workbook_holds_text_as_typed_and_no_formula(mdds):
    mdds("report", "m.csv", "--out", "r.xlsx", m=HOSTILE)
    assert {"=1+1", TAG, "=HYPERLINK(A1)"} <= {cell.value for cell in cells("r.xlsx")}
    assert {cell.data_type for cell in cells("r.xlsx")} == {"s", "n"}
    statistics = {
        row[0]: row for row in reversed(list(openpyxl.load_workbook("r.xlsx")["Statistics"].values))
    }
    assert statistics[TAG][1:4] == pytest.approx((13, 0, (70 + 12 * 57.5) / 13))


@pytest.mark.skipif(not shutil.which("libreoffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_the_workbook_and_works_nothing_out(mdds, tmp_path):
    mdds("report", "m.csv", "--out", "r.xlsx", m=HOSTILE)
    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,,,,,,,,,-1"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["libreoffice", profile, "--headless", "--convert-to", every_sheet, "r.xlsx"], check=True)
    assert "=1+1" in [row[0] for row in csv.reader(Path("r-Students.csv").read_text().splitlines())]


def test_a_downloaded_list_holds_no_formula():
    written = Listing(Column("=A1", ["=1+1", "@x", "plain"]), Column("n", [-1, 2, NAN], Style.MARK)).to_csv()
    rows = list(csv.reader(io.StringIO(written.decode("utf-8-sig"))))
    assert rows == [["'=A1", "n"], ["'=1+1", "-1"], ["'@x", "2"], ["plain", ""]]


def test_a_report_never_overwrites_the_file_it_reads(mdds):
    mdds("report", "--course", "Databases", "--out", "r.xlsx")
    before = Path("r.xlsx").read_bytes()
    assert mdds("report", "r.xlsx", "--out", "./r.xlsx").status == 2
    assert Path("r.xlsx").read_bytes() == before


def safe_section(scores):
    (section,) = build_report([make_cohort(scores)], Settings(), Audience.SHARE_SAFE, synthetic=False).cohorts
    return section, {part.title: list(part.listing.rows()) for part in section.parts}


def test_share_safe_hides_a_small_count_and_one_more_beside_it():
    first = np.repeat([10, 50, 70, 90], [3, 12, 25, 20]) + np.arange(60) % 5
    section, tables = safe_section(np.column_stack([first, np.repeat([65, 85], 30)]))
    assert tables["Students in each category"] == [
        ("A", 0, "hidden", 0, "hidden", 25, 20),
        ("B", 0, 0, 0, 0, 30, 30),
    ]
    assert "Outcomes" not in tables  # Three failed.
    assert "degree" not in section.headline


def test_share_safe_hides_a_mean_that_would_give_a_count_away():
    _, tables = safe_section(np.column_stack([np.repeat([0, 100], [2, 38]), np.linspace(41, 80, 40)]))
    assert [row[1] for row in tables["Results"]] == ["hidden", 60.5]


def test_share_safe_says_nothing_of_a_cohort_under_ten():
    section, tables = safe_section([[70, 80], [50, 90]] * 4)
    assert (tables, section.notes) == ({}, [])


def test_share_safe_reports_of_the_sample_hold_no_student_and_no_small_count(mdds):
    for name in ("r.xlsx", "r.html"):
        assert mdds("report", "--share-safe", "--out", name).status == 0
    book = cells("r.xlsx")
    counts = [cell.value for cell in book if cell.number_format == "#,##0" and cell.data_type == "n"]
    assert len(counts) > 100
    assert not [count for count in counts if 0 < count < 10]
    text = Path("r.html").read_text(encoding="utf-8") + " ".join(str(cell.value) for cell in book)
    assert not re.search(r"S\d{4}|\b[1-9] (students?|with)\b|\d+ of \d+ students", text)


def test_in_a_half_finished_year_nobody_has_passed_or_failed(mdds):
    mdds(
        "report",
        "m.csv",
        "--out",
        "r.html",
        "--names",
        m="ID,Quiz (15%),Lab (25%),Exam (60%)\nA1,70,80,\nA2,65,20,\n",
    )
    page = Path("r.html").read_text(encoding="utf-8")
    assert "Of 2 students: 2 incomplete (100%)." in page
    assert "Incomplete: awaiting a mark in Exam; 76.25 on the work so far" in page


@pytest.mark.parametrize(("options", "near"), [([], ["A1"]), (["--margin", "5"], ["A2", "A1"])])
def test_a_report_uses_the_borderline_margin(mdds, options, near):
    mdds(
        "report",
        "m.csv",
        "--out",
        "r.html",
        "--names",
        *options,
        m="ID,Quiz (50%),Exam (50%)\nA1,62,40\nA2,30,62\nA3,90,90\n",
    )
    table = (
        Path("r.html")
        .read_text(encoding="utf-8")
        .partition("Borderlines, within")[2]
        .partition("</table>")[0]
    )
    assert re.findall(r"<td>(A\d)</td>", table) == near
