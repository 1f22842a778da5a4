import http.client
import subprocess
from urllib.parse import urlsplit

import pytest

from benchmarks.driver import MDDS, ROOT
from tests.dashboard.test_reports import HOSTILE, TAG


@pytest.mark.parametrize(("host", "status"), [("localhost", 101), ("grades.example", 403)])
def test_the_server_checks_the_host_header(dashboard, host, status):
    connection = http.client.HTTPConnection(urlsplit(dashboard).netloc)
    handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    connection.request(
        "GET", "/_stcore/stream", headers={"Host": host, "Sec-WebSocket-Key": "A" * 22 + "==", **handshake}
    )
    assert connection.getresponse().status == status
    connection.close()


def test_the_report_fetches_nothing_runs_nothing_and_prints(browser, write, tmp_path):
    report = tmp_path / "report.html"
    subprocess.run(
        [*MDDS, "report", write("m.csv", HOSTILE), "--names", "--out", report], check=True, cwd=ROOT
    )
    page, events = browser.new_page(), []
    page.on("request", lambda request: events.append(request.url))
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.goto(report.as_uri(), wait_until="networkidle")
    assert events == [report.as_uri()]
    assert {TAG, "=1+1"} <= set(page.locator("td").all_inner_texts())
    assert page.pdf().startswith(b"%PDF")
    page.close()
