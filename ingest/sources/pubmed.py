"""PubMed's E-utilities: one search for the ids, then the records in batches."""

import json

from assistant.settings import environment
from ingest.formats import xml_files
from ingest.formats.document import Items
from ingest.records import Failure, Record
from ingest.sources.client import TOOL, BadPageError, as_document, connect
from ingest.sources.search import Search, ServiceError

BASE_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
BATCH_SIZE = 200
REACHABLE = 9_999


def results(search: Search) -> Items:
    key = environment().get("NCBI_API_KEY")
    common: dict[str, str | int] = {"db": "pubmed", "tool": TOOL, **({"api_key": key} if key else {})}
    with connect("PubMed", interval=1 / 10 if key else 1 / 3) as client:
        wanted = {"term": search.query, "retmax": str(min(search.limit, REACHABLE)), "sort": "relevance"}
        total, pmids = client.page(f"{search.base_url}/esearch.fcgi", {**common, **wanted, "retmode": "json"}, _ids)
        search.found(total, REACHABLE)
        for start in range(0, len(pmids), BATCH_SIZE):
            batch = pmids[start : start + BATCH_SIZE]
            parameters = {**common, "id": ",".join(batch), "retmode": "xml"}
            records = client.page(f"{search.base_url}/efetch.fcgi", parameters, _records, post=True)
            for pmid in batch:
                yield records.get(pmid) or Failure(f"PMID {pmid}", "PubMed lists it but sent no record. Try it later.")


def _ids(reply: str) -> tuple[int, list[str]]:
    result = json.loads(reply, strict=False)["esearchresult"]
    if problem := result.get("ERROR"):
        if "backend" in problem.lower():
            raise BadPageError("its search is unavailable")
        raise ServiceError(f"PubMed refused the search: {problem[:200]}. Check its syntax.")
    return int(result["count"]), [str(pmid) for pmid in result["idlist"]]


def _records(reply: str) -> dict[str | None, Record]:
    if not reply.rstrip().endswith(("</PubmedArticleSet>", "<PubmedArticleSet/>")):
        raise BadPageError("its reply was cut short")
    return {item.pmid: item for item in xml_files.read(as_document(reply)) if isinstance(item, Record)}
