"""The one check in front of every route, the chat page's included."""

import re
from dataclasses import dataclass

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ui.api import gradio_guard
from ui.api.access import LOGIN_PATH, Lock, is_loopback
from ui.api.errors import error_response
from ui.api.limits import MAX_BODY, MAX_UPLOAD, MEGABYTE

HEALTH_PATH = "/health"
_UPLOAD_PATHS = ("/api/imports", gradio_guard.UPLOAD_PATH)
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")
_POLICY = (
    "default-src 'self'",
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:",  # Gradio needs all three
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data: blob:",
    "form-action 'self'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # under no-referrer, a browser would post our own forms with Origin: null
}


@dataclass(frozen=True)
class Guard:
    """Gradio's own `auth` would leave the API open, and it trusts any Host, so the parent app checks for both."""

    app: ASGIApp
    lock: Lock | None
    read_only: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await (self.app if scope["type"] == "lifespan" else WebSocketClose())(scope, receive, send)
            return
        request = Request(scope, _bounded(scope, receive))
        try:
            handler = await self._handler(request)
        except (HTTPException, ClientDisconnect) as refusal:
            handler = error_response(request, refusal)
        await handler(scope, request.receive, _with_headers(send))

    async def _handler(self, request: Request) -> ASGIApp:
        route = (request.method, request.scope["path"])
        if request.scope["path"] == HEALTH_PATH:
            if request.method != "GET":
                raise HTTPException(405, "Use GET for this route.", {"Allow": "GET"})
            return self.app
        if not self.lock:
            _check_host(request)
        _check_origin(request)
        if self.lock and route == ("POST", LOGIN_PATH):
            return await self.lock.sign_in(request)
        if self.lock and not self.lock.admits(request):
            return self.lock.challenge(request)
        _check_size(request.scope, int(request.headers.get("content-length", 0)))
        return await gradio_guard.screened(self.app, request, read_only=self.read_only)


def _check_host(request: Request) -> None:
    """Another site can point its own name at 127.0.0.1. With a token that gains it nothing, so any name will do."""
    host = _HOST.fullmatch(request.headers.get("host", "").lower())
    if not host or not is_loopback(host[1] or host[2]):
        raise HTTPException(
            403, "Open this server as localhost or 127.0.0.1. Any other name needs ABSTRACTS_TOKEN set."
        )


def _check_origin(request: Request) -> None:
    """The scheme is left out of the comparison, since a proxy in front may have taken off the TLS."""
    headers = request.headers
    if "origin" in headers:
        is_foreign = headers["origin"].lower().partition("://")[2] != headers.get("host", "-").lower()
    else:  # an image or script on another page sends no Origin; a link from there is welcome
        is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
    if is_foreign:
        raise HTTPException(403, "A page on another site can't use this server. A proxy must pass on the Host header.")


def _check_size(scope: Scope, size: int) -> None:
    limit = MAX_UPLOAD if scope["path"] in _UPLOAD_PATHS else MAX_BODY
    if size > limit:
        raise HTTPException(
            413, f"The request is larger than the limit of {limit // MEGABYTE} MB. Send less at a time."
        )


def _bounded(scope: Scope, receive: Receive) -> Receive:
    """A chunked body declares no length, so count it as it comes."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(scope, size)
        return message

    return counting


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.append(name, value)  # a route's own, stricter policy stays in force beside this one
        await send(message)

    return sending
