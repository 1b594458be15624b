"""Answers from a paper's record: who wrote it, when and where."""

from collections.abc import Sequence

from assistant.answers import Status
from assistant.evidence.quotes import Evidence
from assistant.evidence.refusals import short_label
from assistant.papers import Paper
from assistant.questions.inquiry import Inquiry

_FIELDS = {
    "authors": "who wrote it",
    "year": "its year",
    "venue": "where it appeared",
    "link": "a DOI or link",
    "title": "its title",
}


def record_evidence(inquiry: Inquiry, papers: Sequence[Paper]) -> Evidence:
    facts = [_fact(paper, inquiry.subject) for paper in papers]
    lines = [
        f"{short_label(paper)} [{number}] {fact.rstrip('.')}."
        if fact
        else (
            f"{short_label(paper)} [{number}] is here, but its record doesn't give {_FIELDS[inquiry.subject]}. "
            "Add an export that has it."
        )
        for number, (paper, fact) in enumerate(zip(papers, facts, strict=True), 1)
    ]
    status = Status.ABOUT_LIBRARY if any(facts) else Status.NOT_STATED
    return Evidence(inquiry, status, papers=tuple(papers), message="\n".join(lines))


def _fact(paper: Paper, field: str) -> str | None:
    separator = "; " if any("," in author for author in paper.authors) else ", "
    identifiers = {"DOI": paper.doi, "arXiv id": paper.arxiv_id, "PMID": paper.pmid, "link": paper.url}
    identifiers |= {"link": None} if paper.doi else {}
    wording, value = {
        "authors": ("is by", separator.join(paper.authors)),
        "year": ("is from", paper.year),
        "venue": ("appeared in", paper.venue),
        "link": ("has the", ", ".join(f"{name} {value}" for name, value in identifiers.items() if value)),
        "title": ("is titled", paper.title and f"“{paper.title}”"),
    }[field]
    dated = f" ({paper.year})" if paper.year and field in ("authors", "venue") else ""
    return f"{wording} {value}{dated}" if value else None
