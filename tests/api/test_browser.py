import shutil

from playwright.sync_api import expect, sync_playwright

from tests.api.calls import PATIENCE, TOKEN
from tests.conftest import missing


def test_sign_in_then_open_the_page_and_the_docs_with_nothing_from_elsewhere(locked):
    chromium = shutil.which("chromium") or missing("chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(locked.url)
        refused, requested = [], []
        page.on("response", lambda reply: reply.status in (401, 403) and refused.append(reply.url))
        page.get_by_label("Token").fill(TOKEN)
        page.get_by_role("button", name="Sign in").click()
        page.locator("textarea:visible").first.wait_for()
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{locked.url}/docs")
        expect(page.get_by_text("/v1/chat/completions").first).to_be_visible(timeout=PATIENCE * 1000)
    assert refused == []
    assert [url for url in requested if not url.startswith((locked.url, "data:", "blob:"))] == []
