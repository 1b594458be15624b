"""Puts the API, the chat page and the guard together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, Depends, FastAPI, HTTPException
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.types import ASGIApp, Receive, Scope, Send

from assistant.library import Library
from assistant.settings import APP_NAME
from ui.api.access import Lock
from ui.api.completions import completion_routes
from ui.api.errors import OPENAI_PREFIX, OpenAIProblem, Problem, documented_errors, handle_errors
from ui.api.guard import HEALTH_PATH, Guard
from ui.api.imports import Imports
from ui.api.papers import paper_routes
from ui.api.questions import question_routes
from ui.api.workers import Workers
from ui.chat import mount_chat


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]


def create_app(library: Library, *, token: str | None, read_only: bool) -> FastAPI:
    # Two queues, so that a search never waits behind an LLM or a table.
    slow, quick, imports = Workers(), Workers(), Imports(library)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        for pool in (imports, slow, quick):
            await run_in_threadpool(pool.close)

    app: FastAPI = FastAPIOffline(
        title="Ask the Abstracts",
        summary="Every sentence of an answer points at the words that back it.",
        version=version(APP_NAME),
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        telemetry={"auto_configure": False},
        lifespan=lifespan,
    )
    handle_errors(app)
    app.add_middleware(Guard, lock=Lock(token) if token else None, read_only=read_only)

    @app.get(HEALTH_PATH, tags=["Server"])
    async def health() -> Health:
        """Answers once the server can. The only route that never needs the token."""
        return Health("ok")

    routers = (
        (question_routes(library, slow=slow, quick=quick), Problem),
        (paper_routes(library, quick, imports, read_only=read_only), Problem),
        (completion_routes(library, slow), OpenAIProblem),
    )
    declared = [Depends(HTTPBearer(auto_error=False))] if token else []  # for the description; the guard enforces it
    for router, problem in routers:
        app.include_router(router, responses=documented_errors(problem), dependencies=declared)
    for prefix in ("/api", OPENAI_PREFIX):
        app.mount(prefix, _no_such_route([router for router, _ in routers]))
    mount_chat(app, library, read_only=read_only)
    return app


def _no_such_route(routers: Sequence[APIRouter]) -> ASGIApp:
    """Otherwise the page, which is mounted at /, would answer a wrong path or method in Gradio's way."""
    routes = [route for router in routers for route in router.routes if isinstance(route, APIRoute)]

    async def refuse(scope: Scope, _receive: Receive, _send: Send) -> None:
        methods = [
            method for route in routes if route.path_regex.match(scope["path"]) for method in route.methods or ()
        ]
        if methods:
            raise HTTPException(405, f"Use {' or '.join(methods)} for this route.", {"Allow": ", ".join(methods)})
        raise HTTPException(404, "There is no such route. /docs lists them.")

    return refuse
