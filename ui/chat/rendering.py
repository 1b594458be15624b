"""All HTML comes from these templates, which escape every value. No text ever passes through Markdown."""

import re
from collections.abc import Iterable
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from assistant import limits
from assistant.answers import Citation, Source
from assistant.papers import Paper, flags
from assistant.writers.text import byline
from ui.chat.transcript import plain_text

UNEXPECTED = "Something went wrong in the server. Try again; the terminal where it runs has the details."


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.html").render(values)


def source_panel(paper: Paper, citations: Iterable[Citation] = (), number: int | None = None) -> str:
    return render("source", paper=paper, pieces=highlighted(paper.abstract, citations), number=number)


def highlighted(text: str, citations: Iterable[Citation]) -> list[tuple[str, bool]]:
    """The text in pieces, and whether each is cited. Offsets count code points, which JavaScript's don't."""
    pieces, done = [], 0
    for start, end in sorted((citation.start, citation.end) for citation in citations):
        if end > done:
            start = max(start, done)
            pieces += [(text[done:start], False), (text[start:end], True)]
            done = end
    return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]


def around_marks(message: str, sources: Iterable[Source]) -> list[str | Source]:
    """The message in pieces, with the source in place of each mark such as [1]."""
    marked = {f" [{source.number}]": source for source in sources}
    return [marked.get(piece, piece) for piece in re.split(r"( \[\d+\])", message)]


def link(paper: Paper) -> str | None:
    """A record's URL may be anything, `javascript:` included."""
    if paper.doi:
        return f"https://doi.org/{quote(paper.doi)}"
    if paper.url and paper.url.lower().startswith(("https://", "http://")):
        return paper.url
    if paper.arxiv_id:
        return f"https://arxiv.org/abs/{quote(paper.arxiv_id)}"
    return f"https://pubmed.ncbi.nlm.nih.gov/{quote(paper.pmid)}/" if paper.pmid else None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("ui.chat"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        around_marks=around_marks,
        byline=byline,
        counted=counted,
        flags=flags,
        limits=limits,
        link=link,
        plain_text=plain_text,
    )
    return templates
