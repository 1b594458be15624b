"""One server for privacy, hostile text, bad input, paging, the keyboard and a phone."""

import json
import secrets

import httpx
import pytest
from playwright.sync_api import expect

from tests.serving import running_server

HOSTILE = "<img onerror=alert(1) src=x> ![a](//127.0.0.1:9/a.png) 2*3*4 n<k then a>b `x` end"
QUESTION = HOSTILE + " ${alert(2)} {{7*7}}"  # Gradio's own two template syntaxes
SENTENCE = "Zorblat sorts 2*3*4 items when n<k then a>b in 12 seconds."
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("visitors")
    hostile = {
        "title": f"Zorblat: {HOSTILE}",
        "abstract": f"We present Zorblat 🌊 𝛼, a sorting method. {SENTENCE} It prints {HOSTILE} at the end.",
        "url": "javascript:alert(3)",
    }
    lakes = [{"title": f"Lake {n}", "abstract": f"Lake number {n} holds {n * 7} kinds of fish."} for n in range(1, 30)]
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, [hostile, *lakes])))
    with running_server(folder / "library", folder / "papers.jsonl") as running:
        yield running


def test_two_browsers_do_not_see_each_others_chats(server, open_page):
    first, second = open_page(server.url), open_page(server.url)
    first.ask("What is Zorblat, my secret project?")
    chat = first.page.locator(".history .title").get_attribute("data-chat")
    second.ask("How many papers are there?")
    second.act("open_chat", chat=chat)
    second.expect_warning("That chat has been deleted")
    second.act("delete_chat", chat=chat)
    second.go(server.url)
    assert "secret" not in second.page.content()
    first.go(server.url)
    expect(first.page.locator(".history .title")).to_have_text(["What is Zorblat, my secret project?"])
    assert "secret" not in first.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")


def test_hostile_text_stays_text_in_every_view(server, open_page):
    reader = open_page(server.url)
    page = reader.page
    expect(reader.ask(QUESTION).locator("h2")).to_have_text(QUESTION)
    expect(page.locator(".history .title")).to_have_text(QUESTION)
    reader.ask("In how many seconds does Zorblat sort items?").locator(".cite").first.click()
    expect(reader.source.locator("mark")).to_have_text(SENTENCE)  # after characters that JavaScript counts twice
    expect(reader.source.locator("h2")).to_have_text(f"Zorblat: {HOSTILE}")
    expect(reader.source.locator(".abstract")).to_contain_text(HOSTILE)
    expect(reader.source.get_by_role("link")).to_have_count(0)
    assert r"\<img onerror=alert(1) src=x\> !\[a\]" in reader.download("Download chat")
    reader.show("Library")
    expect(page.locator(".papers .title").first).to_have_text(f"Zorblat: {HOSTILE}")
    reader.show("Table")
    page.get_by_label("Papers about").fill("Zorblat")
    page.get_by_label("How many").fill("1")
    page.get_by_label("Questions, one on each line").fill(HOSTILE)
    reader.press("Fill in the table")
    expect(page.locator(".grid th")).to_contain_text(["Paper", HOSTILE, f"Zorblat: {HOSTILE}"])
    reader.show("Topics")
    expect(page.locator(".topics")).to_be_visible()
    reader.act("read", paper="<b>x</b>")
    reader.expect_warning("<b>x</b>")
    expect(page.locator(".ours img")).to_have_count(0)


def test_bad_input_says_what_to_do_and_loses_nothing(server, open_page):
    reader = open_page(server.url)
    reader.send("why " * 600 + "?")
    reader.expect_warning("at most 2,000 characters")
    expect(reader.box).to_have_value("why " * 600 + "?")
    reader.act("set_filter", year_from="2024", year_to="2020")
    reader.expect_warning("Put the earlier year first")
    reader.act("set_filter", author="Nobody")
    expect(reader.page.locator(".welcome")).to_contain_text("No paper passes these filters")
    reader.page.get_by_label("Check a sentence").check()
    expect(reader.ask(SENTENCE).get_by_role("alert")).to_contain_text("No paper passes the filters")
    reader.act("remove", count="3")
    reader.expect_warning("The selection has changed")


