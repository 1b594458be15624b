"""Papers named as researchers cite them: "Lovelace 2019", "Lovelace et al.", "the Lovelace paper"."""

import re
from collections.abc import Iterator

from assistant.library import Library
from assistant.models.reranker import is_everyday_word
from assistant.papers import Filter, Paper
from assistant.words import STOP_WORDS, fold, stems

_SURNAME = r"[^\W\d_]{2,}(?:(?:-|'(?!s\b))[^\W\d_]+)*"
_CITATION = re.compile(
    rf"(?P<by>\b(?:the )?(?:paper|study|article|review|one) (?:by|from) )?(?<![\w-])(?P<surname>{_SURNAME})"
    rf"(?P<others> et\.? al\b\.?| and (?:colleagues|co-?workers)| (?:and|&) {_SURNAME}(?=,? \(?(?:19|20)\d\d))?(?:'s)?"
    r"(?:,? ?\(?(?P<year>(?:19|20)\d\d)[a-z]?\b\)?)?(?P<work>(?:'s)? (?:paper|study|article)\b)?"
)
_REPORTS = re.compile(r" (?:find|show|report|conclude|say|argue|propose)\b")
_READ = 200  # papers of one surname


def cited_papers(library: Library, question: str) -> Iterator[tuple[int, int, list[int]]]:
    """Each citation's place, and the papers that it may mean. A word counts only if it is an author's surname here."""
    for match in _CITATION.finditer(question):
        if not _reads_as_citation(library, match):
            continue
        year = int(match["year"]) if match["year"] else None
        numbers = library.catalog.select(Filter(year, year, match["surname"]))[:_READ]
        places = {n: _place(match["surname"], paper) for n, paper in library.catalog.papers(numbers).items()}
        meant = [n for n, place in places.items() if place == 0] or [n for n, place in places.items() if place]
        if meant:
            yield *match.span(), _best_fitting(library, meant, question.replace(match[0], ""))


def without_citation_of(paper: Paper, statement: str) -> str:
    """An abstract says "we" where a reader says "Lovelace et al. (2019)"."""

    def spoken(match: re.Match[str]) -> str:
        is_own = _place(match["surname"], paper) is not None and match["year"] in (None, str(paper.year))
        if not (is_own and (match["others"] or match["year"])):
            return match[0]
        return "" if statement[match.start() - 1 : match.start()] == "(" else "we"

    return _CITATION.sub(spoken, statement).replace(" ()", "")


def _reads_as_citation(library: Library, match: re.Match[str]) -> bool:
    """White and Park are surnames and also words, so the sentence must show which is meant."""
    surname = match["surname"]
    if surname.lower() in STOP_WORDS:
        return False
    if match["by"] or (match["others"] and " et" in match["others"]):
        return True
    reports = _REPORTS.match(match.string, match.end()) and match.string[: match.start()].endswith(("did ", "does "))
    if not (match["others"] or match["year"] or match["work"] or reports):
        return False
    is_unused = all(rarity == 1 for rarity in library.keywords.rarity(stems(surname)).values())
    if surname.istitle():
        return is_unused or bool(match["others"] or reports) or (bool(match["year"]) and _opens_phrase(match))
    return is_unused and not is_everyday_word(surname)


def _opens_phrase(match: re.Match[str]) -> bool:
    return "(" in match[0] or bool(re.search(r"\b(?:did|does|summari[sz]e) $", match.string[: match.start()], re.I))


def _place(surname: str, paper: Paper) -> int | None:
    """Of "Lovelace, Ada", "Ada Lovelace" and "Lovelace AA" alike."""
    names = (re.sub(r"(?: [A-Z]{1,3}\.?)+$", "", author.partition(",")[0]) for author in paper.authors)
    return next((at for at, name in enumerate(names) if f" {fold(name)}".endswith(f" {fold(surname)}")), None)


def _best_fitting(library: Library, numbers: list[int], rest: str) -> list[int]:
    """The rest of the question may tell an author's papers apart."""
    rarity = library.keywords.rarity(stems(rest))
    papers = library.catalog.papers(numbers)
    fit = {n: sum(rarity.get(stem, 0) for stem in set(stems(paper.label))) for n, paper in papers.items()}
    return [number for number in papers if fit[number] == max(fit.values())]
