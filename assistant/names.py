"""What a paper calls the thing that it introduces."""

import re

from assistant.words import STOP_WORDS, name_key

_TOKEN = r"[^\W_](?:[\w+*]|[-./&'](?=\w))*"
_CAPITALISED = rf"(?=[\w-]*[A-ZΑ-Ω]){_TOKEN}"
_PHRASE = rf"{_CAPITALISED}(?: (?:(?:of|and|for|with|over|via|to|in|on|by|the) )?{_CAPITALISED}){{0,7}}"
_PRESENTS = r"\b(?:propos|present|introduc|develop|describ|design|releas|creat|buil[dt]|unveil|contribut)(?:e|es|ed|s)?"
_ACRONYM = rf"(?: \((?P<short>{_CAPITALISED})\))?"
_AUTHORS_SPEAK = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|article|report|thesis))\b")
_INTRODUCTIONS = (
    rf"{_PRESENTS},? (?:the |an? )?[\"“']?(?P<name>{_PHRASE})[\"”']?{_ACRONYM}(?=[,:.;]|"
    r" [-–—(]|[–—]| (?:to|that|which|for)\b)",
    r"\b(?:called|named|termed|dubbed|coined|we call|we term|we name|namely),? (?:it |the |"
    rf"as )?[\"“']?(?P<name>{_PHRASE}){_ACRONYM}",
    rf"\b(?:[Oo]ur|{_PRESENTS} an?) (?:[a-z-]+ ){{0,3}}[a-z]+, (?P<name>{_PHRASE}){_ACRONYM},",
    rf"{_PRESENTS} (?:the |an? )?(?:(?!of |with |in |on |using )[\w-]+ ){{1,8}}\((?P<name>{_CAPITALISED})\)",
    rf"\bin (?P<name>{_CAPITALISED}), an? ",
)
_OPENING_DEFINITION = re.compile(rf"(?P<name>{_PHRASE}){_ACRONYM} is an? ")
_TITLE_HEAD = re.compile(r"(?P<name>.{2,60}?)(?: \((?P<short>[^\s()]+)\))?(?::| [-–—]+) ")


def is_coined(word: str) -> bool:
    """Shaped like no ordinary word: FlashSampling, SPEAR, μCUTLASS, Qwen3."""
    return any(
        any(c.isupper() for c in part[1:]) or (part[:1].isalpha() and any(c.isdigit() for c in part))
        for part in re.split(r"[-/ ]", word)
    )


def paper_names(title: str | None, abstract: str) -> tuple[str, ...]:
    """The best one first."""
    found = [*_from_title(title or "", abstract), *_introduced(abstract, titled=bool(title))]
    by_key: dict[str, str] = {}
    for name in found:
        if len(name_key(name)) >= 2 and name.lower() not in STOP_WORDS and not name_key(name).isdigit():
            by_key.setdefault(name_key(name), name)
    return tuple(by_key.values())


def _from_title(title: str, abstract: str) -> list[str]:
    head = _TITLE_HEAD.match(title)
    if not head:
        return []
    name = head["name"].strip("\"“”'")
    words = name.split()
    if name.isupper() and re.match(
        r"(?:an? )?(?:\w+ )?(?:review|overview|update|survey|case report)\b", title[head.end() :], re.IGNORECASE
    ):
        return []
    # "Breast cancer: a review" names a topic. A name is coined, or the abstract uses it with its capitals.
    used = re.search(rf"[\w,] {re.escape(name)}(?!\w)", abstract) and not name.islower()
    is_name = (len(words) <= 2 and is_coined(name)) or (len(words) <= 5 and used)
    return [*([head["short"]] if head["short"] else []), *([name] if is_name else [])]


def _introduced(abstract: str, *, titled: bool) -> list[str]:
    matches = []
    for pattern in _INTRODUCTIONS:
        for match in re.finditer(pattern, abstract):
            sentence = abstract[abstract.rfind(". ", 0, match.start()) + 1 : match.end()]
            if _AUTHORS_SPEAK.search(sentence) and not re.search(r"so[- ]called", sentence):
                matches.append(match)
    opening = None if titled or matches else _OPENING_DEFINITION.match(abstract)
    if opening and " " in opening["name"] and abstract.count(opening["name"]) > 2:
        matches.append(opening)
    matches.sort(key=lambda match: match.start("name"))
    return [name for match in matches[:2] for name in (match.groupdict().get("short"), match["name"]) if name]
