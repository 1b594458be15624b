"""Answers and papers as plain text."""

from dataclasses import replace
from itertools import groupby

from assistant.answers import Answer, Layout, Statement, Support
from assistant.papers import Paper, flags


def byline(paper: Paper) -> str:
    authors = " and ".join(paper.authors) if len(paper.authors) < 3 else f"{paper.authors[0]} et al."
    return " · ".join(str(part) for part in (authors, paper.year, paper.venue) if part)


def reference(paper: Paper) -> str:
    warnings = f" ({', '.join(flags(paper))})" if flags(paper) else ""
    return " · ".join(filter(None, (paper.label, byline(paper)))) + warnings


def marks(statement: Statement) -> str:
    return "".join(f"[{number}]" for number in dict.fromkeys(citation.source for citation in statement.citations))


def with_text(answer: Answer) -> Answer:
    labels = {source.number: source.paper.label for source in answer.sources}
    parts = [answer.short_answer, answer.message]
    if answer.layout is Layout.PROSE:
        parts.append(" ".join(map(_sentence, answer.statements)))
    else:
        for number, statements in groupby(answer.statements, lambda statement: statement.citations[0].source):
            parts.append(f"{labels[number]}\n{' '.join(map(_sentence, statements))}")
    parts.append("\n".join(f"Note: {note}" for note in answer.notes))
    return replace(answer, text="\n\n".join(filter(None, parts)))


def _sentence(statement: Statement) -> str:
    text = f"{statement.text.rstrip('.…')}… (cut off)" if statement.cut_off else statement.translation or statement.text
    return f"{text} {marks(statement)}" + (" (unverified)" if statement.support is Support.UNVERIFIED else "")
