"""A record from one JSON object, in the shape of any service or of the user's own making."""

from typing import Any

from ingest.formats.fields import Value, named_record, says_retracted
from ingest.records import Failure, Record

# Objects that hold a record's own fields one level down: identifiers, or the whole of it in a search engine's hit.
_HOLDERS = ("ids", "externalIds", "identifiers", "metadata", "_source", "info", "bibjson", "paper", "attributes")
_NAME_KEYS = ("literal", "name", "display_name", "fullName", "full_name", "title", "text", "value", "category")
_INNER_KEYS = ("author", "source", "journal", "pubType", "date-parts", "raw", "year", "raw_author_name")


def json_record(item: Any, where: str, abstract_name: str | None = None) -> Record | Failure:
    if isinstance(item, str):
        item = {abstract_name or "abstract": item}
    if not isinstance(item, dict):
        return Failure(where, "It is not a JSON object with a title or an abstract.")
    fields = dict(item)
    for holder in _HOLDERS:
        if isinstance(item.get(holder), dict):
            fields = item[holder] | {key: value for key, value in fields.items() if key != holder}
    try:
        fields |= _service_fields(item)
        values = {key: _value(value) for key, value in fields.items()}
    except (AttributeError, KeyError, TypeError, RecursionError):
        return Failure(where, "Its fields don't have the shape that their names promise.")
    return named_record(values, where, abstract_name)


def _service_fields(item: dict[str, Any]) -> dict[str, Any]:
    """What a service keeps in a shape of its own, under the common names."""
    fields: dict[str, Any] = {}
    if index := item.get("abstract_inverted_index"):  # OpenAlex: each word with its positions
        words = sorted((position, word) for word, positions in index.items() for position in positions)
        fields["abstract"] = " ".join(word for _, word in words)
    if location := item.get("primary_location"):
        fields |= {"venue": location.get("source"), "url": location.get("landing_page_url")}
    if isinstance(identifiers := item.get("external_ids"), list):  # Lens
        fields |= {identifier["type"]: identifier["value"] for identifier in identifiers}
    if journal := item.get("journalInfo"):  # Europe PMC
        fields["venue"] = journal
    if names := item.get("authors_parsed"):  # the arXiv snapshot: family name, given names, suffix
        fields["authors"] = [" ".join(filter(None, name[1:2] + name[:1] + name[2:3])) for name in names]
    if isinstance(versions := item.get("versions"), list) and versions and isinstance(versions[0], dict):
        fields["year"] = versions[0].get("created")
    updates = [update["type"] for update in item.get("updated-by") or ()]  # Crossref
    if {"retraction", "withdrawal"} & set(updates) or says_retracted(updates):
        fields["retracted"] = True
    return fields


def _value(value: Any) -> Value:
    if isinstance(value, list):
        return [text for part in value if (text := _text(part))]
    if isinstance(value, dict) and isinstance(value.get("author") or value.get("authors"), list):
        return _value(value.get("author") or value["authors"])
    return _text(value)


def _text(value: Any) -> str:
    match value:
        case str():
            return value.encode("utf-8", "replace").decode() if not value.isascii() else value  # lone surrogates
        case None:
            return ""
        case list():
            return " ".join(map(_text, value))
        case {"family": family}:
            return " ".join(filter(None, map(_text, (value.get("given"), value.get("non-dropping-particle"), family))))
        case {"lastName": family} | {"last_name": family}:
            return f"{_text(value.get('firstName') or value.get('first_name'))} {_text(family)}".strip()
        case {"label": str(label), "text": str(text)} if label:
            return f"{label}: {text}"
        case dict():
            inner = next((value[key] for key in _NAME_KEYS + _INNER_KEYS if value.get(key)), None)
            return _text(inner) if inner else _sections(value)
    return str(value)


def _sections(value: dict[str, Any]) -> str:
    """A structured abstract: {"Background": "...", "Results": "..."}."""
    return " ".join(f"{label}: {text}" for label, text in value.items() if isinstance(text, str) and " " in text)
