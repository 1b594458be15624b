"""Finds the records in an XML file and parses each by itself.

So a malformed record spoils no other, files that were joined end to end can be read, and entities can't be expanded or
fetched: the parser never sees the DOCTYPE, which is the only place to declare them.
"""

import re
from collections.abc import Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ingest.formats.document import Document, Items
from ingest.formats.limits import UnreadableError, check_nesting, check_record_size
from ingest.formats.xml_records import xml_record
from ingest.records import Failure

_RECORD_TAGS = (
    "PubmedArticle|PubmedBookArticle",
    *("record", "entry", "mods", "rec", "paper", "article|inproceedings", "item", "doc|document", "result"),
    *("publication", "reference", "row"),
)
_NAMES = {"<PubmedArticle": "PubMed XML", "<PubmedBookArticle": "PubMed XML", "<OAI-PMH": "OAI-PMH", "<feed": "Atom"}
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0*(?:[0-8bcef]|1[\da-f]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);", re.I
)
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?\]\]>|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(\w+;)?", re.S)
_LONGEST_TAG_NAME = 100


def format_name(head: str) -> str:
    name = next((name for tag, name in _NAMES.items() if tag in head), "XML")
    return "EndNote XML" if name == "XML" and "<titles>" in head else name


def read(document: Document) -> Items:
    if "<!ENTITY" in document.head:
        raise UnreadableError("It declares XML entities, which are never expanded. Export it again without them.")
    tags = next((tags for tags in _RECORD_TAGS if _opening(tags).search(document.head)), None)
    if tags is None:
        return
    for number, source in enumerate(_fragments(document.chunks, tags), 1):
        where = f"record {number}"
        try:
            element = parse(source)
        except expat.ExpatError as error:
            yield Failure(where, f"Its XML is broken or cut short ({expat.ErrorString(error.code)}). Export it again.")
        except UnreadableError as error:
            yield Failure(where, str(error))
        else:
            if element.find("header[@status='deleted']") is None:
                yield xml_record(element, where, document.abstract_column)


def parse(source: str) -> Element:
    """One element with no prolog, its tags stripped of their namespace prefixes."""
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        check_nesting(depth := depth + 1)
        builder.start(name.rpartition(":")[2], attributes)

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(name.rpartition(":")[2])

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, builder.data
    parser.Parse(_AMPERSAND.sub(_escaped, _FORBIDDEN.sub(" ", source)), True)
    return builder.close()


def _escaped(found: re.Match[str]) -> str:
    """Exporters let bare ampersands and HTML's entities slip in."""
    if found[0].startswith("<"):
        return found[0]
    return "".join(f"&#{ord(character)};" for character in html5.get(found[1] or "", found[0]))


def _opening(tags: str) -> re.Pattern[str]:
    return re.compile(rf"<(?:\w+:)?(?:{tags})[\s>]", re.I)


def _fragments(chunks: Iterator[str], tags: str) -> Iterator[str]:
    """The source of each record, up to its closing tag or, if that is missing, to the next record."""
    boundary = re.compile(
        rf"(?P<comment><!--.*?(?:-->|\Z))|{_opening(tags).pattern}|</(?:\w+:)?(?:{tags})\s*>", re.I | re.S
    )
    buffer, searched, start = "", 0, None
    for chunk in chunks:
        buffer += chunk
        resume = max(searched, len(buffer) - _LONGEST_TAG_NAME)
        for found in boundary.finditer(buffer, searched):
            if found["comment"] and not found[0].endswith("-->"):
                resume = found.start()
                break
            resume = max(resume, found.end())
            if not found["comment"]:
                is_closing = found[0].startswith("</")
                if start is not None:
                    yield buffer[start : found.end() if is_closing else found.start()]
                start = None if is_closing else found.start()
        kept = resume if start is None else start
        buffer, searched, start = buffer[kept:], resume - kept, None if start is None else 0
        check_record_size(len(buffer))
    if start is not None:
        yield buffer
