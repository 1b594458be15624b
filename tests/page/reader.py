"""Someone at the page."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from ui.chat.visitors import COOKIE

PATIENCE = 120_000  # milliseconds; only a failing test waits this long
GPUS = "Which GPUs was FlashSampling tested on?"


class Reader:
    def __init__(self, browser, url, cookie=None, **options):
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        if cookie:
            context.add_cookies([{"name": COOKIE, "value": cookie, "url": url}])
        self.page = page = context.new_page()
        self.mishaps = []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.mishaps.append(str(error)))
        page.on("dialog", lambda dialog: (self.mishaps.append("a script opened a dialog"), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.mishaps.append(line.text))
        page.on("request", self._note_foreign)
        self.box = page.get_by_label("Your question")
        self.source = page.locator(".source")
        self.exchanges = page.locator(".exchange")
        self.go(url)

    def _note_foreign(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.mishaps.append(request.url)

    def go(self, url):
        self.page.goto(url)
        self.page.locator(".welcome, .thread").wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def show(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def send(self, text):
        exchange = self.exchanges.nth(self.exchanges.count())
        self.box.fill(text)
        self.box.press("Enter")
        return exchange

    def ask(self, text):
        exchange = self.send(text)
        exchange.locator("footer").wait_for(state="attached")
        return exchange

    def new_chat(self):
        self.press("New chat")
        expect(self.exchanges).to_have_count(0)

    def confirm(self, verb):
        self.page.get_by_role("dialog").get_by_role("button", name=verb).click()

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.path().read_text(encoding="utf-8")

    def act(self, action, **values):
        """Sends what a button would, though the page shows no such button."""
        self.page.evaluate(
            """(values) => {
                const button = document.body.appendChild(document.createElement("button"));
                Object.assign(button.dataset, values);
                button.click();
                button.remove();
            }""",
            {"action": action, **values},
        )

    def expect_warning(self, words):
        expect(self.page.locator(".toast-wrap")).to_contain_text(words)
