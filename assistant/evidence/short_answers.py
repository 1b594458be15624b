"""A few words on top of an answer, when the reader is sure of them."""

import re
from collections.abc import Sequence
from itertools import takewhile

from assistant.evidence.gates import sure_features
from assistant.evidence.roles import FIGURE
from assistant.evidence.weighing import Option, counts
from assistant.evidence.weights import chance
from assistant.questions.wants import Wants, wants_of
from assistant.retrieval import full_text
from assistant.words import STOP_WORDS, stems

SURE = 0.7
_MAX_SHORT_WORDS = 12
_OF_SPEED = re.compile(r"\b(?:speed|faster|slower)", re.IGNORECASE)
_PACE = r"accelerat|throughput|latenc|time|quick|perform|per second|/s\b"
_BOUND = re.compile(
    r"(?:up to|as (?:much|many|high|low|little|few) as|at (?:least|most)|(?:more|less|fewer) than|over|under|within|"
    r"about|around|approximately|nearly|roughly)(?: an?)? $",
    re.IGNORECASE,
)
_BASELINE = re.compile(
    r"(?: [\w-]+){0,3}? (?:over|than|versus|vs\.?|compared (?:to|with)|relative to) .+?(?=[,;:(]|"
    r"\.(?: |$)| (?:and|while|on|in|at|with|for|across|when)\b)"
)


def short_answer(order: Sequence[tuple[Option, float]], question: str) -> str | None:
    wants = wants_of(question)
    short = (
        None if wants.reason or _measures_something_else(order[0][0], wants) else whole_phrase(order[0][0], wants.thing)
    )
    return short if short and chance("sure", sure_features(order, wants)) >= SURE else None


def _measures_something_else(option: Option, wants: Wants) -> bool:
    """Asked for an amount, the reader takes any figure at hand: "N = 74" for the mean age."""
    if _OF_SPEED.search(wants.thing):  # "20× compression" is a factor too
        return not _OF_SPEED.search(option.quote.text) and not re.search(_PACE, option.quote.text, re.IGNORECASE)
    if not wants.amount or wants.unit or not wants.thing:
        return False
    if wants.count:
        return not counts(option.quote.text[option.span_start :], wants.thing)
    return not set(stems(wants.thing)) & set(stems(full_text(option.quote.paper)))


def whole_phrase(option: Option, thing: str) -> str | None:
    """The reader's words, with a figure's "up to" and baseline, and without half a bracket."""
    sentence, span = option.quote.text, option.span.rstrip(".,;:")
    if not set(stems(span)) - set(stems(thing)) or (option.quote.cut_off and sentence.endswith(span)):
        return None
    if FIGURE.search(span) and "respectively" in sentence:  # which figure is whose takes the whole sentence
        return None
    start = option.span_start
    end = start + len(span)
    end += _rest_of_phrase(span, sentence[end:], thing)
    if FIGURE.search(span):
        if bound := _BOUND.search(sentence[:start]):
            start = bound.start()
        baseline = _BASELINE.match(sentence, end)
        if baseline and len(sentence[start : baseline.end()].split()) <= _MAX_SHORT_WORDS:
            end = baseline.end()
    if listed := re.compile(r" \((?:[^()]*,[^()]*|[A-Z][\w-]+)\)").match(sentence, end):
        end = listed.end() if len(sentence[start : listed.end()].split()) <= _MAX_SHORT_WORDS else end
    phrase = sentence[start:end]
    if phrase.count("(") > phrase.count(")"):
        closing = sentence.find(")", end)
        phrase = phrase[1:] if phrase[0] == "(" else sentence[start : closing + 1] if closing > 0 else phrase
    elif phrase.count(")") > phrase.count("("):
        phrase = phrase.rstrip(")")
    elif re.fullmatch(r"\([^()]*\)", phrase):
        phrase = phrase[1:-1]
    return phrase if len(phrase.split()) <= _MAX_SHORT_WORDS else None


def _rest_of_phrase(span: str, after: str, thing: str) -> int:
    """The reader stops at "Rotor" for "Which syndrome ...?", and at "20" for "How many models ...?"."""
    words = re.match(r"(?: [\w/%-]+){0,3}", after)
    following = list(takewhile(lambda word: word.lower() not in STOP_WORDS, words[0].split() if words else []))
    kept = [at for at, word in enumerate(following, 1) if set(stems(word)) & set(stems(thing))]
    count = kept[-1] if kept else int(bool(re.search(r"(?:^| )[\d.,]+$", span)))
    return sum(len(word) + 1 for word in following[:count])
