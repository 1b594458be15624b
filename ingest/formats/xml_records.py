"""A record from one XML element: PubMed's, EndNote's, or any whose tags are named for what they hold."""

from xml.etree.ElementTree import Element

from ingest.formats.fields import Value, named_record, plain_name
from ingest.records import Failure, Record

_NAME_PARTS = (
    "ForeName",
    "forenames",
    "firstName",
    "given-names",
    "LastName",
    "keyname",
    "lastName",
    "surname",
    "suffix",
)
_WHOLE_NAMES = ("name", "fullName", "CollectiveName")
_ABOUT_OTHER_PAPERS = ("references", "reflist", "referencelist", "back", "body", "relateditem")
_FACES = {"superscript": "sup", "subscript": "sub"}


def xml_record(element: Element, where: str, abstract_name: str | None) -> Record | Failure:
    if element.tag.startswith("Pubmed"):
        return named_record(_pubmed(element), where)
    if element.find("titles") is not None or element.find("ref-type") is not None:
        return named_record(_endnote(element), where)
    return named_record(_by_tag_names(element), where, abstract_name)


def _pubmed(element: Element) -> dict[str, Value]:
    """Paths are exact, because the reference list holds other papers' identifiers under the same tags."""
    article = next((found for path in ("*/Article", "BookDocument") for found in element.findall(path)), element)
    sections = article.findall("Abstract/AbstractText") or element.findall("*/OtherAbstract[1]/AbstractText")
    authors = article.findall("AuthorList/Author") or article.findall("Book/AuthorList/Author")
    pmid = _texts(element, "*/PMID")
    is_retracted = element.find("*/CommentsCorrectionsList/*[@RefType='RetractionIn']") is not None
    return {
        "id": pmid,
        "pmid": pmid,
        "title": _texts(article, "ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        "abstract": [_labelled(section) for section in sections],
        "authors": [_person(author) for author in authors],
        "year": _texts(article, ".//PubDate/Year", ".//PubDate/MedlineDate", "ArticleDate/Year"),
        "venue": _texts(article, "Journal/Title", "Book/BookTitle"),
        "doi": _texts(element, "*/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']"),
        "type": ["retracted"] if is_retracted else _texts(article, ".//PublicationType"),
    }


def _labelled(section: Element) -> str:
    label, text = section.get("Label", ""), _markup(section)
    return f"{label.rstrip(':')}: {text}" if text and label and label.upper() != "UNLABELLED" else text


def _endnote(element: Element) -> dict[str, Value]:
    database = " ".join(_texts(element, "remote-database-provider") + _texts(element, "remote-database-name")).lower()
    return {
        "id": _texts(element, "accession-num", "rec-number"),
        "title": _texts(element, "titles/title"),
        "abstract": _texts(element, "abstract"),
        "authors": _texts(element, "contributors/authors/author"),
        "year": _texts(element, "dates/year", "dates/pub-dates/date"),
        "venue": _texts(element, "periodical/full-title", "titles/secondary-title"),
        "doi": _texts(element, "electronic-resource-num"),
        "pmid": _texts(element, "accession-num") if "nlm" in database or "pubmed" in database else "",
        "url": _texts(element, "urls/related-urls/url", "urls/web-urls/url"),
        "type": _texts(element, "work-type"),
    }


def _by_tag_names(element: Element) -> dict[str, Value]:
    """Atom, RSS, OAI, Dublin Core, JATS, Europe PMC, or a user's own. Of two like tags the shallower counts."""
    values: dict[str, list[str]] = {name: [value] for name, value in element.items()}
    level = list(element)
    while level:
        found: dict[str, list[str]] = {}
        for child in level:
            name, text = _named_value(child)
            if text and name not in values:
                found.setdefault(name, []).append(text)
        values |= found
        level = [child for parent in level if plain_name(parent.tag) not in _ABOUT_OTHER_PAPERS for child in parent]
    identifiers = values.get("identifier", [])
    links = values.get("id", []) + identifiers
    defaults = {"id": identifiers, "url": [link for link in links if link.startswith("http")]}
    # One tag may hold all the authors or categories; as text instead of a list, it is split.
    return {
        name: texts[0] if len(texts) == 1 and name != "author" else texts for name, texts in (defaults | values).items()
    }


def _named_value(element: Element) -> tuple[str, str]:
    name = plain_name(element.tag)
    if name in ("author", "creator", "contrib"):
        return "author", _person(element)
    if name in ("abstract", "title", "articletitle", "summary", "description") or not len(element):
        kind = element.get("pub-id-type") or (element.get("type") if name == "identifier" else None)
        name = kind or element.get("name") or name
        return name, _markup(element) or element.get("term") or element.get("href") or ""
    return name, ""


def _person(element: Element) -> str:
    parts = [text for name in _NAME_PARTS for text in _texts(element, f".//{name}")]
    return " ".join(parts or _texts(element, *_WHOLE_NAMES)) or _markup(element)


def _texts(element: Element, *paths: str) -> list[str]:
    """The texts at the first path that has any."""
    found = ([text for match in element.findall(path) if (text := _markup(match))] for path in paths)
    return next(filter(None, found), [])


def _markup(element: Element) -> str:
    return _inner(element).strip()


def _inner(element: Element) -> str:
    """All the text, not only that before the first child, with the children as JATS tags for the cleaner."""
    parts = [element.text or ""]
    for child in element:
        tag = _FACES.get(child.get("face", "")) if child.tag == "style" else child.tag
        parts += [f"<jats:{tag}>{_inner(child)}</jats:{tag}>" if tag else _inner(child), child.tail or ""]
    return "".join(parts)
