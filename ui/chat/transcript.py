"""Conversations as text to take away."""

import re
from collections.abc import Iterable, Iterator

from assistant.answers import Answer, Source, Statement, Support
from assistant.papers import Paper
from assistant.writers.text import reference
from ingest.formats.export import ExportFormat, bibtex_key, export_papers
from ui.chat.conversations import Exchange


def plain_text(exchange: Exchange) -> str:
    """For the clipboard: the reply and the references that its marks point to."""
    lines = [exchange.answer.text] if exchange.answer else []
    if verdict := exchange.verdict:
        lines += [exchange.prompt, f"{verdict.support.capitalize()}: {verdict.reason}"]
        lines += [f"“{citation.quote}” [{citation.source}]" for citation in verdict.citations]
    references = [f"[{source.number}] {reference(source.paper)}" for source in _cited(exchange)]
    return "\n".join([*lines, "", *references]).strip()


def markdown(exchanges: Iterable[Exchange]) -> str:
    """The whole conversation, then BibTeX for what it cites."""
    blocks = ["# Ask the Abstracts"]
    papers: dict[str, Paper] = {}
    for exchange in exchanges:
        blocks += _exchange(exchange)
        papers |= {source.paper.id: source.paper for source in _cited(exchange)}
    if papers:
        bibtex = "".join(export_papers(papers.values(), ExportFormat.bibtex))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", bibtex))])
        blocks += ["## BibTeX", f"{fence}bibtex\n{bibtex.strip()}\n{fence}"]
    return "\n\n".join(blocks) + "\n"


def _cited(exchange: Exchange) -> list[Source]:
    """A refusal's sources are only the nearest papers, and no references."""
    numbers = {citation.source for claim in exchange.claims for citation in claim}
    return [source for source in exchange.sources if source.number in numbers]


def _exchange(exchange: Exchange) -> Iterator[str]:
    yield f"## {'Check: ' if exchange.is_check else ''}{_literal(exchange.prompt)}"
    if exchange.scope:
        yield f"*{_literal('; '.join(exchange.scope))}*"
    if exchange.answer:
        yield from _answer(exchange.answer)
    if verdict := exchange.verdict:
        yield f"**{verdict.support.capitalize()}.** {_literal(verdict.reason)}"
        yield from (f"> {_literal(citation.quote)} [{citation.source}]" for citation in verdict.citations)
    if not exchange.complete:
        yield f"*{_literal(exchange.error or 'Stopped before the answer was complete.')}*"
    if cited := _cited(exchange):
        yield "\n".join(f"- [{s.number}] {_literal(reference(s.paper))} `{bibtex_key(s.paper)}`" for s in cited)


def _answer(answer: Answer) -> Iterator[str]:
    if answer.short_answer:
        yield f"**{_literal(answer.short_answer)}**"
    if answer.message:
        yield from map(_literal, filter(None, answer.message.splitlines()))
    for statement in answer.statements:
        yield _statement(statement)
        if statement.translation:
            yield f"*Translation:* {_literal(statement.translation)}"
    yield from (f"*{_literal(note)}*" for note in answer.notes)


def _statement(statement: Statement) -> str:
    marks = "".join(dict.fromkeys(f"[{citation.source}]" for citation in statement.citations))
    text = _literal(statement.text) + (" *(sentence cut off)*" if statement.cut_off else "")
    return f"> {text} {marks}" if statement.support == Support.QUOTED else f"{text} *({statement.support})* {marks}"


def _literal(text: str) -> str:
    """Stays this very text in a Markdown viewer: no emphasis, images, HTML or maths."""
    return re.sub(r"[\\`*_\[\]<>&$~|#]|^[-+]", r"\\\g<0>", " ".join(text.split()))
