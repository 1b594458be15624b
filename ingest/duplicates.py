"""Which cleaned records describe the same paper, and the paper that they add up to."""

import re
from collections.abc import Sequence
from typing import Any

from rapidfuzz import fuzz

from assistant.names import paper_names
from assistant.papers import Paper
from assistant.words import fold, without_initials
from ingest.cleaning import is_truncated
from ingest.records import Record

_IDENTIFIERS = ("doi", "pmid", "arxiv_id")
_KEY_WORDS = 10
_NEAR_EQUAL = 90  # percent
_RELATED = 65
_DISTINCTIVE_TEXT = 20  # words; shorter ones may be boilerplate
_SAME_OPENING = 50
_DISTINCTIVE_TITLE = 4
_LABEL_WORDS = 8


def identities(record: Record) -> list[str]:
    """Keys under which a possible duplicate is looked up. `same_paper` decides."""
    keys = [f"{name}:{value}" for name in _IDENTIFIERS if (value := getattr(record, name))]
    if title := _squeezed(record.title):
        keys.append(f"title:{title}")
    if words := fold(record.abstract or "").split():
        keys += ["opens:" + " ".join(words[:_KEY_WORDS]), "closes:" + " ".join(words[-_KEY_WORDS:])]
    return keys


def same_paper(a: Record, b: Record) -> bool:
    if a.sample != b.sample:
        return False
    titles, texts = _likeness(a.title, b.title), _likeness(a.abstract, b.abstract)
    agreements = _agreements(a, b)
    if any(agreements):
        # The abstracts of a conference often share the DOI of their supplement, so a DOI alone is not proof.
        only_a_doi = sum(agreements) == 1 and bool(_doi(a)) and _doi(a) == _doi(b)
        likenesses = [likeness for likeness in (titles, texts) if likeness is not None]
        return not only_a_doi or (max(likenesses) >= _RELATED if likenesses else all(agreements))
    if agreements or (a.authors and b.authors and not _surnames(a) & _name_words(b) and texts != 100):
        return False
    same_title = bool(a.title and b.title) and _squeezed(a.title) == _squeezed(b.title)
    telling_title = same_title and len(fold(a.title or "").split()) >= _DISTINCTIVE_TITLE
    same_year = a.year is not None and a.year == b.year
    if texts is None:
        return telling_title and same_year
    if telling_title:
        return texts >= _NEAR_EQUAL or (same_year and (texts >= _RELATED or bool(a.authors and b.authors)))
    if titles is not None and not same_title and titles < _NEAR_EQUAL:
        return False
    if fold(a.abstract or "") == fold(b.abstract or ""):
        return True
    # With no title to go by, other figures mean a sister study, unless a long opening shows a new version.
    is_long = min(len((record.abstract or "").split()) for record in (a, b)) >= _DISTINCTIVE_TEXT
    return (is_long and texts >= _NEAR_EQUAL and _same_figures(a, b)) or (
        titles is None and texts >= _RELATED and _same_opening(a, b)
    )


def belongs(record: Record, group: Sequence[Record]) -> bool:
    """A record that has no DOI must not chain two papers with different ones together."""
    if are_strangers([record], group):
        return False
    if any(any(_agreements(record, other)) for other in group):
        return True
    return not any(_agreements(record, other) for other in group) and any(same_paper(record, o) for o in group)


def are_strangers(first: Sequence[Record], second: Sequence[Record]) -> bool:
    """They share an id and yet were kept apart, so no third record may join them."""
    return any(any(_agreements(a, b)) and not same_paper(a, b) for a in first for b in second)


def _agreements(a: Record, b: Record) -> list[bool]:
    pairs = ((_doi(a), _doi(b)), (a.pmid, b.pmid), (a.arxiv_id, b.arxiv_id))
    return [first == second for first, second in pairs if first and second]


def _doi(record: Record) -> str | None:
    """arXiv's own DOI is only its id again, and must not set a preprint apart from the journal's version."""
    return None if (record.doi or "").startswith("10.48550/") else record.doi


def _squeezed(title: str | None) -> str:
    return fold(title or "").replace(" ", "")


def _same_opening(a: Record, b: Record) -> bool:
    """A new version of a paper tends to keep its first sentences and change its results."""
    first, second = (fold(record.abstract or "").split()[:_SAME_OPENING] for record in (a, b))
    return first == second and len(first) == _SAME_OPENING


def _same_figures(a: Record, b: Record) -> bool:
    shorter, longer = sorted((a.abstract or "", b.abstract or ""), key=len)
    return set(re.findall(r"\d+(?=\D)", shorter)) <= set(re.findall(r"\d+", fold(longer)))


def _likeness(a: str | None, b: str | None) -> float | None:
    """Over the length of the shorter text, as that may be the other one cut off."""
    if not a or not b:
        return None
    shorter, longer = sorted((fold(a[:5000]), fold(b[:5000])), key=len)
    return max(fuzz.ratio(shorter, longer[: len(shorter)]), fuzz.ratio(shorter, longer))


def _surnames(record: Record) -> set[str]:
    return {word for author in record.authors for word in without_initials(author).split()[-1:]}


def _name_words(record: Record) -> set[str]:
    return {word for author in record.authors for word in fold(author).split() if len(word) > 1}


def merged_paper(records: Sequence[Record]) -> Paper:
    """The fuller abstract and all the metadata. The catalog supplies the id."""

    def first(field: str) -> Any:
        return next((value for record in records if (value := getattr(record, field))), None)

    abstract, title = _fullest([record.abstract for record in records if record.abstract]), first("title")
    names = paper_names(title, abstract)
    source_ids = tuple(dict.fromkeys(record.source_id for record in records if record.source_id))
    return Paper(
        id="",
        label=title
        or next(iter(names), None)
        or _opening(abstract)
        or first("doi")
        or first("source_id")
        or "Untitled",
        abstract=abstract,
        title=title,
        source_ids=source_ids,
        authors=max((record.authors for record in records), key=len),
        categories=tuple(dict.fromkeys(category for record in records for category in record.categories)),
        names=names,
        truncated=bool(abstract) and is_truncated(abstract),
        retracted=any(record.retracted for record in records),
        sample=all(record.sample for record in records),
        **{field: first(field) for field in ("year", "venue", "url", *_IDENTIFIERS)},
    )


def _fullest(abstracts: list[str]) -> str:
    """Among those of about the same length, the newest: it is likely a correction."""
    weights = [len(text) * (0.8 if is_truncated(text) else 1) for text in abstracts] if len(abstracts) > 1 else [1]
    return next(
        (text for text, weight in zip(abstracts[::-1], weights[::-1], strict=False) if weight >= 0.98 * max(weights)),
        "",
    )


def _opening(abstract: str) -> str:
    words = abstract.split()
    opening = " ".join(words[:_LABEL_WORDS])[:100]
    return opening if opening == abstract else opening.rstrip(",;:.") + "…"
