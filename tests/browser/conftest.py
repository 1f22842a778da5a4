import os

import pytest

from benchmarks.driver import CHROMIUM, MDDS, Visitor, chromium, serving


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("there is no Chromium or Chrome on the PATH")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def dashboard(browser, tmp_path_factory):
    """A server that tests share, and so must not save to."""
    with serving(*MDDS, "--no-browser", "--workspace", tmp_path_factory.mktemp("empty")) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Every visit is also checked for errors, and for requests to any other host."""
    visitors = []

    def open_page(address, **options):
        visitors.append(Visitor(browser, address, **options))
        return visitors[-1]

    yield open_page
    seen = [(each.outside_requests, each.errors, "Something went wrong" in each.text) for each in visitors]
    for each in visitors:
        each.page.close()
    assert seen == [([], [], False)] * len(visitors)


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file
