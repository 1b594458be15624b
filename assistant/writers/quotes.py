"""With no LLM, an answer is the abstracts' own sentences."""

from collections.abc import Iterable

from assistant.answers import Answer, Citation, Layout, Source, Statement, Status, Support
from assistant.evidence.quotes import Evidence
from assistant.papers import Paper
from assistant.writers.text import with_text


def write_quotes(evidence: Evidence, numbered_already: Iterable[Paper] = ()) -> Answer:
    papers = list(dict.fromkeys([*numbered_already, *(quote.paper for quote in evidence.quotes)])) or list(
        evidence.papers
    )
    quotes = list(evidence.quotes)
    if evidence.layout is not Layout.PROSE:
        quotes.sort(key=lambda quote: papers.index(quote.paper))
    statements = tuple(
        Statement(q.text, (Citation(papers.index(q.paper) + 1, *q.span, q.text),), Support.QUOTED, q.cut_off)
        for q in quotes
    )
    sources = tuple(Source(number, paper) for number, paper in enumerate(papers, 1))
    warnings = source_notes(sources) if evidence.status in (Status.ANSWERED, Status.NOT_STATED) else []
    answer = Answer(
        question=evidence.inquiry.request.question,
        status=evidence.status,
        short_answer=evidence.short_answer,
        message=evidence.message,
        layout=evidence.layout,
        statements=statements,
        sources=sources,
        notes=(*evidence.inquiry.notes, *evidence.notes, *warnings),
    )
    return with_text(answer)


def source_notes(sources: Iterable[Source]) -> list[str]:
    """What a reader must know about the papers cited."""
    papers: dict[int, Paper] = {source.number: source.paper for source in sources}
    wordings = {
        "retracted": ("{} has been retracted or withdrawn.", "{} have been retracted or withdrawn."),
        "truncated": (
            "The abstract of {} is cut off; the rest may say more.",
            "The abstracts of {} are cut off; the rest may say more.",
        ),
        "sample": (
            "{} is a model-written sample, not the authors' abstract.",
            "{} are model-written samples, not the authors' abstracts.",
        ),
    }
    notes = []
    for flag, (one, several) in wordings.items():
        if flagged := [f"[{number}]" for number, paper in papers.items() if getattr(paper, flag)]:
            notes.append((one if len(flagged) == 1 else several).format("".join(flagged)))
    return notes
