"""The names in a question, looked up in the library. No relevance score tells an invented name from a real one."""

import re
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.library import Library
from assistant.models.reranker import everyday_words, is_everyday_word
from assistant.names import is_coined
from assistant.papers import Paper
from assistant.questions.citations import cited_papers
from assistant.words import STOP_WORDS, name_key, stems

_WORD = re.compile(r"[^\W_](?:[\w+*]|[-.&](?=\w))*")
_LONGEST_NAME = 7  # words
_FEW = 4  # papers; a name in more than these may be a baseline or a topic
_SUBJECT = re.compile(
    r"(?:^|\b(?:does|did|is|was|can|has|summari[sz]e|explain|about|compare|what's|whats)(?: the)? )$", re.IGNORECASE
)
_CAMEL_CASE = re.compile(r"[A-Z][a-z]{2,}-?[A-Z]|[A-Z]{2,}-?[A-Z][a-z]{3,}")


class Standing(StrEnum):
    OWNED = "owned"  # a paper introduces it
    MENTIONED = "mentioned"  # it occurs in the library
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    typed: str
    standing: Standing
    papers: tuple[int, ...] = ()  # its owners, or the papers that mention it, best first
    name: str = ""  # as the library spells it
    certain: bool = False  # surely meant as the name of one piece of work
    is_subject: bool = False
    cites: bool = False  # by author, not by the name of a method


def find_mentions(library: Library, question: str) -> list[Mention]:
    words = list(_WORD.finditer(question))
    runs = [(a, b) for size in range(_LONGEST_NAME, 0, -1) for a, b in zip(words, words[size - 1 :], strict=False)]
    owners = library.catalog.named({name_key(question[a.start() : b.end()]) for a, b in runs})
    mentions = [
        Mention(start, end, question[start:end], Standing.OWNED, tuple(papers), question[start:end], True, cites=True)
        for start, end, papers in cited_papers(library, question)
    ]

    def is_free(start: int, end: int) -> bool:
        return all(end <= other.start or start >= other.end for other in mentions)

    for first, last in runs:
        start, end = first.start(), last.end()
        key = name_key(question[start:end])
        if key in owners and is_free(start, end) and (owned := _owned(library, question, start, end, key, owners[key])):
            mentions.append(owned)
    for start, end in _suspects(question, [word for word in words if is_free(*word.span())]):
        if mention := _look_up(library, question, start, end):
            mentions.append(mention)
    return sorted(mentions, key=lambda mention: mention.start)


def nearest_names(library: Library, typed: str, count: int = 3) -> list[Paper]:
    keys = [
        key
        for key, _, _ in process.extract(
            name_key(typed), library.name_keys(), scorer=OSA.normalized_similarity, limit=count, score_cutoff=0.4
        )
    ]
    owners = library.catalog.named(keys)
    return list(library.catalog.papers(owners[key][0] for key in keys if key in owners).values())


def _owned(library: Library, question: str, start: int, end: int, key: str, owners: list[int]) -> Mention | None:
    typed = question[start:end]
    papers = library.catalog.papers(owners).values()
    name = next((name for paper in papers for name in paper.names if name_key(name) == key), typed)
    marked = is_coined(typed) or (typed[0].isupper() and (start > 0 or typed == name))
    if not marked and typed.lower() in STOP_WORDS:
        return None
    rare = len(set(library.keywords.with_phrase(typed, len(owners) + _FEW + 1)) - set(owners)) <= _FEW
    ordinary = all(is_everyday_word(word) for word in re.split(r"[- ]", typed))
    if not marked and ordinary and not rare and not _is_subject(question, start, end):
        return None
    if (
        typed.istitle()
        and re.search(r"\w [A-Z][a-z]+ $", question[:start])
        and re.match(r" [A-Z][a-z]", question[end:])
    ):
        return None  # one word of a longer name
    titled = any(name_key(paper.title or "").startswith(key) for paper in papers)
    certain = (rare or (titled and (not typed.isupper() or _is_subject(question, start, end)))) and (
        marked or not ordinary
    )
    return Mention(start, end, typed, Standing.OWNED, tuple(owners), name, certain)


