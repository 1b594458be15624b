"""From an export to the references, and back a week later, in one browser."""

import csv
import io
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.page.reader import GPUS
from tests.serving import running_server

PAPERS = [
    (
        "ZipKern: fused kernels for attention",
        2021,
        "Attention is slow on long inputs. We present ZipKern, a fused GPU kernel for attention. "
        "ZipKern achieves a 3.1x speedup over the standard kernel on an A100 GPU.",
    ),
    (
        "TileFlow: scheduling matrix multiplication",
        2023,
        "We present TileFlow, a compiler that schedules GPU kernels for matrix multiplication. "
        "TileFlow achieves a 1.8x speedup over a vendor library on an H100 GPU.",
    ),
    (
        "Walking and blood pressure",
        2019,
        "We ran a randomised trial of daily walking in 240 adults with hypertension. "
        "Walking lowered systolic blood pressure by 6 mmHg.",
    ),
    (
        "Salt and blood pressure",
        2020,
        "We followed 900 adults with hypertension for two years. Eating less salt lowered their blood pressure.",
    ),
]
EXPORT = "".join(
    f"TY  - JOUR\nTI  - {title}\nAU  - Author, A.\nPY  - {year}\nDO  - 10.0000/{year}\nAB  - {abstract}\nER  - \n\n"
    for title, year, abstract in PAPERS
)
PASTED = "Sleep was recorded in 52 nurses with hypertension. Short sleep went with higher blood pressure."


@contextmanager
def slow_openalex(may_reply):
    words = ["Coral", "reefs", "bleach", "when", "the", "sea", "warms", "by", "two", "degrees."]
    work = {"id": "W1", "title": "Coral bleaching", "abstract_inverted_index": {w: [n] for n, w in enumerate(words)}}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            may_reply.wait()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"meta": {"count": 1}, "results": [work]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            may_reply.set()
            server.shutdown()


def test_the_afternoon(open_page, tmp_path):
    may_reply = threading.Event()
    with (
        slow_openalex(may_reply) as openalex,
        running_server(tmp_path, "--sample", env={"ABSTRACTS_OPENALEX_URL": openalex}) as server,
    ):
        reader = open_page(server.url)
        try_the_sample(reader)
        add_an_export_and_pasted_text(reader)
        chat_while_a_search_is_added(reader, server.url, may_reply)
        choose_a_topic(reader)
        filter_by_year(reader)
        compare_and_export(reader)
        ask_about_the_selection_and_check_a_sentence(reader)
        remove_the_selection(reader)
    with running_server(tmp_path) as server:
        reader.go(server.url)
        come_back(reader)


def try_the_sample(reader):
    expect(reader.page.locator(".whereabouts")).to_contain_text("No text leaves this computer")
    reader.press(GPUS)
    reader.button("Source 1: FlashSampling").first.click()
    expect(reader.source.locator("mark")).to_contain_text("(H100, H200, B200, B300)")
    expect(reader.source).to_contain_text("model-written sample")
    reader.press("Copy")
    expect(reader.button("Copied")).to_be_visible()
    assert "[1] FlashSampling" in reader.page.evaluate("navigator.clipboard.readText()")
    refusal = reader.ask("What is the capital of Australia?")
    expect(refusal).to_contain_text("No abstract")
    expect(refusal.locator(".cite")).to_have_count(0)


