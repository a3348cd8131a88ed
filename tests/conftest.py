import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import castlist
from helpers import EXAMPLE

# A shell starts a background job deaf to Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of corpora. docs/data.md says what goes in it."""
    if not os.environ.get("CASTLIST_DATA"):
        pytest.skip("set CASTLIST_DATA to the folder of corpora")
    return Path(os.environ["CASTLIST_DATA"]).resolve()


@pytest.fixture(scope="session")
def launch_day():
    return castlist.analyze(EXAMPLE)


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path and not os.environ.get("CI"):
        pytest.skip("put chromium or google-chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def show(browser, tmp_path):
    page, trouble = browser.new_page(offline=True), []
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))

    def opened(cast, story):
        castlist.save_report(cast, story, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []
