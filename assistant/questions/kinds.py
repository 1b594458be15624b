"""What kind of question is it? Told from English grammar alone, never from a field's vocabulary."""

import re
from enum import StrEnum

from assistant.questions.wants import wants_of
from assistant.words import STOP_WORDS, stems


class Kind(StrEnum):
    FACT = "fact"
    YES_NO = "yes_no"
    SUMMARY = "summary"
    MEANING = "meaning"
    LIST = "list"
    COMPARE = "compare"
    REVIEW = "review"
    RECORD = "record"
    COUNT = "count"
    OVERVIEW = "overview"
    GREETING = "greeting"
    FOREIGN = "foreign"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_PAPERS = r"(?:papers|abstracts|studies|articles|works|publications|preprints|records)"
_HERE = r"(?:here|in (?:here|total|all|(?:the|this|my|your|our) (?:library|collection|export|set|database)))"
_THESE = (
    rf"(?:(?:all )?(?:of )?(?:these|those|the|my|all|this|your) (?:\d+ )?(?:{_PAPERS}|library|collection)|"
    r"these|everything)"
)
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|should|would|will|has|have|had|may|might|must)(?:n't)?"
_WH = r"(?:what|which|who|whom|whose|when|where|why|how)"

_FILLER = _pattern(
    r"^(?:(?!(?-i:SO|HI)\b)(?:ok(?:ay)?|so|and|now|also|please|then|but|hi|hello|hey|thanks|"
    r"(?:can|could) you)\b[,.!:]? +)+"
)
_GREETING = _pattern(
    r"(?:hi|hello|hey|good (?:morning|afternoon|evening)|thanks?(?: you)?(?: a lot| very much)?|ok(?:ay)?|"
    r"bye|help|你好|"
    r"how are you|who are you|what can (?:you do|i ask(?: you)?)|how does this work)(?: there)?"
)
_COUNT = _pattern(
    rf"(?:how many|(?:the )?number of) {_PAPERS}(?: (?:are|is|do|does|did|there|i|you|we|it|have|hold|got|loaded|add|"
    rf"know|contain|were|published|the|this|my|library|collection|{_HERE}))*|how (?:big|large) is {_THESE}"
)
_OVERVIEW = _pattern(
    rf"what(?:'s| is| are) {_THESE}(?: all)? about|what(?:'s| is) {_HERE}|what do(?:es)? {_THESE} (?:cover|contain)|"
    r"(?:what|which)(?: are)?(?: the)?(?: main)? (?:topics|themes|subjects)(?: (?:are|do|does|there|"
    rf"covered|cover|of|in|{_THESE}|{_HERE}))*|"
    rf"(?:give me )?(?:an? )?overview(?: of {_THESE})?|(?:summari[sz]e|describe) {_THESE}|"
    rf"what {_PAPERS} (?:do (?:i|you|we) have|are (?:there|{_HERE}))"
)
_WHICH_IS = r"(?:(?:what|which|who)(?:'s| is| are)? )?(?:the |my )?"
_IN_IT = rf"(?: (?:{_HERE}|(?:in|of) {_THESE}))?"
_OFTEN = r"(?:most (?:frequent|common|prolific)|commonest|top)"
_MOST = r"(?:\w+ ){1,2}(?:the )?(?:most(?: often| frequent(?:ly)?| common| papers)?)"
_TALLIES = {
    "oldest": _pattern(
        rf"{_WHICH_IS}(?:(?:oldest|earliest) (?:paper|study|one)|(?:paper|study) is (?:the )?oldest){_IN_IT}"
    ),
    "newest": _pattern(
        rf"{_WHICH_IS}(?:(?:newest|latest|most recent) (?:paper|study|one)|(?:paper|study) is (?:the )?(?:newest|"
        rf"most recent)){_IN_IT}"
    ),
    "venues": _pattern(rf"{_WHICH_IS}(?:{_OFTEN} (?:journal|venue)s?|(?:journal|venue)s? {_MOST}){_IN_IT}"),
    "authors": _pattern(
        rf"{_WHICH_IS}(?:{_OFTEN} authors?|authors? {_MOST}|(?:wrote|has) (?:the )?most papers){_IN_IT}"
    ),
}
_REVIEW = _pattern(
    r"(?:write|draft|compose|give me)(?: me)?(?: an?| the)?(?: (?:short|brief|quick|literature|\w+-\w+))* "
    r"(?:related[- ]work|review|paragraph|overview|survey)(?: paragraph| section)?"
    r"(?: (?:on|about|of|for|over|from|covering|using))?(?P<topic>.*)"
)
_LIST = _pattern(
    r"(?:^|[,:;?.] )(?:(?:which|what(?! works)|how many|list|show|find|give|name|any|are there|"
    r"do (?:i|you|we) have|in which|do any|i need)"
    r"(?: (?:me|of|all|the|these|those|my|any|some|other|recent|latest|new|relevant|\d+))* |"
    r"(?:all |recent )?(?=\w+(?:$| (?:on|about|that|which|with|by|from|\w+ing)\b)))"
    rf"(?:{_PAPERS}|trials)\b(?P<topic>.*)|"
    r"^(?:which|how many) (?:ones|of (?:them|these|those))\b(?P<among>.*)|"
    r"^who (?:works|has worked|writes) on (?P<field>.*)"
)
_COUNT_IN_A_PAPER = _pattern(
    r"how many \w+ (?:did|does|met|(?:was|were) (?!about|on|publ)|.*\b(?:in it|its)\b)|^how many trials$"
)
_LIST_VERB = _pattern(
    rf"^(?: (?:that|which|are|is|were|do|there|have|{_HERE}|published)(?!\S))*"
    r"(?: (?:related|deals?|dealing|focus(?:ing)?|look(?:ing)?|talk(?:ing)?|"
    r"(?:discuss|mention|cover|address|report|study|target)(?:ing)?|(?:examin|investigat|explor|involv|propos|us)(?:e|ing))(?!\S))?"
    r"(?: (?:about|on|regarding|concerning|to|with|at)(?!\S))?"
)
_RECORD = {
    "authors": _pattern(
        r"\bwho(?:'s| is| are| were)? (?:wrote|authored|published|the (?:\w+ )?authors?)\b|"
        r"^(?:the )?authors? of\b|^(?:\S+ )?authors$"
    ),
    "year": _pattern(
        r"\b(?:when|(?:what|which) year) (?:was|were|did|is)\b.*\b(?:published|written|come out)$|"
        r"\bpublication (?:year|date)\b|^(?:what|which) year$"
    ),
    "venue": _pattern(
        r"\b(?:where|(?:which|what) (?:journal|venue|conference))\b.*\bpublished\b|"
        r"^(?:in )?(?:which|what) (?:journal|venue)(?:$| is| was)"
    ),
    "link": _pattern(
        r"\b(?:the|its|what) (?:doi|pmid|arxiv (?:id|number))\b|\b(?:doi|pmid)$|"
        r"\blink to (?:the |that |this )?(?:\S+ )?paper"
    ),
    "title": _pattern(r"\bwhat(?:'s| is) (?:the|its) (?:full )?title\b"),
}
_MEANING = _pattern(
    rf"(?:what (?:does|do) (?:the (?:word|term) )?(?P<a>.+?) (?:mean|refer to)|what(?:'s| is) meant by (?P<b>.+?)|"
    rf"(?:what(?:'s| is| are) )?(?:the )?(?:meanings?|senses) of (?:the (?:word|term) )?(?P<c>.+?)|"
    rf"how is (?:the (?:word|term) )(?P<d>.+?) used)(?: (?:{_HERE}|in {_THESE}|in this context))?"
)
_SUMMARY = _pattern(
    r"(?:what(?:'s|s| is| are| was)(?: the (?:main |key )?(?:idea|point|gist|findings?|results?|"
    r"contributions?) (?:behind|of))?|"
    r"summari[sz]e|(?:give me |write )?(?:a |the )?(?:\w+ )?(?:summary|gist|idea) of|"
    r"tl;?dr(?: of| on)?|tell me(?: more)? about|"
    r"more (?:on|about)|describe|explain|define|"
    r"what (?:does|did|do)(?=.* (?:do|find|show|propose|conclude)$)) "
    r"(?P<subject>.+?)(?: (?:about|for|do|find|show|propose|conclude|exactly|briefly|please|"
    r"in (?:a nutshell|short|brief)))*"
)
FOUND_ABOUT = _pattern(r"what (?:did|does|do) .+ (?:find|conclude) (?:about|on|regarding) (.+)")
COMPARING = _pattern(
    r"\b(?:compar\w*|contrast|diff?e?r\w*|vs|versus|same|similar\w*|alike|in common|each|both|or|better|"
    r"worse|than|which)\b"
)
_SIDES = _pattern(
    r"(?:compare|contrast|(?:what(?:'s| is| are) )?(?:the )?diff?e?r\w+ between) (?P<a>.+?) (?:and|with|"
    r"to|vs\.?) (?P<b>.+)|"
    r"how do(?:es)? (?P<c>.+?) (?:and (?P<d>.+?) (?:differ|compare)|(?:differ from|compare (?:to|with)) (?P<e>.+))"
)
_ASKS = rf"(?:(?:in|on|at|by|to|for|from|with) )?{_WH}\b"
_SECOND_QUESTION = _pattern(rf"(?:,? and|\?(?: and)?) (?={_ASKS})")
_OPEN_QUESTION = _pattern(
    rf"(?:^|[:;,.?–—-] )(?:(?:and|in|on|at|by|to|for|from|of|with|over|under|during) )?{_WH}\b|"
    rf"\b(?:what|which)\s+\w+(?: \w+)?\W*$|\b{_WH}\W*$|^(?:name|list|give|explain)\b"
)
_CLOSED_QUESTION = _pattern(rf"(?:^\W?|[:;,.?–—-] |--){_AUXILIARY}\b")
_FOREIGN_OPENING = _pattern(
    r"was (?:ist|sind|macht)\b|(?:wie|welche[rs]?|warum|quel(?:le)?s?|pourquoi|qu[ée]|cu[aá]l|quais|hoe|welke) "
)
_FOREIGN_WORDS = """
qué que cuál cuáles cómo cuánto cuántos dónde es el los las una del se fue por para sobre quel quelle quels quelles quoi
est sont comment combien pourquoi le les des une dans sur avec qu wie welche welcher welches welchen warum ist sind der
das wurde und von auf mit ein eine che cosa quale quali è di della sono qual quais como são foi em um uma wat hoe welke
het een van zijn jak jakie czy jest nedir apa yang
"""


def without_filler(question: str) -> str:
    return _FILLER.sub("", question.replace("’", "'")) or question


def classify(question: str) -> tuple[Kind, str]:
    """The kind, and the part of the question that it is about. Names and history may still change the kind."""
    bare = question.strip(" ?!.？！。")
    if _GREETING.fullmatch(bare):
        return Kind.GREETING, bare
    if is_foreign(question):
        return Kind.FOREIGN, question
    if _COUNT.fullmatch(bare):
        return Kind.COUNT, ""
    if tally := next((name for name, pattern in _TALLIES.items() if pattern.fullmatch(bare)), None):
        return Kind.OVERVIEW, tally
    if _OVERVIEW.fullmatch(bare):
        return Kind.OVERVIEW, ""
    if review := _REVIEW.fullmatch(bare):
        topic = review["topic"].strip()
        return Kind.REVIEW, "" if re.fullmatch(rf"{_THESE}|them|the (?:chosen|selected) {_PAPERS}", topic) else topic
    if (listing := _LIST.search(bare)) and not _COUNT_IN_A_PAPER.search(bare):
        return Kind.LIST, _LIST_VERB.sub("", _captured(listing)).strip(" ,")
    for field, pattern in _RECORD.items():
        if pattern.search(bare):
            return Kind.RECORD, field
    if meaning := _MEANING.fullmatch(bare):
        return Kind.MEANING, _captured(meaning).strip("\"'“”")
    if summary := _SUMMARY.fullmatch(bare):
        return Kind.SUMMARY, summary["subject"]
    opens_closed = re.match(rf"{_AUXILIARY}\b[^?:]*$", bare, re.IGNORECASE) and not re.search(r"\b(?:how|why)\b", bare)
    # "Hearing loss: a complication of pre-eclampsia?" puts a claim; "speedup over vLLM on long prompts?" asks a figure.
    is_claim = (
        question.endswith("?") and len(bare.split()) >= 6 and not is_whole_question(bare) and not wants_of(bare).amount
    )
    if opens_closed or is_claim or (_CLOSED_QUESTION.search(question) and not _OPEN_QUESTION.search(bare)):
        return Kind.YES_NO, question
    return Kind.FACT, question


def compared_sides(question: str) -> tuple[str, ...]:
    sides = _SIDES.fullmatch(question.strip(" ?!."))
    return tuple(side for side in sides.groups() if side) if sides else ()


def question_halves(question: str) -> list[str]:
    """ "How long does it take, and on which GPU?" is two questions."""
    parts = _SECOND_QUESTION.split(question, maxsplit=1)
    return (
        [f"{parts[0]}?", parts[1]]
        if len(parts) > 1 and re.match(_ASKS, parts[0], re.IGNORECASE) and all(map(stems, parts))
        else [question]
    )


def is_whole_question(question: str) -> bool:
    return bool(re.search(rf"\b(?:{_WH}|{_AUXILIARY}|compare|between)\b", question, re.IGNORECASE))


def as_full_question(question: str) -> str:
    """The reader was trained on whole questions, and people type "speedup?"."""
    bare = question.strip(" ?!.")
    if re.fullmatch(r"(?:\w+ )?(?:which|what) [\w-]+(?: [\w-]+)?", bare, re.IGNORECASE) and not re.search(
        rf"\b{_AUXILIARY}\b", bare
    ):
        bare += " was it tested" if not re.match(_WH, bare, re.IGNORECASE) else " did the experiments use"
    if is_whole_question(bare):
        return f"{bare[:1].upper()}{bare[1:]}?"
    return f"What is the {bare}?"


def is_foreign(question: str) -> bool:
    """Greek symbols, acronyms and names such as van der Waals are part of scientific English."""
    words = [word.lower() for word in re.findall(r"[^\W\d_]+", question) if not (word.isascii() and word.isupper())]
    other_script = sum(
        len(re.findall(r"[^\0-\u036f\u1e00-\u1eff]", w))
        for w in words
        if not re.fullmatch(r"[a-z]*[α-ω]{1,3}[a-z]*", w)
    )
    english = sum(word in STOP_WORDS and len(word) > 1 for word in words)
    foreign = sum(word in _FOREIGN_WORDS.split() for word in words)
    return (
        (other_script >= 2 and english < 2)
        or question.startswith("¿")
        or foreign > max(english, 1)
        or bool(_FOREIGN_OPENING.match(question))
    )


def _captured(match: re.Match[str]) -> str:
    return next((group for group in match.groups() if group), "")
