"""Checking a user's own sentence against the library."""

from collections.abc import Sequence

from assistant.answers import Citation, Source, Support, Verdict
from assistant.errors import InputError
from assistant.library import Library
from assistant.limits import MAX_TABLE_PAPERS, checked_text
from assistant.papers import Paper
from assistant.questions.mentions import Standing, find_mentions
from assistant.retrieval import hybrid, reranked
from assistant.sentences import sentences
from assistant.verification.attribution import attribute, in_context, weakest
from assistant.verification.checking import Check

_UNRELATED = -5.0  # the reranker's logit


def verify(library: Library, statement: str, *, papers: Sequence[str] = ()) -> Verdict:
    """Whether the abstracts back it: those of the papers with these ids, or any. Not a verdict on the science."""
    statement = checked_text(statement, "statement")
    if len(papers) > MAX_TABLE_PAPERS:
        raise InputError(
            f"A statement can be checked against at most {MAX_TABLE_PAPERS} papers. Choose fewer, or none."
        )
    candidates = list(library.require(papers).values()) if papers else _related(library, statement)
    if not candidates:
        return Verdict(Support.UNVERIFIED, "No abstract in your library speaks of this.")
    checks: list[Check] = []
    for sentence in sentences(statement):
        previous = [checks[-1].quotes[-1].paper] if checks else []
        checks.append(attribute(sentence, in_context(sentence, candidates, previous)))
    found = weakest(checks)
    cited = list(dict.fromkeys(quote.paper for quote in found.quotes))
    citations = tuple(Citation(cited.index(quote.paper) + 1, *quote.span, quote.text) for quote in found.quotes)
    return Verdict(found.support, found.reason, citations, tuple(Source(n, paper) for n, paper in enumerate(cited, 1)))


def _related(library: Library, statement: str) -> list[Paper]:
    mentions = [m for m in find_mentions(library, statement) if m.standing is Standing.OWNED and m.certain]
    named = library.catalog.papers(number for mention in mentions for number in mention.papers[:4])
    found = [c.paper for c in reranked(statement, hybrid(library, statement, 6)) if c.relevance > _UNRELATED]
    return list(dict.fromkeys([*named.values(), *found]))
