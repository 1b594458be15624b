"""Which cleaned records describe the same paper, and the paper that they add up to."""

from collections.abc import Sequence
from typing import Any

from rapidfuzz import fuzz

from assistant.names import paper_names
from assistant.papers import Paper
from assistant.words import fold
from ingest.cleaning import is_truncated
from ingest.records import Record

_IDENTIFIERS = ("doi", "pmid", "arxiv_id")
_KEY_WORDS = 10
_NEAR_EQUAL = 90  # percent
_RELATED = 65
_DISTINCTIVE_TEXT = 20  # words; shorter ones may be boilerplate
_DISTINCTIVE_TITLE = 4
_LABEL_WORDS = 8


def identities(record: Record) -> list[str]:
    """Keys under which a possible duplicate is looked up. `same_paper` decides."""
    keys = [f"{name}:{value}" for name in _IDENTIFIERS if (value := getattr(record, name))]
    if title := fold(record.title or ""):
        keys.append(f"title:{title.replace(' ', '')}")
    if words := fold(record.abstract or "").split():
        keys += ["opens:" + " ".join(words[:_KEY_WORDS]), "closes:" + " ".join(words[-_KEY_WORDS:])]
    return keys


def same_paper(a: Record, b: Record) -> bool:
    if a.sample != b.sample:
        return False
    titles, texts = _likeness(a.title, b.title), _likeness(a.abstract, b.abstract)
    agreements = _agreements(a, b)
    if any(agreements):
        # The abstracts of a conference often share the DOI of their supplement.
        return titles is None or texts is None or max(titles, texts) >= _RELATED
    if agreements:
        return False
    same_title = bool(a.title and b.title) and fold(a.title or "").replace(" ", "") == fold(b.title or "").replace(
        " ", ""
    )
    if texts is not None and texts >= _NEAR_EQUAL:
        distinctive = min(len((record.abstract or "").split()) for record in (a, b)) >= _DISTINCTIVE_TEXT
        if same_title or (distinctive and (titles is None or titles >= _NEAR_EQUAL)) or _same_words(a, b):
            return True
    if not same_title or a.year is None or a.year != b.year:
        return False
    distinctive = len(fold(a.title or "").split()) >= _DISTINCTIVE_TITLE
    strangers = bool(a.authors and b.authors) and not _name_words(a) & _name_words(b)
    return distinctive and not strangers if texts is None else distinctive and (texts >= _RELATED or not strangers)


def belongs(record: Record, group: Sequence[Record]) -> bool:
    """A record that has no DOI must not chain two papers with different ones together."""
    if any(any(_agreements(record, other)) and same_paper(record, other) for other in group):
        return True
    return not any(_agreements(record, other) for other in group) and any(same_paper(record, o) for o in group)


def _agreements(a: Record, b: Record) -> list[bool]:
    return [getattr(a, name) == getattr(b, name) for name in _IDENTIFIERS if getattr(a, name) and getattr(b, name)]


def _same_words(a: Record, b: Record) -> bool:
    return not (a.title and b.title) and fold(a.abstract or "") == fold(b.abstract or "")


def _likeness(a: str | None, b: str | None) -> float | None:
    """Over the length of the shorter text, as that may be the other one cut off."""
    if not a or not b:
        return None
    shorter, longer = sorted((fold(a[:5000]), fold(b[:5000])), key=len)
    return max(fuzz.ratio(shorter, longer[: len(shorter)]), fuzz.ratio(shorter, longer))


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
