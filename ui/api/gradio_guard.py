"""Keeps Gradio from fetching a URL or reading a path that a caller names."""

import json
import re
from typing import Any

from fastapi import HTTPException, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ui.api.errors import READ_ONLY

_PREFIX = "/gradio_api/"
UPLOAD_PATH = f"{_PREFIX}upload"
# An allow-list, so that a route which a later Gradio adds starts out closed. file= and proxy= fetch URLs.
_USED_BY_THE_PAGE = re.compile(
    r"(queue/join|queue/data|run/\w+|heartbeat/\w+|cancel|reset|info|app_id|upload|upload_progress|theme\.css)/?"
)
_CLOSED = "This server doesn't offer that part of Gradio. The API is described at /docs."


async def screened(app: ASGIApp, request: Request, *, read_only: bool) -> ASGIApp:
    """The app that may handle the request. Raises HTTPException if none may."""
    path = request.scope["path"]
    if path.startswith("/monitoring") or request.query_params.get("deep_link"):
        raise HTTPException(403, _CLOSED)
    if not path.startswith(_PREFIX):
        return app
    if not _USED_BY_THE_PAGE.fullmatch(path.removeprefix(_PREFIX)):
        raise HTTPException(403, _CLOSED)
    if path == UPLOAD_PATH and read_only:
        raise HTTPException(403, READ_ONLY)
    if path == UPLOAD_PATH or request.method != "POST":
        return app
    body = await request.body()
    try:
        json.loads(body, object_hook=_refuse_file)
    except (ValueError, RecursionError):
        raise HTTPException(400, "The body is not valid JSON. Reload the page and try again.") from None
    return _replaying(app, body)


def _refuse_file(value: dict[str, Any]) -> dict[str, Any]:
    """In the input of any event, Gradio takes an object with a "path" for a file, and downloads it if it is a URL."""
    if "path" in value:
        raise HTTPException(403, "An event can't carry a file or a URL. Upload the file on the page.")
    return value


def _replaying(app: ASGIApp, body: bytes) -> ASGIApp:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        async def again() -> Message:
            return unread.pop() if unread else await receive()

        await app(scope, again, send)

    return handle
