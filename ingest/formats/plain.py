"""Pasted text and Markdown: abstracts between blank lines or one to a line, with or without titles and labels."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ingest.formats.document import Document, Items
from ingest.formats.fields import Value, named_record

_RULE = re.compile(r"([-=*_~#])(?: ?\1){2,}|```\w*")
_HEADING = re.compile(r"#{1,6} +(.+?)[ #]*|\*\*([^*]+)\*\*")
_MARKER = re.compile(r"(?:\[\d{1,4}\]|\(?\d{1,4}[.)]|[-*•>]) +")
_COUNTER = re.compile(
    r"(?:(?:paper|page|abstract|record|article|result|no\.?) ?#?)?\[?\d{1,4}[\].):]?(?: of \d+)?", re.I
)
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
_SENTENCE_BREAK = re.compile(r"[a-z)\d%]{2}(?<!vs)[.!] [A-Z]|。.")
_LONGEST_TITLE = 250
_WIDEST_WRAP = 200
_PARTS_TO_JUDGE_BY = 40


class _Part(NamedTuple):
    line: int
    kind: str
    text: str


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
        margin = _margin(lines, width)
        are_whole = all(_ENDS_SENTENCE.search(line) and _SENTENCE_BREAK.search(line) for line in lines)
        opening, gathered = start, [lines[0]]
        for number, line in enumerate(lines[1:], start + 1):
            if width > _WIDEST_WRAP:
                breaks = _ends_long_line(gathered, line)
            else:
                breaks = _ends_wrapped_text(gathered, line, margin, is_last=number == start + len(lines) - 1)
            if are_whole or breaks or _is_marked_apart(gathered, line):
                yield opening, " ".join(gathered), opening == start
                opening, gathered = number, []
            gathered.append(line)
        yield opening, " ".join(gathered), opening == start


def _is_marked_apart(gathered: list[str], line: str) -> bool:
    if any(pattern.fullmatch(text) for pattern in (_RULE, _HEADING) for text in (gathered[-1], line)):
        return True
    return bool(_LABEL.fullmatch(_unmarked(line)) and (not line[0].islower() or _LABEL.fullmatch(gathered[0])))


def _ends_long_line(gathered: list[str], line: str) -> bool:
    """In text that isn't wrapped, a line is a whole abstract, a title, or one of an abstract's sentences."""
    last, has_sentences = gathered[-1], bool(_SENTENCE_BREAK.search(line))
    if len(last) > _LONGEST_TITLE:
        return has_sentences or bool(_SENTENCE_BREAK.search(last))
    is_heading = _is_title(last) or (_could_be_title(last) and has_sentences)
    return len(gathered) == 1 and is_heading and not line[0].islower()


def _ends_wrapped_text(gathered: list[str], line: str, margin: float, is_last: bool) -> bool:
    last, ends_sentence = gathered[-1], bool(_ENDS_SENTENCE.search(gathered[-1]))
    if ends_sentence and not is_last and len(line) < 0.6 * margin and line[0].isupper() and _is_title(line):
        return True
    if line[0].islower() or not _would_fit(last, line, margin):
        return False
    is_heading = len(gathered) <= 3 and _could_be_title(" ".join(gathered))
    if is_heading and (not ends_sentence or not _ENDS_SENTENCE.search(line)):
        return True
    ends_paragraph = ends_sentence and len(gathered) > 1 and len(gathered[-2]) > 0.8 * margin
    return bool(ends_paragraph or _LABEL.fullmatch(gathered[0]) or _MARKER.match(line))


def _margin(lines: list[str], width: int) -> float:
    """Where lines wrap. Text copied from a page was wrapped by its letters' widths, so its margin is less exact."""
    early = sum(_would_fit(line, following, width) for line, following in pairwise(lines))
    return width if len(lines) > 4 and early <= 1 + len(lines) // 12 else 0.85 * width


def _would_fit(line: str, following: str, margin: float) -> bool:
    """If the next word had room on this line, the line was ended on purpose."""
    return len(line) + len(following.split(maxsplit=1)[0]) < margin


