"""One port for the chat page and the API."""

import signal
import socket
from dataclasses import asdict
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from assistant.answers import Answer, Turn, Verdict
from assistant.errors import InputError
from assistant.library import Library
from assistant.papers import Filter


class Ask(BaseModel):
    question: str
    history: list[Turn] = []
    filter: Filter | None = None


class Search(BaseModel):
    query: str
    top: int = 10
    filter: Filter | None = None


class Verify(BaseModel):
    statement: str
    papers: list[str] = []


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise InputError(f"Port {port} is in use or not allowed. Choose another with --port.") from error


def serve(library: Library, listener: socket.socket, *, read_only: bool) -> None:
    from assistant import chain, retrieval, verification

    app = FastAPI()

    @app.exception_handler(InputError)
    def refuse(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 422)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.post("/api/ask")
    def ask(body: Ask) -> Answer:
        return chain.ask(library, body.question, history=body.history, filter=body.filter)

    @app.post("/api/search")
    def search(body: Search) -> dict[str, Any]:
        return {"hits": [asdict(hit) for hit in retrieval.search(library, body.query, top=body.top, filter=body.filter)]}

    @app.post("/api/verify")
    def verify(body: Verify) -> Verdict:
        return verification.verify(library, body.statement, papers=body.papers)

    try:
        from ui.chat import mount_chat
    except ImportError:
        pass
    else:
        mount_chat(app, library, read_only=read_only)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    with library.following():
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
