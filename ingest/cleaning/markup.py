"""HTML, JATS and MathML as text.

An HTML parser would take "n<k then a>b" or a model's "<think>" token for tags and swallow them. So only well-formed
tags with known names count here, and most of them only in pairs.
"""

import html
import re
from collections import Counter
from dataclasses import dataclass, field
from html.entities import html5

from ingest.cleaning.notation import fraction, link, subscript, superscript, term

_TAG = re.compile(
    r"""<(?P<closing>/?)(?:(?P<prefix>[a-z]\w*):)?(?P<name>[a-z][\w-]*)"""
    r"""(?P<attributes>(?: [\w:-]+ ?= ?(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*) ?(?P<empty>/?)>""",
    re.I,
)
_ESCAPED_CLOSING_TAG = re.compile(r"&(?:amp;)?lt;/(?:jats:\w+|p|i|b|em|strong|su[bp]|italic|bold)&(?:amp;)?gt;", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z]\w{1,30};)")
_ADDRESS = re.compile(r"""href ?= ?["']?(https?://[^\s"']+)""")
_HEADINGS = re.compile(r"title|h[1-6]|st")
_BLOCKS = re.compile(
    r"p|div|br|hr|break|sec|section|abstract|abstracttext|para|simple-para|[uod]l|li|d[td]|list|list-item|label"
    r"|blockquote|disp-quote|disp-formula|table|tbody|thead|t[rdh]|mtr|mtd|mspace"
)
_INLINE = re.compile(
    r"[abiu]|em|strong|span|font|small|tt|code|su[bp]|inf|italic|bold|underline|sc|scp|monospace|roman|sans-serif|it"
    r"|overline|(?:named|styled)-content|ext-link|uri|url|email|xref|(?:inline-)?formula|tex|tex-math|alternatives"
    r"|inline-graphic|math|semantics|annotation(?:-xml)?|m(?:[ino]|row|text|style|sub|sup|subsup|frac|sqrt|root|over"
    r"|under|underover|fenced|table|padded|multiscripts|prescripts)"
)


@dataclass
class _Element:
    name: str
    attributes: str = ""
    parts: list[str] = field(default_factory=list)


def markup_to_text(text: str) -> str:
    if _ESCAPED_CLOSING_TAG.search(text):  # some publishers deposit their markup escaped
        text = _without_entities(text)
    if "<" in text:
        text = _without_tags(text)
    return _without_entities(text)


def _without_entities(text: str) -> str:
    # html.unescape alone also expands names with no semicolon, and so would break "?a=1&copy=2".
    def character(entity: re.Match[str]) -> str:
        name = entity[1]
        return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])

    return _ENTITY.sub(character, text)


def _without_tags(text: str) -> str:
    stack, position = [_Element("")], 0

    def close() -> None:
        element = stack.pop()
        stack[-1].parts.append(_render(element))

    for tag, stands_alone in _real_tags(text):
        stack[-1].parts.append(text[position : tag.start()])
        position, name = tag.end(), tag["name"].lower()
        if stands_alone:
            stack[-1].parts.append(" " if _BLOCKS.fullmatch(name) else "")
        elif not tag["closing"]:
            stack.append(_Element(name, tag["attributes"]))
        else:
            close()
    stack[-1].parts.append(text[position:])
    return "".join(stack[0].parts)


def _real_tags(text: str) -> list[tuple[re.Match[str], bool]]:
    """The tags that are markup, in order, each with whether it lacks a partner. The others nest properly."""
    found: list[tuple[re.Match[str], bool]] = []
    unclosed: list[re.Match[str]] = []
    waiting: Counter[str] = Counter()
    single: list[re.Match[str]] = []
    for tag in filter(_is_known, _TAG.finditer(text)):
        name = tag["name"].lower()
        if tag["empty"] or (tag["closing"] and not waiting[name]):
            single.append(tag)
        elif not tag["closing"]:
            unclosed.append(tag)
            waiting[name] += 1
        else:
            while (inner := unclosed[-1]["name"].lower()) != name:
                waiting[inner] -= 1
                single.append(unclosed.pop())
            waiting[name] -= 1
            found += [(unclosed.pop(), False), (tag, False)]
    found += [(tag, True) for tag in single + unclosed if _can_stand_alone(tag)]
    return sorted(found, key=lambda entry: entry[0].start())


def _is_known(tag: re.Match[str]) -> bool:
    name = tag["name"].lower()
    return tag["prefix"] in ("jats", "mml") or any(names.fullmatch(name) for names in (_INLINE, _BLOCKS, _HEADINGS))


def _can_stand_alone(tag: re.Match[str]) -> bool:
    if tag["prefix"] or tag["empty"] or tag["closing"] or tag["name"].lower() in ("br", "hr", "li"):
        return True
    before = tag.string[max(0, tag.start() - 2) : tag.start()].strip()
    return tag["name"].lower() == "p" and (not before or before[-1] in ".:>")  # physicists write a mean as <p>


def _render(element: _Element) -> str:
    text = "".join(element.parts)
    children = [part.strip() for part in element.parts if part.strip()]
    match element.name, children:
        case "sup", _:
            return _keeping_spaces(text, superscript(_without_entities(text)))
        case "sub" | "inf", _:
            return _keeping_spaces(text, subscript(_without_entities(text)))
        case "msup", [base, above]:
            return base + superscript(above)
        case "msub" | "munder", [base, below]:
            return base + subscript(below)
        case "msubsup" | "munderover", [base, below, above]:
            return base + subscript(below) + superscript(above)
        case "mfrac", [numerator, denominator]:
            return fraction(numerator, denominator)
        case "mroot", [base, degree]:
            return f"{superscript(degree)}√{term(base)}"
        case "msqrt", _:
            return f"√{term(''.join(children))}"
        case "mfenced", _:
            return f"({', '.join(children)})"
        case "math" | "mrow" | "mstyle" | "mover", _:
            return "".join(children)
        case "semantics" | "alternatives", [*_, _]:  # the same formula in several notations
            return children[0]
        case "tex-math" | "tex", _:
            return _formula(text)
        case "a" | "ext-link", _ if address := _ADDRESS.search(element.attributes):
            return link(address[1], text)
    if _HEADINGS.fullmatch(element.name) and children:
        return f" {text.strip()}{'' if text.strip()[-1] in ':.?!' else ':'} "
    return f" {text} " if _BLOCKS.fullmatch(element.name) else text


def _keeping_spaces(original: str, text: str) -> str:
    return text + " " if original.endswith(" ") else text


def _formula(source: str) -> str:
    """Springer wraps each formula in a whole LaTeX document; others leave out even the dollars."""
    body = source.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0].strip()
    body = body.removeprefix("<![CDATA[").removesuffix("]]>")
    return body if not body or "$" in body or body.startswith((r"\(", r"\[")) else rf"\({body}\)"
