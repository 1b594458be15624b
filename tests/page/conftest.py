import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import missing
from tests.page.reader import PATIENCE, Reader


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or missing("chromium is not installed")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Each call is another browser, with cookies of its own. None may meet a script error or another host."""
    readers = []

    def open_page(url, **options):
        readers.append(Reader(browser, url, **options))
        return readers[-1]

    yield open_page
    for reader in readers:
        reader.page.context.close()
    assert [mishap for reader in readers for mishap in reader.mishaps] == []