def _suspects(question: str, words: list[re.Match[str]]) -> list[tuple[int, int]]:
    """Coined words, runs of capitalised ones, and uncommon words."""
    content = [word[0] for word in words[1:] if word[0].lower() not in STOP_WORDS]
    headline = len(content) > 3 and all(not word.islower() for word in content)
    spans: list[tuple[int, int]] = []
    extends = False
    for word in words:
        if word[0].lower() in STOP_WORDS or not word[0][0].isalpha():
            extends = False
            continue
        opens_sentence = not re.search(r"[\w,]\W*? \(?$", question[: word.start()]) or question[
            : word.start()
        ].endswith((". ", ": ", "? "))
        capitalised = word[0].istitle() and not opens_sentence and not headline
        if capitalised and extends and question[spans[-1][1] : word.start()] == " ":
            spans[-1] = (spans[-1][0], word.end())
        elif (
            capitalised
            or (is_coined(word[0]) and not question.isupper())
            or not all(map(is_everyday_word, word[0].split("-")))
        ):
            spans.append(word.span())
        extends = capitalised
    return spans


def _look_up(library: Library, question: str, start: int, end: int) -> Mention | None:
    typed = re.sub(r"(?<=\w{3})-[a-z]+(?:ing|ed)$", "", question[start:end])  # "Triton-based"
    subject = _is_subject(question, start, end)
    plain = not is_coined(typed) and (typed.islower() or start == 0)
    for spelling in _spellings(typed):
        if papers := library.keywords.with_phrase(spelling, _FEW + 1):
            common = len(papers) > _FEW or len(papers) > max(library.keywords.catch_up().num_docs / 6, 1)
            certain = not common and (subject or not plain)
            return (
                Mention(start, end, typed, Standing.MENTIONED, tuple(papers), typed, certain, subject)
                if certain or not plain
                else None
            )
    if (key := _mistyped_name(library, typed)) and (owners := library.catalog.named([key]).get(key)):
        return _owned(library, question, start, end, key, owners)
    if plain and (not subject or _is_mistyped_word(library, typed)):
        return None
    acts = re.search(r"\b(?:does|did) $|^$" if typed.islower() else r"\b(?:does|did) $", question[:start]) or (
        subject and re.match(r" \w+ed\b", question[end:])
    )
    called_a_paper = len(typed) > 3 and re.match(r"(?:'s)? (?:paper|method|system|framework|study)\b", question[end:])
    certain = bool(
        _CAMEL_CASE.search(typed) or called_a_paper or acts or (subject and (not plain or _like_a_name(library, typed)))
    )
    return Mention(start, end, typed, Standing.UNKNOWN, (), typed, certain)


def _is_subject(question: str, start: int, end: int) -> bool:
    return bool(_SUBJECT.search(question[:start])) or question[end:].startswith("'s")


def _spellings(typed: str) -> list[str]:
    """Llama3, Llama-3 and Llama 3 are one name, and GPUs is GPU."""
    apart = re.sub(r"(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])|(?<=[a-z])(?=[A-Z])", " ", typed)
    return list(dict.fromkeys([typed, name_key(typed), apart, re.sub(r"(?<=[A-Z])s$", "", typed)]))


def _mistyped_name(library: Library, typed: str) -> str | None:
    """One slip, or two in a long name. Another digit makes another version, not a slip."""
    key = name_key(typed)
    if len(key) < 5 or is_everyday_word(typed):
        return None
    for known, _, _ in process.extract(
        key, library.name_keys(), scorer=OSA.distance, score_cutoff=1 + (len(key) >= 12)
    ):
        one_letter_swapped = len(known) == len(key) and sorted(known) != sorted(key)
        if re.findall(r"\d", known) == re.findall(r"\d", key) and not (one_letter_swapped and len(key) < 8):
            return str(known)
    return None


def _is_mistyped_word(library: Library, typed: str) -> bool:
    near_common = process.extractOne(typed.lower(), everyday_words(), scorer=OSA.distance, score_cutoff=1)
    return bool(near_common) or all(library.keywords.with_near_spelling(stem) for stem in stems(typed))


def _like_a_name(library: Library, typed: str) -> bool:
    """Two words run together, or the beginning or ending of names in this library, as in -quant or spec-."""
    key = name_key(typed)
    compound = any(is_everyday_word(key[:at]) and is_everyday_word(key[at:]) for at in range(4, len(key) - 3))
    return compound or sum(known[:4] == key[:4] or known[-5:] == key[-5:] for known in library.name_keys()) >= 2