def _drafts(paragraphs: Iterator[tuple[int, str, bool]], skipped: list[str]) -> Iterator[_Draft]:
    """Papers in order. A lone title with no abstract after it, or a heading above them all, goes to `skipped`."""
    draft = _Draft()
    for number, kind, text in _in_layout(_classified(paragraphs)):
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
    return not draft.is_labelled and kind == "text"


def _finished(draft: _Draft, skipped: list[str]) -> Iterator[_Draft]:
    if draft.paragraphs or (len(draft.fields) > 1 and "title" in draft.fields):
        yield draft
    elif title := draft.fields.get("title"):
        skipped.append(str(title))


def _classified(paragraphs: Iterator[tuple[int, str, bool]]) -> Iterator[_Part]:
    """The kinds: a field's label; "title" if marked as one; "line" or "short" if it looks like one; text; filler."""
    for number, raw, opens_block in paragraphs:
        heading = _HEADING.fullmatch(_unmarked(raw))
        text = _unmarked(heading[1] or heading[2] if heading else raw)
        if _RULE.fullmatch(raw) and not opens_block and raw[0] == "=":
            continue  # underlines a title
        if _RULE.fullmatch(raw) or _COUNTER.fullmatch(text) or not any(map(str.isalnum, text)):
            yield _Part(number, "filler", "")
        elif label := _LABEL.fullmatch(text):
            name = label[1].lower()
            yield _Part(
                number, {"summary": "abstract", "摘要": "abstract", "标题": "title"}.get(name, name), label[2] or ""
            )
        elif (section := _SECTION.match(text)) and (section.end() == len(text) or not _is_title(text)):
            mark = "." if section[0].endswith(".") else ":"
            yield _Part(number, "text", f"{section[1]}{mark} {text[section.end() :].lstrip('*_ ')}".strip())
        elif heading:
            yield _Part(number, "title", text)
        elif _is_title(text):
            yield _Part(number, "line" if opens_block and not _BYLINE.fullmatch(text) else "short", text)
        else:
            yield _Part(number, "text" if opens_block else "more text", text)


def _in_layout(parts: Iterator[_Part]) -> Iterator[_Part]:
    """Settles what one paragraph can't tell about itself by the pattern of the file's first ones."""
    opening = list(islice(parts, _PARTS_TO_JUDGE_BY))
    if _has_titles_with_full_stops(opening):
        opening, parts = list(map(_as_title, opening)), map(_as_title, parts)
    kinds = Counter(part.kind for part in opening if not _SECTION.match(part.text))
    titles, texts = kinds["title"] + kinds["line"] + kinds["short"], kinds["text"] + kinds["more text"]
    # One title-like line above several abstracts heads the file. Under a marked title, two may be its paragraphs.
    if titles == 1 and opening[0].kind in ("title", "line", "short") and texts > 1 + (opening[0].kind == "title"):
        opening[0], titles = opening[0]._replace(kind="filler"), 0
    is_one_to_a_line = not titles and kinds["more text"] >= max(1, 2 * kinds["text"] - 1)
    for part in chain(opening, parts):
        yield part._replace(kind="text") if is_one_to_a_line and part.kind == "more text" else part


def _has_titles_with_full_stops(parts: list[_Part]) -> bool:
    """Single sentences and much longer texts take turns."""
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    fitting = sum(
        _as_title(first).kind == "line" != _as_title(second).kind
        and len(second.text) > max(_LONGEST_TITLE, 2 * len(first.text))
        for first, second in pairs
    )
    return fitting == len(pairs) > 1 or (fitting == 1 and len(parts) == 2)


def _as_title(part: _Part) -> _Part:
    return part._replace(kind="line") if part.kind in ("text", "more text") and _could_be_title(part.text) else part


def _unmarked(text: str) -> str:
    """Without its bullet or number, unless that only begins the numbering of its own sentences."""
    marker = _MARKER.match(text)
    is_own = marker and marker[0].strip("[(.)] ") == "1" and f" {marker[0].replace('1', '2')}" in text
    return text[marker.end() :] if marker and not is_own else text


def _is_title(text: str) -> bool:
    return _could_be_title(text) and not _ENDS_SENTENCE.search(text)


def _could_be_title(text: str) -> bool:
    return len(text) <= _LONGEST_TITLE and text.count(" ") < 32 and not _SENTENCE_BREAK.search(text)
