"""Number formats in each kind of workbook, and files that only look like workbooks."""

import io
import subprocess
import zipfile

import pytest

from engine.model.errors import InputError
from tests.helpers import FIXTURES, read, read_path, scores_of, workbook


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_number_formats_mean_the_same_in_each(kind):
    """The IDs are 7 and 12 under 0000; Quiz is 0.5 under 0%; Essay is 61.5 under 0.0_%, which only pads."""
    (cohort,) = read_path(FIXTURES / f"number_formats.{kind}").cohorts
    assert scores_of(cohort) == {"0007": [50, 50, 61.5], "0012": [85, 72.5, 90]}


def archive(*names):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as parts:
        for name in names:
            parts.writestr(name, "<x/>")
    return output.getvalue()


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["marks.csv"], "zip archive.*Unpack it"),
        (["[Content_Types].xml", "word/document.xml"], "such as Word's"),
    ],
)
def test_another_kind_of_zip_file_is_called_what_it_is(names, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(archive(*names))
    assert "Excel" not in str(refusal.value)


def test_a_crash_is_not_blamed_on_the_size(monkeypatch):
    def crash(command, **options):
        raise subprocess.CalledProcessError(-11, command, stderr=b"")

    monkeypatch.setattr(subprocess, "run", crash)
    with pytest.raises(InputError, match="stopped unexpectedly, with status -11"):
        read(workbook([["ID", "Exam"], ["A1", 70]]))
