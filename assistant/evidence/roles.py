"""What a sentence does in its abstract: sets the scene, states the aim, introduces the work, or reports a finding."""

import re
from functools import lru_cache

from assistant.evidence.quotes import Quote, quotes_of
from assistant.papers import Paper
from assistant.sentences import sentences

FIGURE = re.compile(
    r"(?<![^\W\d])(?<![^\W\d]-)(?<![\d.])\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|"
    r"twenty|half|twice|doubl\w+|tripl\w+|hundreds?|thousands?|millions?|orders? of magnitude)\b",
    re.IGNORECASE,
)
OWN_AIM = re.compile(
    r"\b(?:we|this (?:\w+ )?(?:study|paper|review|work)) (?:\w+ )?(?:aim|sought)|"
    r"\b(?:the|our) (?:\w+ )?(?:aim|objective|purpose|goal)s? (?:of (?:this|the present|our) |(?:was|is|were) to)|"
    r"^(?:aim|objective|purpose)s?:? to ",
    re.IGNORECASE,
)
_CUES = {
    "introduces": r"\b(?:we|this (?:\w+ )?(?:paper|work|study|article|thesis|review|"
    r"treatise))\b,?(?: \w+){0,3}? (?:propos|present|introduc|develop|describ|"
    r"design|report|build|implement|stud|investigat|analy[sz]|examin|review|characteri[sz]|clos|deriv|comput|construct)",
    "aim": r"\b(?:aim(?:s|ed)?|purpose|objectives?|goal|sought|hypothesi[sz]ed?|whether|unclear|unknown)\b|^to \w+ ",
    "method": r"\b(?:were|was) (?:\w+ly )?(?:used|included|enrolled|recruited|measured|performed|conducted|collected|"
    r"reviewed|analy[sz]ed|assessed|evaluated|compared|randomi[sz]ed|obtained|examined)\b|^methods?\b",
    "concludes": r"\b(?:conclu\w+|suggests?|indicates?|(?:these|our|the) (?:results|findings|data)|in summary|"
    r"overall|therefore|"
    r"seems?|appears?|may|can|should)\b",
    "finds": (
        r"\b(?:achiev|outperform|improv|reduc|reach|yield|deliver|demonstrat|show|reveal|f[io]u?nd\b|"
        r"results?\b|significant)"
    ),
    "outlook": (
        r"\b(?:further|future|more|additional|larger|prospective)\b.{0,40}\b(?:stud|research|work|trial|"
        r"investigation)|\b(?:is|are) (?:needed|warranted|required)\b"
    ),
    "setup": r"\b(?:evaluat|experiment|tested|benchmark|dataset|validat|across)",
    "means": r"\b(?:by \w+ing|via|through|using|uses|employs?|leverag\w+|based on|which)\b",
    "cause": r"\b(?:because|due to|since|as a result|owing|caus\w+|stems?|leads? to|trace)\b",
    "link": r"https?://|\bcode (?:is|and|will)\b|\b(?:trial|study|review|protocol) (?:is|was) registered\b|"
    r"^(?:\w+ ){0,2}(?:registration|funding|key ?words)\b.{0,12}:",
    "statistics": r"\bp ?[<=>]|\bCI\b|±|\+/-",
}


@lru_cache(maxsize=256)
def roles(paper: Paper) -> list[dict[str, float]]:
    """For each sentence, its cues and its place."""
    texts = sentences(paper.abstract)
    cues = [{name: float(bool(re.search(cue, text, re.IGNORECASE))) for name, cue in _CUES.items()} for text in texts]
    naming = [i for i, text in enumerate(texts) if any(name in text for name in paper.names)]
    introducing = [i for i, cue in enumerate(cues) if cue["introduces"] or OWN_AIM.search(texts[i])]
    opener = next(iter([i for i in naming if i in introducing] or naming or introducing), 0)
    concluding = next(
        (
            i
            for i, text in enumerate(texts)
            if re.match(r"conclusions?\b|interpretation:|in (?:conclusion|summary)", text, re.IGNORECASE)
        ),
        None,
    )
    last = max((i for i, cue in enumerate(cues) if not cue["link"]), default=0)
    return [
        cue
        | {
            "place": min(i / max(last, 1), 1),
            "first": float(i == 0),
            "last": float(i == last),
            "last_but_one": float(i == last - 1),
            "background": float(i < opener),
            "opener": float(i == opener),
            "after_opener": float(0 < i - opener <= 2),
            "conclusion_heading": float(i == concluding),
            "figures": min(len(FIGURE.findall(texts[i])), 3) / 3,
        }
        for i, cue in enumerate(cues)
    ]


def summary(paper: Paper, max_words: int) -> list[Quote]:
    """What it is and what it found, not the opening background."""
    role = roles(paper)
    quotes = quotes_of(paper)
    opener = next((quote for quote in quotes if role[quote.index]["opener"]), quotes[0])

    def as_finding(quote: Quote) -> float:
        r = role[quote.index]
        rewards = r["finds"] + r["figures"] + r["place"] + 0.5 * r["concludes"] + 2 * r["conclusion_heading"]
        return rewards - r["outlook"] - r["method"]

    later = [
        quote for quote in quotes if quote.index > opener.index and not (role[quote.index]["link"] or quote.cut_off)
    ]
    chosen = [opener]
    ranked = sorted(later, key=as_finding, reverse=True)
    # After an aim come the methods; after "we present X" comes how it works, which is worth a sentence.
    how = [] if OWN_AIM.search(opener.text) else later[:1]
    for quote in [*ranked[:1], *how, *ranked[1:]]:
        if quote not in chosen and len(chosen) < 3 and sum(q.words for q in chosen) + quote.words <= max_words:
            chosen.append(quote)
    return sorted(chosen, key=lambda quote: quote.index)
