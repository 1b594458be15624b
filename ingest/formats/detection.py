"""Tells a format from a file's content. Names say little: ".txt" alone is used for five of these formats."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from ingest.formats import json_files, plain
from ingest.formats.document import Document, Items
from ingest.formats.limits import UnreadableError

EXPORT_INSTEAD = "Export the references with their abstracts as RIS, BibTeX or CSV, or paste the abstracts as text."
_JSON_START = re.compile(r"""\s*(?:\{\s*["}]|\[\s*(?:[\[{"]|\]\s*$))""")


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Document], Items]


def refuse_other_kinds(start: bytes) -> None:
    if b"%PDF-" in start[:1024].lstrip()[:5]:
        raise UnreadableError(f"It is a PDF, and only abstracts are read, not full texts. {EXPORT_INSTEAD}")
    if start.startswith(b"{\\rtf"):
        raise UnreadableError("It is a word processor's document. Save it as plain text and add that.")


def detect(head: str, abstract_column: str | None) -> Format:
    if not head.strip():
        raise UnreadableError("It is empty. Give a file that holds abstracts.")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", head[:4000])) > len(head[:4000]) // 50:
        raise UnreadableError(f"It is not text, or its encoding must be named with --encoding. {EXPORT_INSTEAD}")
    if _is_json_lines(head):
        return Format("JSON Lines", json_files.read_lines)
    if _JSON_START.match(head):
        return Format("JSON", json_files.read_document)
    return Format("plain text", plain.read)


def _is_json_lines(head: str) -> bool:
    """Objects fill whole lines. A few broken lines or comments among them don't change that."""
    lines = [line.strip() for line in head.split("\n", 50)[:50] if line.strip()]
    if lines[0].startswith("[") or lines[0] == "{" or lines[0].endswith("["):
        return False
    objects = sum(map(_is_json_object, lines))
    return len(lines) > 1 and objects >= (1 if lines[0].startswith("{") else len(lines) / 2)


def _is_json_object(line: str) -> bool:
    try:
        return line.startswith("{") and bool(json.loads(line.rstrip(","), strict=False))
    except (ValueError, RecursionError):
        return False
