"""The routes that put a question to the library."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from assistant import retrieval, verification
from assistant.answers import Answer, Verdict
from assistant.chain import build_chain
from assistant.library import Library
from assistant.papers import Hit
from assistant.surveys.table import Row, table_rows
from assistant.surveys.topics import Overview
from assistant.surveys.topics import topics as find_topics
from ui.api.bodies import AskBody, Filtered, SearchBody, TableBody, VerifyBody
from ui.api.events import MAY_STREAM, event, event_stream
from ui.api.workers import Workers, last


@dataclass(frozen=True)
class Hits:
    hits: list[Hit]


@dataclass(frozen=True)
class Table:
    rows: list[Row]


def question_routes(library: Library, *, slow: Workers, quick: Workers) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Questions"])
    chain = build_chain(library)

    @routes.post("/ask", response_model=Answer, responses=MAY_STREAM)
    async def ask(body: AskBody, request: Request) -> Answer | Response:
        """With `stream`, sends `partial` events with the answer so far, then one `answer` or `error`."""
        asked = {"question": body.question, "history": [turn.value() for turn in body.history], "filter": body.only()}
        snapshots = await slow.stream(request, lambda cancel: chain.stream({**asked, "cancel": cancel}))
        if body.stream:
            return event_stream(request, _answer_events(snapshots))
        return await last(snapshots)

    @routes.post("/search")
    async def search(body: SearchBody, request: Request) -> Hits:
        """The best papers first, each once."""
        only = body.only()
        return Hits(await quick.run(request, lambda: retrieval.search(library, body.query, top=body.top, filter=only)))

    @routes.post("/verify")
    async def verify(body: VerifyBody, request: Request) -> Verdict:
        """Whether the statement follows from the given papers' abstracts, or from any in the library."""
        return await slow.run(request, lambda: verification.verify(library, body.statement, papers=body.papers))

    @routes.post("/table")
    async def table(body: TableBody, request: Request) -> Table:
        """Each question put to each paper. A cell without a citation means that the abstract doesn't say."""
        rows = await slow.stream(request, lambda _: table_rows(library, body.papers, body.questions))
        return Table([row async for row in rows])

    @routes.post("/topics")
    async def topics(body: Filtered, request: Request) -> Overview:
        """The papers grouped by subject, and counted by year."""
        return await slow.run(request, lambda: find_topics(library, filter=body.only()))

    return routes


async def _answer_events(snapshots: AsyncIterator[Answer]) -> AsyncIterator[bytes]:
    async for answer in snapshots:
        yield event(answer, "partial")
    yield event(answer, "answer")
