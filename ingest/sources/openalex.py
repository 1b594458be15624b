"""OpenAlex's works, paged by cursor."""

import json
from typing import Any

from assistant.settings import environment
from ingest.formats.document import Items
from ingest.formats.json_records import json_record
from ingest.sources.client import BadPageError, connect
from ingest.sources.search import Search

BASE_URL = "https://api.openalex.org"
PAGE_SIZE = 100
INTERVAL_SECONDS = 0.1

_FIELDS = "id,ids,doi,title,publication_year,authorships,primary_location,abstract_inverted_index,is_retracted"


def results(search: Search) -> Items:
    key = environment().get("OPENALEX_API_KEY")
    parameters: dict[str, str | int] = {"search": search.query, "per_page": min(PAGE_SIZE, search.limit)}
    parameters |= {"select": _FIELDS, **({"api_key": key} if key else {})}
    cursor: str | None = "*"
    count = 0

    def page(reply: str) -> tuple[list[Any], str | None]:
        body = json.loads(reply)
        search.found(int(body["meta"]["count"]))
        if not body["results"] and body["meta"].get("next_cursor") and count < search.wanted:
            raise BadPageError("it sent an empty page before the end of the results")
        return list(body["results"]), body["meta"].get("next_cursor")

    with connect("OpenAlex", INTERVAL_SECONDS) as client:
        while cursor and count < search.wanted:
            works, cursor = client.page(f"{search.base_url}/works", {**parameters, "cursor": cursor}, page)
            for work in works:
                count += 1
                yield json_record(work, f"result {count}")
