import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.cleaning import is_truncated
from ingest.formats import read_paths, read_text
from tests.formats.reading import FIRST, SECOND, THIRD, from_text, items_of, texts

ABSTRACTS = [FIRST, SECOND, THIRD]
TITLES = ["Moss on stone walls", "Can sorting networks skip work?", "Tides in Narrow Bays"]


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([None, *range(50, 130)]), st.sampled_from(["\n\n", "\n \n\n", "\n\n---\n\n", "\n***\n"]))
def test_untitled_abstracts_at_any_width(width: int | None, separator: str) -> None:
    text = separator.join(textwrap.fill(abstract, width or 9999) for abstract in ABSTRACTS)
    assert texts(from_text(text)) == [(None, abstract) for abstract in ABSTRACTS]


@pytest.mark.parametrize("heading", ["", "Search results\n", "Search results\n\n", "# Search results\n\n"])
@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_a_heading_is_neither_a_paper_nor_a_title(heading: str, separator: str) -> None:
    feed = read_text(heading + separator.join(ABSTRACTS), "pasted")
    assert texts(items_of(feed)) == [(None, abstract) for abstract in ABSTRACTS]
    assert ("Search results" in "".join(feed.notes())) == bool(heading)


@pytest.mark.parametrize("width", [72, 9999])
@pytest.mark.parametrize(
    "layout",
    [
        "{title}\n{abstract}\n\n",
        "{title}\n{abstract}\n",
        "{title}\n\n{abstract}\n\n",
        "{number}. {title}\nA. Author, B. Writer\n{abstract}\n\n",
        "## {title}\n{abstract}\n",
        "**{title}**\n\n{abstract}\n\n",
        "{title}\n=====\n\n{abstract}\n\n",
        "Paper {number}\nTitle: {title}\nAbstract: {abstract}\nKeywords: a, b\n\n",
        "{title}\n\nAbstract\n{abstract}\n\n",
    ],
)
def test_titles(layout: str, width: int) -> None:
    papers = list(zip(TITLES, ABSTRACTS, strict=True))
    text = "".join(
        layout.format(number=number, title=title, abstract=textwrap.fill(abstract, width))
        for number, (title, abstract) in enumerate(papers, 1)
    )
    assert texts(from_text(text)) == papers


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_titles_with_full_stops(separator: str) -> None:
    papers = [("Moss grows on walls.", FIRST), ("Networks can skip work.", SECOND)]
    assert texts(from_text("\n\n".join(map(separator.join, papers)))) == papers


def test_title_that_is_wrapped_too() -> None:
    title = "How fast moss grows on the north side of stone walls: a study of granite, slate and brick in two seasons"
    assert texts(from_text(f"{textwrap.fill(title, 60)}\n{textwrap.fill(FIRST, 60)}")) == [(title, FIRST)]


def test_short_abstracts_are_papers() -> None:
    abstracts = ["Moss grows in shade.", FIRST, "Tides follow the wind. They do, however, lag.", "Sorting is slow."]
    assert texts(from_text("\n\n".join(abstracts))) == [(None, abstract) for abstract in abstracts]


def test_sections_and_paragraphs_stay_with_their_abstract() -> None:
    sections = [f"Background: {FIRST}", "Methods: We counted.", f"Results: {SECOND}"]
    text = "\n\n".join([*sections, f"{FIRST}\n{THIRD}", SECOND, THIRD])
    assert [record.abstract for record in from_text(text)] == [" ".join(sections), f"{FIRST} {THIRD}", SECOND, THIRD]


def test_search_page_saved_as_text(shared_data: Path) -> None:
    (feed,) = read_paths([shared_data / "epilogue/papers.txt"])
    records = items_of(feed)
    assert [(record.title, record.arxiv_id) for record in records] == [(None, None)] * 13
    assert [number for number, record in enumerate(records, 1) if not is_truncated(record.abstract)] == [5, 8, 13]
    assert not any(sign in record.abstract for record in records for sign in "\\$")
