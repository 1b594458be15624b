"""BibTeX and BibLaTeX. Entries are parsed one at a time, since a key is no identity: Scopus repeats them."""

import logging
import re
from collections.abc import Iterator

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Block, Entry, ParsingFailedBlock, String

from ingest.formats.document import Document, Items
from ingest.formats.fields import Value, named_record
from ingest.formats.limits import check_record_size
from ingest.records import Failure, Record

_OPENING = re.compile(r"\s*@\w+\s*[{(]")
_NO_KEY = re.compile(r"(\s*@(?!string|comment|preamble)\w+\s*[{(])(?=\s*[\w-]+\s*=\s*[{\"])", re.I)
_ESCAPES = {"less": "<", "greater": ">", "backslash": "\\", "asciicircum": "^", "asciitilde": "~", "bar": "|"} | {
    "braceleft": "{",
    "braceright": "}",
    "underscore": "_",
}
_NAMED_ESCAPE = rf"\\text({'|'.join(_ESCAPES)})(?![a-zA-Z])"
_TOKEN = re.compile(
    rf"\{{{_NAMED_ESCAPE}\}}|{_NAMED_ESCAPE}(?:\{{\}}| )?|\\([$%&#_{{}}])"
    r"|(?P<formula>\$(?![\d.,]+[kMB]?\s)(?:[^$\\]|\\.){1,400}\$(?!\d))"
    r"|(?P<macro>\{\\(?:[a-zA-Z]+|['`^\"~=.])|\\(?:[a-zA-Z]+|.)\{?)"
    r"|(?<=[\w.])~(?=[A-Za-z\\{$])|[{}]|(?<![-/])-{2,3}(?!-)",
    re.S,
)


def read(document: Document) -> Items:
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # what it would warn of is reported as a Failure
    strings: dict[str, str] = {}
    for line, source in _entries(document):
        if keyless := _NO_KEY.match(source):
            source = f"{keyless[1]},{source[keyless.end() :]}"
        for parsed in parse_string(source, parse_stack=[]).blocks:
            block = _recovered(parsed)
            if isinstance(block, String):
                strings[block.key.lower()] = _expanded(block.value, strings)
            elif isinstance(block, Entry):
                yield _record(block, strings, f"line {line}", document.abstract_column)
            elif isinstance(block, ParsingFailedBlock):
                yield Failure(f"line {line}", "The entry is not valid BibTeX. Look for an unclosed brace or quote.")


def _entries(document: Document) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    start = size = 0
    for number, line in enumerate(document.lines(), 1):
        if _OPENING.match(line):
            if lines:
                yield start, "\n".join(lines)
            lines, start, size = [], number, 0
        if start and not re.match(r"\s*%+\s*(?:@|[\w-]+\s*=|\}\s*$)", line):  # a field or entry commented out
            lines.append(line)
            check_record_size(size := size + len(line))
    if lines:
        yield start, "\n".join(lines)


def _recovered(block: Block) -> Block:
    """bibtexparser sets aside an entry that repeats a key or a field, though nothing in it is lost."""
    while isinstance(block, ParsingFailedBlock) and block.ignore_error_block is not None:
        block = block.ignore_error_block
    return block


def _record(entry: Entry, strings: dict[str, str], where: str, abstract_name: str | None) -> Record | Failure:
    values: dict[str, Value] = {"id": entry.key}
    for field in entry.fields:
        name, source = field.key.rpartition("\n")[2].strip().lower(), _expanded(str(field.value), strings)
        if values.get(name):
            continue
        if name == "author":
            names = (_decoded(name).strip() for name in _outside_braces(source, r"\s+(?:and|AND)\s+"))
            values[name] = [name for name in names if name not in ("", "others")]
        else:
            values[name] = source if name in ("doi", "url") else _decoded(source)
    archive = str(values.get("eprinttype") or values.get("archiveprefix") or "arxiv").lower()
    if archive != "arxiv":
        values.setdefault("pmid" if archive in ("pubmed", "pmid") else "other", values.pop("eprint", ""))
    return named_record(values, where, abstract_name)


def _expanded(source: str, strings: dict[str, str]) -> str:
    """A field's text without its delimiters, with @string names filled in and the parts around # joined."""
    parts = (part.strip() for part in _outside_braces(source, "#", quotes=True))
    return "".join(part[1:-1] if part[:1] in ("{", '"') else strings.get(part.lower(), part) for part in parts)


def _outside_braces(source: str, separator: str, quotes: bool = False) -> list[str]:
    parts, start, depth, is_quoted = [], 0, 0, False
    for token in re.finditer(rf'\\.|[{{}}"]|(?P<separator>{separator})', source):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        is_quoted ^= quotes and not depth and token[0] == '"'
        if token["separator"] and not depth and not is_quoted:
            parts.append(source[start : token.start()])
            start = token.end()
    return [*parts, source[start:]]


def _decoded(source: str) -> str:
    """Undoes what BibTeX itself asks for, escapes and case-protecting braces, and leaves real TeX to the cleaner.

    Reference managers escape an abstract's own TeX and HTML too, so what is left is the text that they were given.
    """
    kept_braces: list[bool] = []
    closed_at = -1  # where a macro's last argument ended, as another may follow

    def replacement(token: re.Match[str]) -> str:
        nonlocal closed_at
        if name := token[1] or token[2]:
            return _ESCAPES[name]
        if token[0] == "}":
            is_kept = bool(kept_braces) and kept_braces.pop()
            closed_at = token.end() if is_kept else -1
            return "}" * is_kept
        if token[0] == "{":
            kept_braces.append(token.start() == closed_at)
            return "{" * kept_braces[-1]
        if token["macro"] and "{" in token[0]:
            kept_braces.append(True)
        return token[3] or {"~": " ", "--": "–", "---": "—"}.get(token[0], token[0])

    return _TOKEN.sub(replacement, source)
