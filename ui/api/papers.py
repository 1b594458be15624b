"""The routes that list, export, add and remove papers."""

from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request
from fastapi.responses import StreamingResponse

from assistant.browsing import Page, browse
from assistant.library import Library
from assistant.papers import Paper
from ingest.formats.export import ExportFormat, export_papers
from ingest.upkeep import remove_papers
from ui.api.bodies import ExportQuery, PageQuery
from ui.api.errors import READ_ONLY
from ui.api.imports import Imports, Job
from ui.api.workers import Workers

_EXPORT_BATCH = 200  # papers for each hand-over between a thread and the event loop
_EXPORTED_AS = {
    ExportFormat.bibtex: ("application/x-bibtex", "bib"),
    ExportFormat.ris: ("application/x-research-info-systems", "ris"),
    ExportFormat.csv: ("text/csv", "csv"),
    ExportFormat.jsonl: ("application/jsonl", "jsonl"),
}
_FILE_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}

Id = Annotated[str, Path(max_length=200)]


def paper_routes(library: Library, workers: Workers, imports: Imports, *, read_only: bool) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Papers"])
    exported: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind, _ in _EXPORTED_AS.values()}}}

    async def may_change() -> None:
        if read_only:
            raise HTTPException(403, READ_ONLY)

    @routes.get("/papers")
    async def list_papers(page: Annotated[PageQuery, Query()], request: Request) -> Page:
        """One page of the papers that match, and how many there are in all."""
        return await workers.run(
            request, lambda: browse(library, page.query, offset=page.offset, limit=page.limit, filter=page.value())
        )

    @routes.get("/papers/{id}")
    async def get_paper(id: Id, request: Request) -> Paper:
        return await workers.run(request, lambda: library.paper(id))

    @routes.delete("/papers/{id}", status_code=204, dependencies=[Depends(may_change)])
    async def remove_paper(id: Id, request: Request) -> None:
        await workers.run(request, lambda: remove_papers(library, [id]))

    @routes.get("/export", response_class=StreamingResponse, responses=exported)
    def export(wanted: Annotated[ExportQuery, Query()]) -> StreamingResponse:
        """The papers as a file for a reference manager or spreadsheet."""
        entries = export_papers(library.papers(wanted.value()), wanted.format)
        kind, suffix = _EXPORTED_AS[wanted.format]
        return StreamingResponse(
            iter(lambda: "".join(islice(entries, _EXPORT_BATCH)), ""),
            headers={"Content-Disposition": f'attachment; filename="papers.{suffix}"'},
            media_type=kind,
        )

    @routes.post(
        "/imports", status_code=202, dependencies=[Depends(may_change)], openapi_extra={"requestBody": _FILE_BODY}
    )
    async def start_import(
        request: Request, name: Annotated[str, Query(pattern=r"^[^\x00-\x1f\x7f]{1,200}$")] = "upload"
    ) -> Job:
        """The body is the file itself, in any format that `abstracts add` reads. `name` is only its label."""
        return await imports.start(name, request.stream())

    @routes.get("/jobs/{id}")
    async def get_job(id: Id) -> Job:
        """How far an import has come."""
        return imports.job(id)

    return routes
