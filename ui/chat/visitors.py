"""Tells browsers apart by a random cookie, so that each sees only its own conversations."""

import hashlib
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assistant.errors import InputError

COOKIE = "abstracts_visitor"
_LIFETIME = 400 * 24 * 3600  # the most that browsers allow; every visit renews it


class VisitorCookie:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].removeprefix(scope.get("root_path", "")) not in ("", "/"):
            return await self.app(scope, receive, send)
        secret = _secret(HTTPConnection(scope).cookies) or secrets.token_hex(32)
        secure = "; Secure" if scope["scheme"] == "https" else ""

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # With Strict, a link from another site would arrive without the cookie, and so replace it.
                headers.append("set-cookie", f"{COOKIE}={secret}; Max-Age={_LIFETIME}; HttpOnly; SameSite=Lax{secure}")
                headers["cache-control"] = "no-store"
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


def visitor_of(cookies: Mapping[str, str]) -> str:
    """A digest, so that a copy of the conversations file lets nobody pose as a visitor."""
    if not (secret := _secret(cookies)):
        raise InputError("This page needs a cookie to keep your chats private. Allow cookies for it, then reload.")
    return hashlib.sha256(secret.encode()).hexdigest()


def _secret(cookies: Mapping[str, str]) -> str | None:
    secret = dict(cookies).get(COOKIE, "")
    return secret if len(secret) == 64 and secret.isascii() and secret.isalnum() else None
