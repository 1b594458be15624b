"""A question as the chain understands it: its kind, and the papers that it names or follows up on."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from assistant.answers import Status, Turn
from assistant.library import Library
from assistant.papers import Filter, Paper, quoted_label
from assistant.questions.kinds import COMPARING, Kind, classify, is_whole_question, without_filler
from assistant.questions.mentions import Mention, Standing, find_mentions
from assistant.questions.scope import scoped
from assistant.retrieval import Stages, full_text
from assistant.words import name_key, stems

PRONOUN = re.compile(
    r"\b(?:it|its|it's|they|their|them|(?:that|this|the) (?:one|paper|study|work|method|"
    r"approach)\b(?! (?:on|that|about|of|for)\b)|these|those|"
    r"the authors)\b|\b(?:is|was|does|did|of|for|with) (?:that|this)\b|^(?:tell me )?more\b",
    re.IGNORECASE,
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINAL = re.compile(
    rf"\bthe (?:(?P<word>{'|'.join(_ORDINALS)}|last)|(?P<digits>\d+)(?:st|nd|rd|th))(?: (?:one|paper|study|"
    r"source)\b|(?=\W*$))|"
    r"\bthe (?P<side>former|latter)\b|(?:\[|#|\b(?:paper|source|number) )(?P<number>\d+)\b\]?",
    re.IGNORECASE,
)
_AS_BASELINE = re.compile(
    r"\b(?:than|over|against|vs\.?|versus|to|with|on|from|beats?|outperforms?|like|in|using|uses?)(?: the)? $",
    re.IGNORECASE,
)
_EXPLICIT_COMPARISON = re.compile(r"\b(?:compare|comparison|contrast|diff?e?r\w*)\b", re.IGNORECASE)
_FRAMING = frozenset(stems("paper study work abstract method approach system one article tell more else"))
_SAME_QUESTION = re.compile(r"(?:(?:what|how) about|for|same for|in|with)?\W*", re.IGNORECASE)
_ABOUT_ONE_PAPER = (Kind.FACT, Kind.YES_NO, Kind.SUMMARY, Kind.RECORD, Kind.FOREIGN, Kind.MEANING)


@dataclass(frozen=True)
class Request:
    question: str
    history: tuple[Turn, ...] = ()
    filter: Filter = field(default_factory=Filter)
    cancel: threading.Event = field(default_factory=threading.Event)
    english: str | None = None  # the LLM's translation of a question in another language
    standalone: str | None = None  # the LLM's rewriting of a follow-up
    llm_trouble: str | None = None


@dataclass(frozen=True)
class Inquiry:
    request: Request
    kind: Kind
    text: str  # the question, with names as the library spells them
    subject: str  # what `classify` says it is about
    filter: Filter
    mentions: tuple[Mention, ...] = ()
    named: dict[int, Paper] = field(default_factory=dict)
    followed: dict[int, Paper] = field(default_factory=dict)  # assumed from the conversation
    refers_back: bool = False
    notes: tuple[str, ...] = ()

    @property
    def unknown(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.standing is Standing.UNKNOWN]

    def without_names_of(self, papers: Sequence[Paper]) -> str:
        """Result sentences often omit the method's name, so the name must not decide among sentences."""
        text = self.text
        names = [*(name for paper in papers for name in paper.names), *(m.name for m in self.mentions if m.cites)]
        for name in sorted(names, key=len, reverse=True):
            name = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
            text = re.sub(rf"(?:\b[Tt]he )?{name}'s", "its", text)
            text = re.sub(rf"(?<=\bthe ){name} (?=\w)", "", text, flags=re.IGNORECASE)  # "the X kernel"
            text = re.sub(name, "it" if is_whole_question(text) else "", text).strip(" ,:") or text
        return text


def understand(library: Library, request: Request, stages: Stages) -> Inquiry:
    question, only = scoped(library, without_filler(request.english or request.question), request.filter)
    kind, subject = classify(question)
    inquiry = Inquiry(request, kind, question, subject, only)
    if kind in (Kind.GREETING, Kind.COUNT, Kind.OVERVIEW) or library.catalog.is_empty():
        return inquiry
    if stages.names:
        inquiry = _with_names(library, inquiry)
    return _settled(_with_history(library, inquiry, stages))


