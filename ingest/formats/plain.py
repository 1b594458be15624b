"""Pasted text and Markdown: abstracts between blank lines or one to a line, with or without titles and labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ingest.formats.document import Document, Items
from ingest.formats.fields import Value, named_record

_RULE = re.compile(r"([-=*_~#])(?: ?\1){2,}|```\w*")
_HEADING = re.compile(r"#{1,6} +(.+?)[ #]*|\*\*([^*]+)\*\*")
_MARKER = re.compile(r"(?:\[\d{1,4}\]|\(?\d{1,4}[.)]|[-*•>]) +")
_COUNTER = re.compile(r"(?:(?:paper|abstract|record|article|result|no\.?) ?#?)?\[?\d{1,4}[\].):]?(?: of \d+)?", re.I)
_LABEL = re.compile(
    r"[*_]{0,2}(title|abstract|summary|authors?|author\(s\)|year|date|published|journal|venue|source|doi|pmid|arxiv|url"
    r"|link|key ?words|标题|摘要|作者)[*_]{0,2} ?(?:[:：—][*_]{0,2} *(.*)|)",
    re.I,
)
_SECTION = re.compile(
    r"[*_]{0,2}(background|introduction|context|importance|purpose|objectives?|aims?|design|setting|participants"
    r"|patients|interventions?|(?:materials? and )?methods?|main outcome[\w ]*|results?|findings|discussion"
    r"|conclusions?(?: and relevance)?|interpretation|limitations|funding|trial registration)[*_]{0,2}(?: ?[:.]|$)",
    re.I,
)
_OPENING_SECTIONS = ("background", "introduction", "context", "importance", "purpose", "objective", "aim")
_NAME = r"[^\W\d_a-z][\w.'’-]*(?: (?:[^\W\d_a-z][\w.'’-]*|van|von|de[nr]?|da|et al\.)){1,4}"
_BYLINE = re.compile(rf"{_NAME}(?:(?:[,;] (?:and )?| and ){_NAME})*\.?")
_ENDS_SENTENCE = re.compile(r"[.!。…][\"'”’)\]]*$")
_SENTENCE_BREAK = re.compile(r"[a-z)]{2}[.!] [A-Z]|。.")
_LONGEST_TITLE = 250
_WIDEST_WRAP = 200


@dataclass
class _Draft:
    """The paper being put together, line by line."""

    line: int = 0
    fields: dict[str, Value] = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    is_labelled: bool = False  # its title is marked as one, so all up to the next title belongs to it


def read(document: Document) -> Items:
    skipped: list[str] = []
    for draft in _drafts(_paragraphs(document), skipped):
        fields = draft.fields | {"abstract": "\n".join(draft.paragraphs)}
        yield named_record(fields, f"line {draft.line}")
    if skipped:
        listed = ", ".join(f'"{text[:60]}"' for text in skipped[:3]) + (", ..." if len(skipped) > 3 else "")
        document.notes.append(f"Left out as a heading or filler, not an abstract: {listed}")


def _paragraphs(document: Document) -> Iterator[tuple[int, str, bool]]:
    """Each title, labelled line or paragraph on one line: its number, its text, and whether it opens a block."""
    for start, lines in document.blocks():
        width = max(map(len, lines))
        opening, gathered = start, [lines[0]]
        for number, line in enumerate(lines[1:], start + 1):
            if _breaks_between(gathered, line, width):
                yield opening, " ".join(gathered), opening == start
                opening, gathered = number, []
            gathered.append(line)
        yield opening, " ".join(gathered), opening == start


def _breaks_between(gathered: list[str], line: str, width: int) -> bool:
    last = gathered[-1]
    if any(pattern.fullmatch(text) for pattern in (_RULE, _HEADING) for text in (last, line)):
        return True
    if (label := _LABEL.fullmatch(_unmarked(line))) and (label[2] is not None or line[0].isupper()):
        return True
    if width > _WIDEST_WRAP:  # not hard-wrapped: a line is a whole abstract, a title, or one of an abstract's sentences
        is_whole = len(last) > _LONGEST_TITLE and (_SENTENCE_BREAK.search(last) or _SENTENCE_BREAK.search(line))
        return bool(is_whole or (not line[0].islower() and len(gathered) == 1 and _is_title(last)))
    # A wrapped line ends only where the next word would not have fitted.
    ended_early = len(last) + len(line.split()[0]) < 0.85 * width and not line[0].islower()
    is_heading = len(gathered) <= 2 and _is_title(" ".join(gathered))
    return ended_early and (is_heading or bool(_LABEL.fullmatch(gathered[0])) or bool(_MARKER.match(line)))


def _drafts(paragraphs: Iterator[tuple[int, str, bool]], skipped: list[str]) -> Iterator[_Draft]:
    """Papers in order. A lone title with no abstract after it, or a heading above them all, goes to `skipped`."""
    draft = _Draft()
    for number, kind, text in _with_file_heading(_classified(paragraphs)):
        if _starts_another(draft, kind, text):
            yield from _finished(draft, skipped)
            draft = _Draft()
        draft.line = draft.line or number
        if kind == "filler":
            skipped.extend(filter(None, [text]))
            draft.line = draft.line if draft.fields else 0
        elif kind in ("text", "more text", "abstract"):
            draft.paragraphs.extend(filter(None, [text]))
        elif kind == "short" and "title" in draft.fields:
            draft.fields.setdefault("authors" if _BYLINE.fullmatch(text) else "date", text)
        elif kind in ("short", "line", "title"):
            draft.fields["title"], draft.is_labelled = text, kind == "title"
        else:
            draft.fields[kind] = text
    yield from _finished(draft, skipped)


def _starts_another(draft: _Draft, kind: str, text: str) -> bool:
    if kind in ("filler", "title"):
        return bool(draft.paragraphs or draft.fields)
    if kind == "line":
        return bool(draft.paragraphs) or "title" in draft.fields
    if kind in ("short", "abstract"):
        return bool(draft.paragraphs)
    if kind not in ("text", "more text"):
        return kind in draft.fields
    if not draft.paragraphs or _SECTION.fullmatch(draft.paragraphs[-1]):
        return False
    if section := _SECTION.match(text):
        has_begun = any(
            not paragraph.lower().lstrip("*_").startswith(_OPENING_SECTIONS) for paragraph in draft.paragraphs
        )
        is_repeated = f"{section[1].lower()}:" in " ".join(draft.paragraphs).lower()
        return not draft.is_labelled and (
            is_repeated or (has_begun and section[1].lower().startswith(_OPENING_SECTIONS))
        )
    return not draft.is_labelled and not (kind == "more text" and "title" in draft.fields)


def _finished(draft: _Draft, skipped: list[str]) -> Iterator[_Draft]:
    if draft.paragraphs or (len(draft.fields) > 1 and "title" in draft.fields):
        yield draft
    elif title := draft.fields.get("title"):
        skipped.append(str(title))


def _classified(paragraphs: Iterator[tuple[int, str, bool]]) -> Iterator[tuple[int, str, str]]:
    """The kinds: a field's label; "title" if marked as one; "line" or "short" if it looks like one; text; filler."""
    for number, raw, opens_block in paragraphs:
        heading = _HEADING.fullmatch(_unmarked(raw))
        text = _unmarked(heading[1] or heading[2] if heading else raw)
        if _RULE.fullmatch(raw) and not opens_block and raw[0] == "=":
            continue  # underlines a title
        if _RULE.fullmatch(raw) or _COUNTER.fullmatch(text) or not any(map(str.isalnum, text)):
            yield number, "filler", ""
        elif label := _LABEL.fullmatch(text):
            name = label[1].lower()
            yield number, {"summary": "abstract", "摘要": "abstract", "标题": "title"}.get(name, name), label[2] or ""
        elif (section := _SECTION.match(text)) and (section.end() == len(text) or not _is_title(text)):
            yield number, "text", f"{section[1]}: {text[section.end() :].lstrip('*_ ')}".strip()
        elif heading:
            yield number, "title", text
        elif _is_title(text):
            yield number, "line" if opens_block and not _BYLINE.fullmatch(text) else "short", text
        else:
            yield number, "text" if opens_block else "more text", text


def _with_file_heading(parts: Iterator[tuple[int, str, str]]) -> Iterator[tuple[int, str, str]]:
    """A first line that stands apart is the file's heading, not a title, if the abstracts after the first have none."""
    opening = [part for _, part in zip(range(4), parts, strict=False)]
    kinds = [kind for _, kind, _ in opening]
    if kinds[:1] in (["line"], ["short"], ["title"]) and opening[1:] and opening[1][0] > opening[0][0] + 1:
        later = opening[2:]
        are_untitled = all(kind in ("text", "more text") and not _SECTION.match(text) for _, kind, text in later)
        is_only_heading = kinds[0] != "title" or len(later) == 2
        if kinds[1] == "text" and later and are_untitled and is_only_heading:
            opening[0] = (opening[0][0], "filler", opening[0][2])
    yield from opening
    yield from parts


def _unmarked(text: str) -> str:
    marker = _MARKER.match(text)
    return text[marker.end() :] if marker else text


def _is_title(text: str) -> bool:
    return len(text) <= _LONGEST_TITLE and not _ENDS_SENTENCE.search(text) and not _SENTENCE_BREAK.search(text)
