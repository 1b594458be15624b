"""What publishers put in and around an abstract: placeholders, labels, copyright lines and retraction notices."""

import re

_PLACEHOLDER = re.compile(
    r"\W*+(?:n/?a|nan|none|null|nil|tb[ad]|abstract|summary|unknown|missing|not (?:available|applicable|provided)"
    r"|(?:there is |this (?:article|paper|item) (?:has|does not have|contains) )?(?:no|an|without) (?:abstract|summary)"
    r"(?: (?:is|was))?(?: (?:available|provided|found|included|supplied|given|required))?(?: for this \w+)?"
    r"|(?:an |the )?abstract (?:is )?(?:not (?:available|provided|found)|unavailable|missing)(?: for this \w+)?)?\W*",
    re.I,
)
_HEADING = re.compile(r"(?:(?:Abstract|ABSTRACT)(?: ?[:.—–] ?| - | (?=[A-Z][a-z]* [a-z]|[A-Z]\w+:)|(?=[A-Z][a-z])))+")
_SECTIONS = (
    "Background|Introduction|Context|Importance|Purpose|Objectives?|Aims?|Design|Setting|Participants|Patients"
    "|Interventions?|Methodology|Methods?|Materials? and [Mm]ethods|Measurements|Results?|Findings|Discussion"
    "|Conclusions?|Interpretation|Significance|Limitations|Funding|Trial [Rr]egistration"
)
_GLUED_LABEL = re.compile(
    rf"(?:^|(?<=[.!?)])|(?<=[.!?)] ))(?:({_SECTIONS})(?::(?=\w)|(?=[A-Z](?:[a-z]| |[A-Z]+\b)))"
    rf"|({_SECTIONS.upper()})(?::(?=\w)|(?=[A-RT-Z][a-z]|S(?!T)[a-z])))"
)
_LABEL_AFTER_STOP = re.compile(rf"(?<=[a-z)]\.)(?=(?:{_SECTIONS}|{_SECTIONS.upper()}):)")
_SECTION_WORD = re.compile(rf"(?:{_SECTIONS}|{_SECTIONS.upper()})[:A-Z]")
_NEXT_SECTION = re.compile(rf" (?:{_SECTIONS}|[A-Z][A-Z ]{{5,40}}):")
_MENTIONS_RIGHTS = ("©", "opyright", "OPYRIGHT", "(c) ", "(C) ", "ights reserved", "Published by", "Database Record")
_COPYRIGHT = re.compile(
    r"(?<=[.!?)\]”\"']) ?(?:©|(?:Crown )?Copyright:? ?(?:©|\([cC]\)|(?:19|20)\d\d\b)"
    r"|\([cC]\) (?:19|20)\d\d,? (?=[A-Z]|by )"
    r"|\(Psyc(?:INFO|Info) Database Record|This article is protected by copyright|All rights reserved"
    r"|Published by (?:Elsevier|Oxford|Wiley|Springer|BMJ)|[\[(](?:ABSTRACT FROM AUTHOR|Copyright [©&(]))"
    r"| (?:Copyright )?© ?(?:19|20)\d\d\b"
)
_LEADING_COPYRIGHT = re.compile(
    r"(?:Copyright )?© ?.{0,160}?(?:All rights reserved\.|\b(?:Ltd|Inc|LLC|GmbH|B\.V)\b\.?"
    r"|(?:IEEE|\(s\)|Authors|Society)\.)"
    r"(?: All rights reserved\.)? ?(?=[A-Z])"
)
_LONGEST_NOTICE = 700
_RETRACTED_TITLE = re.compile(
    r"^\W?(?:RETRACTED|WITHDRAWN)\b|(?i:^\W?(?:retracted|withdrawn)(?: article| chapter| paper)? ?[:\])]"
    r"|^notice of retraction|[\[(](?:retracted|withdrawn)(?: article\b[^)\]]*)?[\])])"
)
_RETRACTED_ABSTRACT = re.compile(
    r"^\W?(?:RETRACTED|WITHDRAWN)\b|(?i:^\W?(?:retracted|withdrawn) ?(?:[:.\]]|$|by the author)"
    r"|\b(?:this|^the) (?:paper|article|manuscript|submission|preprint|chapter) (?:has been|was|is)"
    r" (?:\w+ly )?(?:withdrawn|retracted)\b|^the authors? ha(?:ve|s) (?:withdrawn|retracted) th)"
)


def without_boilerplate(abstract: str) -> str | None:
    """The authors' own text, or None if there is none."""
    if any(mark in abstract for mark in _MENTIONS_RIGHTS):
        abstract = _without_copyright(abstract)
    if _PLACEHOLDER.fullmatch(abstract):
        return None
    if heading := _HEADING.match(abstract):
        abstract = abstract[heading.end() :]
    if _SECTION_WORD.search(abstract):
        abstract = _LABEL_AFTER_STOP.sub(" ", _GLUED_LABEL.sub(lambda label: f"{label[1] or label[2]}: ", abstract))
    return None if _PLACEHOLDER.fullmatch(abstract) else abstract


def is_retracted(title: str, abstract: str) -> bool:
    """Whether the paper itself was retracted or withdrawn, as opposed to being about retractions or withdrawn drugs."""
    if _RETRACTED_TITLE.search(title):
        return True
    lowered = abstract.lower()
    return ("withdrawn" in lowered or "retracted" in lowered) and bool(_RETRACTED_ABSTRACT.search(abstract))


def _without_copyright(abstract: str) -> str:
    if leading := _LEADING_COPYRIGHT.match(abstract):
        abstract = abstract[leading.end() :]
    notice = _COPYRIGHT.search(abstract, max(0, len(abstract) - _LONGEST_NOTICE))
    if notice is None:
        return abstract
    section = _NEXT_SECTION.search(abstract, notice.end())  # a trial's registration may follow the notice
    return abstract[: notice.start()] + (abstract[section.start() :] if section else "")
