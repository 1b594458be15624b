"""Papers named as researchers cite them: "Lovelace 2019", "Lovelace et al.", "the Lovelace paper"."""

import re
from collections.abc import Iterator

from assistant.library import Library
from assistant.models.reranker import is_everyday_word
from assistant.papers import Filter, Paper
from assistant.words import STOP_WORDS, fold, stems, without_initials

_SURNAME = r"[^\W\d_]{2,}(?:(?:-|'(?!s\b))[^\W\d_]+)*"
_YEAR = r"(?:19|20)\d\d"
CITATION = re.compile(
    rf"(?P<by>\b(?:the )?(?:paper|study|article|review|one) by )?(?<![\w-])(?P<surname>{_SURNAME})"
    rf"(?P<others> et\.? al\b\.?| and (?:colleagues|co-?workers)| (?:and|&) (?P<second>{_SURNAME})(?=,? \(?{_YEAR}))?"
    rf"(?:'s)?(?:,? ?(?P<bracket>\()?(?P<year>{_YEAR})[a-z]?\b(?(bracket)\)))?(?P<work>(?:'s)? (?:paper|study|"
    rf"article)\b)?"
)
_REPORTS = re.compile(r" (?:find|show|report|conclude|say|argue|propose)\b")
_MONTHS = "January February March April May June July August September October November December"


def cited_papers(library: Library, question: str) -> Iterator[tuple[int, int, list[int]]]:
    """Each citation's place, and the papers that it may mean. A word counts only if it is an author's surname here."""
    at = 0
    while match := CITATION.search(question, at):
        at = match.end("surname")  # in "SPEAR and Lovelace 2019", the second name is still to be tried
        if _reads_as_citation(library, match):
            year = int(match["year"]) if match["year"] else None
            papers = library.catalog.papers(library.catalog.select(Filter(year, year, match["surname"])))
            fitting = {n: paper for n, paper in papers.items() if is_citation_of(paper, match)} or {
                n: paper for n, paper in papers.items() if not match["others"] and _place(match["surname"], paper)
            }
            if fitting:
                at = match.end()
                yield *match.span(), _best_fitting(library, fitting, question.replace(match[0], ""))


def is_citation_of(paper: Paper, citation: re.Match[str]) -> bool:
    has_second = not citation["second"] or _place(citation["second"], paper) is not None
    return _place(citation["surname"], paper) == 0 and has_second and citation["year"] in (None, str(paper.year))


def _reads_as_citation(library: Library, match: re.Match[str]) -> bool:
    """White and Park are surnames and also words, so the sentence must show which is meant."""
    surname = match["surname"]
    if surname.lower() in STOP_WORDS:
        return False
    if match["by"] or (match["others"] and not match["second"]):
        return True
    reports = _REPORTS.match(match.string, match.end()) and match.string[: match.start()].endswith(("did ", "does "))
    if not (match["year"] or match["work"] or reports):
        return False
    is_unused = all(rarity == 1 for rarity in library.keywords.rarity(stems(surname)).values())
    if not surname.istitle():
        return is_unused and not is_everyday_word(surname)
    if match["year"]:  # but not "March 2020" or "Tokyo 2020"
        return surname not in _MONTHS.split() and not library.keywords.with_phrase(f"{surname} {match['year']}", 1)
    return is_unused or bool(reports)


def _place(surname: str, paper: Paper) -> int | None:
    names = (f" {without_initials(author)}" for author in paper.authors)
    return next((at for at, name in enumerate(names) if name.endswith(f" {fold(surname)}")), None)


def _best_fitting(library: Library, papers: dict[int, Paper], rest: str) -> list[int]:
    """The rest of the question may tell an author's papers apart."""
    rarity = library.keywords.rarity(stems(rest))
    fit = {n: sum(rarity.get(stem, 0) for stem in set(stems(paper.label))) for n, paper in papers.items()}
    best = max(fit.values())
    return [number for number in papers if fit[number] == best]
