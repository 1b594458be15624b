"""Questions that ask for a standard part of an abstract, in words that no abstract uses: "main finding?"."""

import re
from enum import Enum, auto

from assistant.evidence.quotes import Quote, quotes_of
from assistant.evidence.roles import OWN_AIM, roles
from assistant.evidence.weights import score
from assistant.papers import Paper
from assistant.words import stems

Found = tuple[Quote, str | None]  # a sentence, and the words that sum it up


class Part(Enum):
    AIM = auto()
    DESIGN = auto()
    SAMPLE = auto()
    FINDING = auto()


_FRAME = "main key overall study paper authors work use used included enrolled recruited total took part"
_PEOPLE = (
    "participants|patients|subjects|people|persons|individuals|respondents|volunteers|adults|children|adolescents|"
    "infants|women|men|students|cases|controls"
)
_ASKED = {
    Part.AIM: "aim objective goal purpose",
    Part.DESIGN: "design type kind methods methodology",
    Part.SAMPLE: f"sample cohort size number big large n {_PEOPLE}",
    Part.FINDING: "find found findings results conclusion conclude show takeaway",
}
_COUNTS = re.compile(r"\b(?:how (?:many|big|large)|number of|(?:sample|cohort) size)\b|^n\W*$", re.IGNORECASE)
_ANYBODY = frozenset(stems("participants patients subjects people persons individuals"))
_NUMBER = r"(?<![\w.,=<>/±-])(?<!type )(?<!grade )(?<!stage )(?<!phase )(?:\d{1,3}(?:[, ]\d{3})+|\d+)"
_SPELLED = r"\b(?:\w+ hundred (?:and )?)?(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ]\w+)??|\w+teen)"
_SAMPLE = re.compile(
    rf"\bn ?= ?\d+(?:,\d{{3}})*|(?:{_NUMBER}|{_SPELLED}) (?!(?:years?|months?|weeks?|days?|of|in|and|to|for)\b)"
    rf"(?:[\w-]+ ){{0,3}}?(?:{_PEOPLE})\b",
    re.IGNORECASE,
)
_NARROWED = re.compile(r"\b(?:screened|eligible|invited|of whom|excluded)\b|, \d+ (?:\(.*?\) )?were\b")
_DESIGN = re.compile(
    r"(?<![\w-])(?:(?:(?:(?:non|quasi|pseudo|cluster|un)[- ]?)?(?:randomi[sz]ed|controlled|(?:double|single)-blind\w*|"
    r"placebo-controlled|cross-?over|multicent\w+|prospective|retrospective|longitudinal|observational|"
    r"cross-sectional|case-control|cohort|qualitative|mixed-methods?),? )+(?:[\w-]+ ){0,2}?"
    r"(?:study|trial|design|survey|analysis|review)|systematic (?:literature )?review|meta-analysis|"
    r"case (?:report|series|study))\b",
    re.IGNORECASE,
)


def part_of(paper: Paper, question: str) -> Found | None:
    """None where the question asks for no such part, or no sentence is plainly that part."""
    words = set(stems(question)) - set(stems(_FRAME))
    role = roles(paper)
    quotes = [quote for quote in quotes_of(paper) if not role[quote.index]["link"]]
    own = [quote for quote in quotes if not role[quote.index]["background"] and not role[quote.index]["outlook"]]
    match _part_asked(question, words):
        case Part.FINDING:
            findings = [q for q in own if not q.cut_off and (role[q.index]["finds"] or role[q.index]["concludes"])]
            return (max(findings, key=lambda q: score("finding", role[q.index])), None) if findings else None
        case Part.AIM:
            return next(((q, None) for q in quotes if OWN_AIM.search(q.text) or role[q.index]["introduces"]), None)
        case Part.DESIGN:
            return _first_with(_DESIGN, own, set())
        case Part.SAMPLE:
            return _first_with(_SAMPLE, own, (words & set(stems(_PEOPLE))) - _ANYBODY)
    return None


def _part_asked(question: str, words: set[str]) -> Part | None:
    if not words or re.search(r"\b(?:why|how (?!many|big|large))", question, re.IGNORECASE):
        return None
    part = next((part for part, names in _ASKED.items() if words <= set(stems(names))), None)
    return part if (part is Part.SAMPLE) == bool(_COUNTS.search(question)) else None


def _first_with(cue: re.Pattern[str], quotes: list[Quote], needed: set[str]) -> Found | None:
    """Several groups, or a number that was then narrowed down, take the whole sentence to tell."""
    for quote in quotes:
        if found := [match[0] for match in cue.finditer(quote.text) if needed <= set(stems(match[0]))]:
            is_whole = len(found) == 1 and len(found[0].split()) <= 8 and not _NARROWED.search(quote.text)
            return quote, found[0] if is_whole else None
    return None
