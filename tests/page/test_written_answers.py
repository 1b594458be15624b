"""A read-only server with an LLM, and chats that the first version saved."""

import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from assistant.errors import LibraryError
from assistant.library import Library
from assistant.settings import Settings
from ingest.job import add_feeds
from ingest.sample import sample_feed
from tests.page.reader import GPUS, PATIENCE
from tests.scripted_llm import Reply, scripted_llm
from tests.serving import running_server
from ui.chat.conversations import FORMAT, Conversations

TRUE = "FlashSampling was tested on the H100, H200, B200 and B300 GPUs"
FALSE = "FlashSampling lowers the time per output token by up to 73%"
SAVED_BY = "a" * 64  # the cookie of the visitor in the saved chats


def save_as_format_1(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(Path(__file__).with_name("conversations-format-1.sql").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def stub():
    with scripted_llm("") as running:
        yield running


@pytest.fixture(scope="module")
def server(stub, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    with Library(settings=Settings(library=folder)) as library:
        add_feeds(library, [sample_feed()])
    save_as_format_1(folder / "conversations.sqlite")
    with running_server(folder, "--read-only", env={"ABSTRACTS_MODEL": "stub", "OPENAI_BASE_URL": stub.url}) as running:
        yield running


@pytest.fixture
def llm(stub):
    stub.play(Reply(f"{TRUE} [1]. {FALSE[:30]}", then="hang", ending=f"{FALSE[30:]} [1]."))
    yield stub
    stub.may_end.set()


def test_sentences_stream_in_checked_and_the_withheld_show_on_request(server, llm, open_page):
    reader = open_page(server.url)
    expect(reader.page.locator(".whereabouts")).to_contain_text("written by stub")
    answer = reader.send(GPUS)
    expect(answer.locator(".statement.verified")).to_contain_text(TRUE)
    answer.locator(".cite").click()
    expect(reader.source.locator("mark").first).to_be_visible()
    expect(reader.button("Stop")).to_be_visible()
    expect(open_page(server.url).ask("How many papers are there?")).to_contain_text("13")
    llm.may_end.set()
    expect(reader.button("Send")).to_be_visible()
    expect(answer.get_by_text(FALSE)).to_be_hidden()
    answer.get_by_text("Show what was withheld").click()
    expect(answer.get_by_text(FALSE)).to_be_visible()
    assert FALSE not in reader.download("Download chat")


@pytest.mark.parametrize("leave", ["Stop", "New chat", "reload"])
def test_leaving_an_answer_cancels_the_request_and_keeps_what_was_checked(server, llm, open_page, leave):
    reader = open_page(server.url)
    expect(reader.send(GPUS)).to_contain_text(TRUE)
    reader.page.goto("about:blank") if leave == "reload" else reader.press(leave)
    assert llm.dropped.wait(PATIENCE / 1000)
    reader.go(server.url)
    expect(reader.exchanges).to_contain_text(TRUE)
    expect(reader.exchanges).to_contain_text("Stopped before the answer was complete")


def test_read_only_has_no_handler_that_changes_the_library(server, open_page):
    events = {event["api_name"] for event in httpx.get(f"{server.url}/config", trust_env=False).json()["dependencies"]}
    assert {"ask", "export"} <= events
    assert not events & {"add_files", "add_text", "add_search", "stop_import", "remove"}
    reader = open_page(server.url)
    reader.show("Library")
    reader.page.get_by_label("Select all on this page").click()
    expect(reader.button("Compare")).to_be_visible()
    expect(reader.button("Remove")).to_have_count(0)
    expect(reader.page.get_by_label("Add files")).to_have_count(0)


def test_chats_saved_in_format_1_open_with_every_mark(server, open_page):
    reader = open_page(server.url, cookie=SAVED_BY)
    answer, comparison, check, stopped = (reader.exchanges.nth(n) for n in range(4))
    expect(reader.page.locator(".condition")).to_have_text("From 2015")
    expect(answer.locator(".short-answer")).to_have_text("12%")
    expect(answer.locator(".translation")).to_have_text("Der Ertrag stieg um 12%. translation")
    expect(answer.locator(".support")).to_have_text(["verified", "unverified"])
    expect(answer.locator(".unverified")).to_contain_text("retracted")
    expect(answer.locator(".quoted")).to_contain_text("The cost of each… sentence cut off")
    answer.locator(".cite").first.click()
    expect(reader.source.locator("mark")).to_have_text("Yield rose by 12%.")
    expect(reader.source).to_contain_text("The abstract is cut off here")
    left, right = (column.bounding_box() for column in comparison.locator("section").all())
    assert left["y"] == right["y"]
    expect(check.locator(".verdict")).to_have_text("Not backed")
    expect(stopped).to_contain_text("Stopped before")
    notes = reader.download("Download chat")
    assert "Ropes are the cheaper choice. *(unverified)* [2]" in notes
    assert "> The cost of each *(sentence cut off)* [1]" in notes


def test_chats_of_a_newer_version_are_refused_and_left_alone(tmp_path):
    path = tmp_path / "conversations.sqlite"
    save_as_format_1(path)
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(LibraryError, match="newer version"):
        Conversations(path)
    assert path.read_bytes() == before
