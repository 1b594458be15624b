"""The kind of thing that a question asks for: an amount, a name or a reason."""

import re
from dataclasses import dataclass

from assistant.words import STOP_WORDS

_HOW_MUCH = (
    r"\bhow (?!(?:do|does|did|is|are|was|were|can|could|would|should|to|has|have|will|it|they|the|"
    r"exactly)\b)\w+"
)
_MEASURES = (
    r"speed-?ups?|faster|slower|share|percent\w*|fraction|proportion|ratio|rates?|scores?|accuracy|precision|errors?|"
    r"size|number|count|amount|value|cost|time|latency|throughput|duration|gains?|reduction|improvement|increase|"
    r"savings?|factor|range|mass|weight|length|area|volume|temperature|frequency|resolution|dose|age|year|"
    r"prevalence|incidence|efficiency|results?|performance|sensitivity|specificity|level|limit"
)
_REASON = (
    r"\b(?:why|how (?:do|does|did|is|are|was|were|can|could|would|to|it|they)|explain|what (?:makes|causes|problem))\b"
)
_THING = re.compile(
    r"\b(?:which|what|how many|how much)(?:'s| is| are| was| were)?(?: the| its|"
    r" their)?(?: (?:kind|type|sort)s? of)?((?: [\w-]+){1,4})"
)
_WH = r"(?:(?:in|on|at|by|to|for|from|with|beyond) )?(?:what|which|how|why|who|where|when)\b"
_DESCRIPTION_FIRST = re.compile(rf"(?P<description>.+)(?:[:?.,]| [-–—]) (?P<asked>{_WH}.+)", re.IGNORECASE)
_DESCRIPTION_LAST = re.compile(
    r"(?<=[nyfr] )the (?:[\w-]+ ){0,3}(?:paper|study|work|article) (?:on|about|that|which|where|of|\w+ing) .+|"
    r"(?<=in )the (?:[\w-]+ ){1,5}(?:paper|study)\W*$",
    re.IGNORECASE,
)
_UNITS = {
    "factor": r"\b(?:speed-?ups?|faster|slower|factor|times)\b",
    "percent": r"\b(?:share|percent\w*|fraction|proportion|accuracy|success|how often)\b|%",
    (
        r"\d ?[-–]?(?:[mµμn]?s|sec\w*|min\w*|h|hours?|days?|weeks?|months?|"
        r"years?|[kMG]?yr)\b"
    ): r"\b(?:how long|ms|(?:milli)?seconds|minutes|hours|days|duration)\b",
}


@dataclass(frozen=True)
class Wants:
    amount: float
    name: float
    reason: float
    thing: str  # "GPU models" in "Which GPU models were used?"
    unit: str
    count: float  # "how many"


def wants_of(question: str) -> Wants:
    question = re.sub(r"\b(\w+) (to|by) \1\b", r"\1-\2-\1", question.lower())  # "end to end" is one word
    asking = re.split(r"[:?.] (?=\w)|, (?=what|which|how|why)| - ", question)
    clause = next(
        (part for part in reversed(asking) if re.search(r"\b(?:what|which|how|why|who|where|when)\b", part)), asking[-1]
    )
    phrase = _THING.search(clause)
    words = phrase[1].split() if phrase else [word for word in re.findall(r"[\w-]+", clause) if word not in STOP_WORDS]
    thing = " ".join(words[: next((at for at, word in enumerate(words) if word in STOP_WORDS), len(words))])
    thing = " ".join(thing.split()[:2]) if "how many" in clause else thing
    reason = bool(re.search(_REASON, clause) or (re.match(_REASON, question) and not re.search(_HOW_MUCH, clause)))
    amount = bool(re.search(_HOW_MUCH, clause)) or (not reason and bool(re.search(rf"\b(?:{_MEASURES})\b", thing)))
    name = not amount and not reason and bool(re.search(r"\b(?:what|which|who|where)\b", clause) or len(words) <= 4)
    # "At what batch size is it faster?" asks for no factor.
    telling = thing if phrase and thing and "how much" not in phrase[0] else clause
    unit = next((unit for unit, cue in _UNITS.items() if re.search(cue, telling)), "") if amount else ""
    return Wants(
        float(amount),
        float(name),
        float(reason and not amount),
        "" if reason else thing,
        unit,
        float("how many" in clause and bool(thing)),
    )


def without_description(question: str) -> str:
    """Of "The study of moss on walls: which towns did it cover?", only the second half is asked of the abstract."""
    halves = _DESCRIPTION_FIRST.fullmatch(question)
    if halves and len(halves["description"].split()) >= 5 and not re.match(_WH, halves["description"], re.IGNORECASE):
        return halves["asked"]
    shortened = _DESCRIPTION_LAST.sub("the paper?", question)
    return shortened if len(shortened.split()) > 4 else question