def add_an_export_and_pasted_text(reader):
    page, report = reader.page, reader.page.locator(".import")
    reader.show("Library")
    expect(page.locator(".tally")).to_contain_text("13 papers")
    files = {"search.ris": EXPORT.encode(), "nothing.txt": b""}
    page.get_by_label("Add files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    expect(report).to_contain_text("search.ris 4 records: 4 added")
    expect(report).to_contain_text("The built-in sample was removed")
    expect(report).to_contain_text("The file is empty")
    expect(page.locator(".tally")).to_contain_text("4 papers")
    page.get_by_text("Paste abstracts").click()
    page.get_by_label("Abstracts to add").fill(PASTED)
    reader.press("Add these")
    expect(page.locator(".tally")).to_contain_text("5 papers")


def chat_while_a_search_is_added(reader, url, may_reply):
    page = reader.page
    page.get_by_text("Search arXiv, PubMed or OpenAlex").click()
    page.get_by_label("Search for").fill("coral")
    page.get_by_label("Where").select_option("OpenAlex")
    reader.press("Add results")
    expect(page.get_by_role("progressbar", name="Import")).to_be_visible()
    reader.go(url)
    expect(reader.exchanges).to_have_count(2)
    reader.new_chat()
    expect(reader.ask("What speedup does ZipKern achieve?")).to_contain_text("3.1x")
    reader.show("Library")
    expect(page.get_by_role("progressbar", name="Import")).to_be_visible()
    may_reply.set()
    expect(page.locator(".import")).to_contain_text("1 record: 1 added")
    expect(page.locator(".tally")).to_contain_text("6 papers")


def choose_a_topic(reader):
    reader.show("Chat")
    reader.ask("What are these papers about?").locator(".own-words .cite").first.click()
    expect(reader.source).to_contain_text("Source 1")
    reader.show("Topics")
    expect(reader.page.locator(".years .year")).to_have_text(["2019", "2020", "2021", "2022", "2023"])
    topic = reader.page.locator(".topics > li", has_text="ZipKern: fused")
    expect(topic).not_to_contain_text("Salt")
    topic.get_by_text("Ask about this topic").click()
    expect(reader.page.locator(".condition")).to_contain_text("Topic:")
    expect(reader.ask("How much did walking lower blood pressure?")).not_to_contain_text("6 mmHg")
    reader.page.locator(".condition").click()
    expect(reader.page.locator(".condition")).to_have_count(0)
    expect(reader.ask("How much did walking lower blood pressure?")).to_contain_text("6 mmHg")


def filter_by_year(reader):
    reader.new_chat()
    reader.page.get_by_text("Filter", exact=True).click()
    reader.page.get_by_label("From year").fill("2020")
    reader.press("Apply")
    expect(reader.page.locator(".condition")).to_have_text("From 2020")
    answer = reader.ask("Which papers are about blood pressure?")
    expect(answer).to_contain_text("Salt and blood pressure")
    expect(answer).not_to_contain_text("Walking")


def compare_and_export(reader):
    page = reader.page
    reader.show("Library")
    page.get_by_label("Search the library").fill("GPU")
    reader.press("Search")
    expect(page.locator(".tally")).to_contain_text("2 papers found")
    page.get_by_label("Select all on this page").click()
    expect(page.locator(".tally")).to_contain_text("2 selected")
    page.get_by_text("Export", exact=True).click()
    assert sorted(re.findall("DO  - (.*)", reader.download("RIS"))) == ["10.0000/2021", "10.0000/2023"]

    reader.press("Compare")
    page.get_by_label("Questions, one on each line").fill("What speedup?\nHow many patients?")
    reader.press("Fill in the table")
    cells = page.locator(".grid tr", has_text="TileFlow:").locator("td")
    expect(cells).to_contain_text(["1.8x", "not stated"])
    cells.first.get_by_role("button").click()
    expect(reader.source.locator("mark")).to_contain_text("TileFlow achieves a 1.8x speedup")
    expect(reader.source.get_by_role("link")).to_have_attribute("href", "https://doi.org/10.0000/2023")
    rows = {row["Year"]: row for row in csv.DictReader(io.StringIO(reader.download("Download CSV")))}
    assert rows["2021"]["What speedup? (quote)"].startswith("ZipKern achieves a 3.1x speedup")


def ask_about_the_selection_and_check_a_sentence(reader):
    reader.show("Library")
    reader.press("Ask about these")
    expect(reader.page.locator(".condition")).to_have_text("Only these 2 papers")
    expect(reader.ask("Compare ZipKern and TileFlow").locator(".comparison section")).to_have_count(2)
    reader.page.get_by_label("Check a sentence").check()
    expect(reader.ask("ZipKern achieves a 3.1x speedup.").locator(".verdict")).to_have_text("Verified")
    expect(reader.ask("ZipKern achieves a 9.5x speedup.").locator(".verdict")).to_have_text("Not backed")
    notes = reader.download("Download chat")
    assert "## Compare ZipKern and TileFlow" in notes
    assert sorted(re.findall(r"doi = \{(.*)\}", notes)) == ["10.0000/2021", "10.0000/2023"]


def remove_the_selection(reader):
    reader.show("Library")
    reader.press("Remove")
    reader.confirm("Cancel")
    reader.page.get_by_label("Search the library").fill("")
    expect(reader.page.locator(".tally")).to_contain_text("2 selected · 6 papers")
    reader.press("Remove")
    reader.confirm("Remove")
    expect(reader.page.locator(".tally")).to_have_text("4 papers")


def come_back(reader):
    """The chat that was open is open again, and still shows the papers that have been removed."""
    expect(reader.exchanges).to_have_count(3)
    expect(reader.page.locator(".condition")).to_have_text("Only these 2 papers")
    reader.exchanges.nth(1).locator(".cite").first.click()
    expect(reader.source).to_contain_text(PAPERS[0][2])
    chats = reader.page.locator(".history .title")
    expect(chats).to_have_count(5)
    reader.press(GPUS)
    expect(reader.exchanges.first).to_contain_text("B300")
    reader.press(f"Delete chat: {GPUS}")
    reader.confirm("Delete")
    expect(chats).to_have_count(4)
    expect(reader.exchanges).to_have_count(0)
