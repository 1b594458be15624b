"""A statement that cites authors is about their paper, and no other."""

import re
from collections.abc import Sequence

from assistant.papers import Paper
from assistant.questions.citations import CITATION, is_citation_of


def citations_in(statement: str) -> list[re.Match[str]]:
    """Only what can be nothing else: "Lovelace et al.", "Lovelace (2019)" and "(Lovelace, 2019)"."""
    return [
        match
        for match in CITATION.finditer(statement)
        if match["surname"].istitle()
        and (match["others"] or match["bracket"] or (match["year"] and _is_bracketed(match)))
    ]


def in_own_voice(statement: str, papers: Sequence[Paper]) -> str:
    """An abstract says "we" where a reader says "Lovelace et al. (2019)"."""
    for match in reversed(citations_in(statement)):
        if any(is_citation_of(paper, match) for paper in papers):
            before, after = statement[: match.start()], statement[match.end() :]
            statement = before[:-1].rstrip() + after[1:] if _is_bracketed(match) else f"{before}we{after}"
    return statement


def _is_bracketed(match: re.Match[str]) -> bool:
    return match.string[: match.start()].endswith("(") and match.string[match.end() :].startswith(")")