def test_a_file_that_was_not_uploaded_is_not_read(server, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("A private note about the breeding of racing pigeons, which nobody uploaded to the library.")
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        client.get("/")
        event = next(e["id"] for e in client.get("/config").json()["dependencies"] if e["api_name"] == "add_files")
        call = {"data": [], "fn_index": event, "session_hash": secrets.token_hex(6)}
        client.post("/gradio_api/queue/join", json={**call, "event_data": {"paths": [str(private)]}})
        replies = client.get("/gradio_api/queue/data", params={"session_hash": call["session_hash"]})
        assert "The upload did not arrive" in replies.text
        assert client.get("/page/download/guess").status_code == 404
    assert private.exists()


def test_a_selection_outlasts_paging_and_the_whole_library_exports(server, open_page):
    reader = open_page(server.url)
    page = reader.page
    reader.show("Library")
    page.get_by_text("Export library").click()
    assert len(reader.download("JSON Lines").splitlines()) == 30
    page.get_by_label("Select Lake 3", exact=True).click()
    reader.press("Next")
    expect(page.locator(".pager")).to_contain_text("26–30 of 30")
    expect(page.locator(".papers .tick[aria-checked=true]")).to_have_count(0)
    reader.press("Previous")
    expect(page.get_by_label("Select Lake 3", exact=True)).to_be_checked()
    page.get_by_label("Search the library").fill("giraffe")
    reader.press("Search")
    expect(page.locator(".papers")).to_contain_text("No paper matches “giraffe”")


def test_an_ambiguous_table_is_settled_in_the_page(open_page, tmp_path):
    table = tmp_path / "notes.csv"
    table.write_text("Title,Gist\nMoss on walls,Moss grew on 240 shaded walls.\n")
    with running_server(tmp_path / "library") as empty:
        reader = open_page(empty.url)
        reader.show("Library")
        reader.page.get_by_label("Add files").set_input_files(table)
        expect(reader.page.locator(".import")).to_contain_text("with the field below: Title, Gist")
        reader.page.get_by_label("Column of abstracts").fill("Gist")
        with reader.page.expect_file_chooser() as chooser:
            reader.press("Choose the file again")
        chooser.value.set_files(table)
        expect(reader.page.locator(".papers")).to_contain_text("240 shaded walls")
        expect(reader.page.get_by_label("Column of abstracts")).to_have_count(0)
        reader.page.close()


def test_a_table_stops_with_the_rows_that_it_has(server, open_page):
    reader = open_page(server.url)
    reader.show("Table")
    reader.page.get_by_label("Papers about").fill("lakes")
    reader.page.get_by_label("How many").fill("30")
    reader.page.get_by_label("Questions, one on each line").fill("\n".join(f"How many fish in {n}?" for n in range(10)))
    reader.press("Fill in the table")
    reader.press("Stop reading")
    expect(reader.page.locator("#table")).to_contain_text("Stopped after")
    expect(reader.button("Download CSV")).to_be_visible()


def test_ask_and_open_a_source_by_keyboard(server, open_page):
    reader = open_page(server.url)
    keys, chip = reader.page.keyboard, reader.page.locator(".cite").last
    expect(reader.box).to_be_focused()
    keys.type("What is Zorblat?")
    keys.press("Enter")
    expect(reader.button("Copy")).to_be_visible()
    for _ in range(8):
        if not chip.evaluate("chip => chip === document.activeElement"):
            keys.press("Shift+Tab")
    keys.press("Enter")
    expect(reader.source).to_be_focused()
    keys.press("Escape")
    expect(reader.source).to_have_count(0)
    expect(chip).to_be_focused()


def test_every_view_fits_a_phone(server, open_page):
    reader = open_page(server.url, **PHONE)
    reader.ask("What is Zorblat?").locator(".cite").first.click()
    expect(reader.source.locator("mark").first).to_be_in_viewport()
    reader.press("Close the abstract")
    expect(reader.box).to_be_in_viewport(ratio=1)
    reader.press("Chats")
    expect(reader.button("What is Zorblat?")).to_be_in_viewport(ratio=1)
    for tab, content in {"Library": ".papers", "Table": "#table-papers .fields", "Topics": ".topics"}.items():
        reader.show(tab)
        expect(reader.page.locator(content)).to_be_visible()
        assert reader.page.get_by_role("tabpanel").evaluate("view => view.scrollWidth") <= 360
