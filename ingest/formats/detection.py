"""Tells a format from a file's content. Names say little: ".txt" alone is used for five of these formats."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ingest.formats import delimited, json_files, plain, pubmed_text, tagged, xml_files
from ingest.formats.document import Document, Items
from ingest.formats.limits import UnreadableError

EXPORT_INSTEAD = "Export the references with their abstracts as RIS, BibTeX or CSV, or paste the abstracts as text."
_PREAMBLE = re.compile(r"\A(?:\s*(?:#|//|/\*|```).*\n)+(?=\s*\S)")  # comments, or the fence around pasted code
_JSON_START = re.compile(r"""\s*(?:\{\s*["'}/]|\[\s*(?:[\[{"/]|\]\s*$))""")
_BIBTEX_ENTRY = re.compile(r"""^[ \t]*@\w+\s*[{(](?:[^=\n]*,)?\s*(?:%.*\s*)*[\w-]+\s*=""", re.M)
_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.I)
_XML_START = re.compile(
    r"\s*<(?:\?xml|!DOCTYPE|!--|(?!(?:jats:\w+|p|div|h\d|[biu]|em|strong|span)\b)[\w:.-]+(?:\s[^<>]*)?>\s*<)"
)


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Document], Items]


def is_workbook(start: bytes) -> bool:
    """Any other zip has been unpacked by now."""
    return start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def refuse_other_kinds(start: bytes) -> None:
    if start.lstrip().startswith(b"%PDF-"):
        raise UnreadableError(f"It is a PDF, and only abstracts are read, not full texts. {EXPORT_INSTEAD}")
    if start.startswith(b"{\\rtf"):
        raise UnreadableError("It is a word processor's document. Save it as plain text and add that.")


def detect(head: str, abstract_column: str | None) -> Format:
    if not head.strip():
        raise UnreadableError("It is empty. Give a file that holds abstracts.")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", head[:4000])) > len(head[:4000]) // 50:
        raise UnreadableError(f"It is not text, or its encoding must be named with --encoding. {EXPORT_INSTEAD}")
    code = _PREAMBLE.sub("", head) or head
    if _is_json_lines(code):
        return Format("JSON Lines", json_files.read_lines)
    if _JSON_START.match(code):
        return Format("JSON", json_files.read_document)
    if _WEB_PAGE.match(head):
        raise UnreadableError(f"It is a web page, not an export. {EXPORT_INSTEAD}")
    if _XML_START.match(code):
        return Format(xml_files.format_name(head), xml_files.read)
    if _BIBTEX_ENTRY.search(head):
        from ingest.formats import bibtex  # its parser is slow to import

        return Format("BibTeX", bibtex.read)
    if dialect := tagged.dialect_of(head):
        return Format(dialect.name, partial(tagged.read, dialect=dialect))
    if pubmed_text.is_pubmed_text(head):
        return Format("PubMed (abstract text)", pubmed_text.read)
    if delimiter := delimited.delimiter_of(head, abstract_column):
        return Format("TSV" if delimiter == "\t" else "CSV", partial(delimited.read, delimiter=delimiter))
    return Format("plain text", plain.read)


def _is_json_lines(head: str) -> bool:
    """Objects fill whole lines. A few broken lines or comments among them don't change that."""
    lines = [line.strip() for line in head.split("\n", 50)[:50] if line.strip()]
    if lines[0].startswith("[") or (lines[0].endswith(("{", "[", ",")) and not _is_json_object(lines[0])):
        return False
    objects = sum(map(_is_json_object, lines))
    return len(lines) > 1 and objects >= (1 if lines[0].startswith("{") else len(lines) / 2)


def _is_json_object(line: str) -> bool:
    try:
        return line.startswith("{") and bool(json.loads(line.rstrip(","), strict=False))
    except (ValueError, RecursionError):
        return False