def _with_names(library: Library, inquiry: Inquiry) -> Inquiry:
    text = re.sub(r"[^\0-\u03ff\u2010-\u2027]+", " ", inquiry.text) if inquiry.kind is Kind.FOREIGN else inquiry.text
    mentions = find_mentions(library, text)
    if inquiry.kind is Kind.RECORD:  # "DOI" is the field that is asked for, not a paper
        mentions = [mention for mention in mentions if mention.typed.lower() not in ("doi", "pmid", "arxiv")]
    owned = [mention for mention in mentions if mention.standing is Standing.OWNED]
    notes = [f"Assuming you mean {m.name}." for m in owned if name_key(m.name) != name_key(m.typed)]
    several = [mention for mention in mentions if mention in owned or (mention.certain and mention.papers)]
    meant = [mention for mention in owned if mention.certain or _is_whole_subject(inquiry, mention)]
    kind = inquiry.kind
    if kind in _ABOUT_ONE_PAPER and len(owned) > 1 and _compares(library, text, owned):
        kind, meant = Kind.COMPARE, owned
    elif (
        kind in _ABOUT_ONE_PAPER and len(several) > 1 and _weighs_up(text, owned) and _compares(library, text, several)
    ):
        kind, meant = Kind.COMPARE, several[:2]
    elif len(meant) > 1 and kind is not Kind.REVIEW:
        meant = [mention for mention in meant if not _AS_BASELINE.search(text[: mention.start])][:1] or meant[:1]
    notes += [
        f"{len(m.papers)} papers fit “{m.name}”." if m.cites else f"{len(m.papers)} papers use the name {m.name}."
        for m in meant
        if m in owned and len(m.papers) > 1
    ]
    named = library.catalog.papers(n for m in meant for n in (m.papers[:4] if m in owned else m.papers[:1]))
    for mention in reversed(meant):
        text = text[: mention.start] + mention.name + text[mention.end :]
    return replace(inquiry, kind=kind, text=text, mentions=tuple(mentions), named=named, notes=tuple(notes))


def _weighs_up(text: str, owned: list[Mention]) -> bool:
    """Names that no paper introduces may be any two things, so it takes more to make them a comparison."""
    return bool(_EXPLICIT_COMPARISON.search(text) or (owned and COMPARING.search(text)))


def _is_whole_subject(inquiry: Inquiry, mention: Mention) -> bool:
    rest = re.sub(re.escape(mention.typed), "", inquiry.subject if inquiry.kind is Kind.SUMMARY else inquiry.text)
    return set(stems(rest)) <= _FRAMING


def _compares(library: Library, text: str, mentions: list[Mention]) -> bool:
    """ "How much faster is X than Y?" is a fact about X where X's abstract speaks of Y."""
    first, second = mentions[:2]
    if first.papers[0] == second.papers[0]:
        return False
    if re.fullmatch(r",? (?:and|or|&)(?: the)? |, ", text[first.end : second.start]):
        return bool(COMPARING.search(text)) or (first.certain and second.certain)
    papers = library.catalog.papers(first.papers[:1]).values()
    if second.standing is not Standing.OWNED and not re.fullmatch(
        r" (?:vs\.?|versus|\w+ (?:from|to|with)) ", text[first.end : second.start]
    ):
        return False
    is_baseline = any(name_key(second.name) in name_key(full_text(paper)) for paper in papers)
    explicit = bool(re.search(r"\bdiff?e?r|^compare", text, re.IGNORECASE))
    return bool(COMPARING.search(text)) and (explicit or (first.certain and second.certain and not is_baseline))


