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
_NUMBER = (
    r"(?:(?<![\w.=<>/±-])\d{1,3}(?:,? ?\d{3})*|\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?|\w+teen))"
)
_SAMPLE = re.compile(
    rf"\bn ?= ?\d[\d,]*\d?(?<!,)|{_NUMBER} (?!(?:years?|months?|weeks?|days?|of|in|and|to|"
    rf"for)\b)(?:[\w-]+ ){{0,3}}?(?:{_PEOPLE})\b",
    re.IGNORECASE,
)
_DESIGN = re.compile(
    r"\b(?:(?:(?:randomi[sz]ed|controlled|(?:double|single)-blind\w*|placebo-controlled|cross-?over|multicent\w+|"
    r"prospective|retrospective|longitudinal|observational|cross-sectional|case-control|cohort|qualitative|"
    r"mixed-methods?),? )+(?:[\w-]+ ){0,2}?(?:study|trial|design|survey|analysis|review)|"
    r"systematic (?:literature )?review|"
    r"meta-analysis|case (?:report|series|study))\b",
    re.IGNORECASE,
)


def part_asked(question: str) -> Part | None:
    words = set(stems(question)) - set(stems(_FRAME))
    part = next((part for part, names in _ASKED.items() if words and words <= set(stems(names))), None)
    if re.search(r"\b(?:why|how (?!many|big|large))", question, re.IGNORECASE):
        return None
    return part if (part is Part.SAMPLE) == bool(_COUNTS.search(question)) else None


def part_of(paper: Paper, part: Part) -> Found | None:
    """None where no sentence is plainly that part."""
    role = roles(paper)
    quotes = [quote for quote in quotes_of(paper) if not role[quote.index]["link"]]
    own = [quote for quote in quotes if not role[quote.index]["background"]] + quotes
    if part is Part.FINDING:
        findings = [q for q in quotes if not q.cut_off and (role[q.index]["finds"] or role[q.index]["concludes"])]
        findings = [quote for quote in findings if not role[quote.index]["background"]]
        return (max(findings, key=lambda q: score("finding", role[q.index])), None) if findings else None
    if part is Part.AIM:
        return next(((q, None) for q in quotes if OWN_AIM.search(q.text) or role[q.index]["introduces"]), None)
    for quote in own:
        if found := list((_SAMPLE if part is Part.SAMPLE else _DESIGN).finditer(quote.text)):
            is_whole = len(found) == 1 and len(found[0][0].split()) <= 8  # several groups take the whole sentence
            return quote, found[0][0] if is_whole else None
    return None