def _with_history(library: Library, inquiry: Inquiry, stages: Stages) -> Inquiry:
    """Retrieval may still find that the topic has changed."""
    history, text = inquiry.request.history, inquiry.text
    at = next((i for i in reversed(range(len(history))) if classify(history[i].question)[0] is not Kind.GREETING), None)
    if at is None or history[at].status == Status.NOT_FOUND or not history[at].papers:
        return inquiry
    last = history[at]
    earlier = library.catalog.papers(library.catalog.numbers(last.papers).values())
    pronoun = PRONOUN.search(text)
    if inquiry.kind in (Kind.LIST, Kind.REVIEW):
        among_them = re.search(r"\b(?:of|on|about) (?:them|these|those)\b(?! \w+s\b)", text) and len(earlier) > 1
        return replace(inquiry, filter=replace(inquiry.filter, papers=last.papers)) if among_them else inquiry
    if inquiry.named:
        mention = next(m for m in inquiry.mentions if set(m.papers) & inquiry.named.keys())
        if inquiry.kind is not Kind.COMPARE and _SAME_QUESTION.fullmatch(text.replace(mention.name, "")):
            return _asked_again(library, inquiry, last, earlier, stages)
        if not pronoun or (pronoun.start() > mention.start and not _AS_BASELINE.search(text[: mention.start])):
            return inquiry
        previous = dict(list(earlier.items())[:1])
        if inquiry.named.keys() & earlier.keys() and len(earlier) == 1:
            return inquiry
        speaks_of_it = any(name_key(mention.name) in name_key(full_text(paper)) for paper in previous.values())
        if speaks_of_it and not re.search(r"\bdiff?e?r", text):
            return replace(inquiry, named={}, followed=previous, refers_back=True)
        if COMPARING.search(text) and _AS_BASELINE.search(text[: mention.start]):
            return replace(inquiry, kind=Kind.COMPARE, named=previous | inquiry.named)
        return inquiry
    if ordinal := _ORDINAL.search(text):
        return _picked(library, inquiry, ordinal, history[: at + 1])
    plural = re.search(r"\b(?:they|them|their|these|those|both|each|the two|which)\b|^compare\W*$", text, re.IGNORECASE)
    if (
        len(earlier) > 1
        and plural
        and understand(library, Request(last.question), stages).kind in (Kind.LIST, Kind.COMPARE)
    ):
        return replace(inquiry, followed=dict(list(earlier.items())[:6]), refers_back=bool(pronoun))
    return replace(inquiry, followed=dict(list(earlier.items())[:1]), refers_back=bool(pronoun))


def _asked_again(library: Library, inquiry: Inquiry, last: Turn, earlier: dict[int, Paper], stages: Stages) -> Inquiry:
    """ "And SPEAR?" repeats the last question about another paper."""
    before = understand(library, Request(last.question), stages)
    if before.kind not in (Kind.FACT, Kind.YES_NO, Kind.RECORD):
        return inquiry
    return replace(
        inquiry, kind=before.kind, subject=before.subject, text=before.without_names_of(list(earlier.values()))
    )


def _picked(library: Library, inquiry: Inquiry, ordinal: re.Match[str], history: Sequence[Turn]) -> Inquiry:
    """ "The second one" counts in the latest answer that had that many sources."""
    word = (ordinal["word"] or ordinal["side"] or "").lower()
    places = {name: place for place, name in enumerate(_ORDINALS, 1)} | {"former": 1, "latter": 0, "last": 0}
    place = places[word] if word else int(ordinal["digits"] or ordinal["number"])
    turns = [turn for turn in reversed(history) if turn.papers and turn.status != Status.NOT_FOUND]
    turn = next((turn for turn in turns if len(turn.papers) >= max(place, 2)), turns[0])
    chosen = library.catalog.papers(library.catalog.numbers(turn.papers[place - 1 :][:1]).values())
    if not chosen:
        return inquiry
    text = inquiry.text.replace(ordinal[0], "it", 1)
    kind, subject = classify(text)
    notes = (f"Assuming you mean {quoted_label(next(iter(chosen.values())))}.",)
    return replace(inquiry, kind=kind, subject=subject, text=text, named=chosen, notes=notes)


def _settled(inquiry: Inquiry) -> Inquiry:
    """ "What is X?" asks for a summary only where X is a paper; "What is the yield of X?" asks for a fact."""
    papers = list((inquiry.named or inquiry.followed).values())
    kind = inquiry.kind
    if kind in (Kind.FACT, Kind.SUMMARY, Kind.MEANING) and papers:
        asked = inquiry.text if kind is Kind.FACT else inquiry.subject
        names = {stem for paper in papers for name in paper.names for stem in stems(name)}
        typed = {
            stem for m in inquiry.mentions if m.standing is Standing.OWNED and inquiry.named for stem in stems(m.typed)
        }
        if set(stems(asked)) <= _FRAMING | names | typed and not re.match(
            r"(?:how|why|when|where|who)\b(?! about)", asked, re.IGNORECASE
        ):
            return replace(inquiry, kind=Kind.SUMMARY, refers_back=True)
    if kind is Kind.SUMMARY:
        commands = not re.match(r"what|explain|define", inquiry.text, re.IGNORECASE)
        of_a_paper = re.search(r"\b(?:paper|study|thesis|article|abstract)\b", inquiry.subject) and re.search(
            r"\b(?:about|find|show|conclude)\W*$", inquiry.text
        )
        lone_name = any(m.certain and _is_whole_subject(inquiry, m) for m in inquiry.mentions)
        if not (commands or of_a_paper or lone_name):
            return replace(inquiry, kind=Kind.FACT)
    return inquiry
