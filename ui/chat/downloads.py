"""Files for the browser to save. They are streamed from memory, so a request never names a path."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from fastapi import HTTPException, Request
from fastapi.responses import StreamingResponse

from assistant.errors import InputError
from ui.chat.actions import Effect, Update
from ui.chat.visitors import visitor_of
from ui.chat.visits import Visit

_WAITING = 100  # offers that were not taken up are dropped beyond this


@dataclass(frozen=True)
class _Offer:
    name: str
    parts: Iterable[str]


class Downloads:
    def __init__(self) -> None:
        self._offers: dict[tuple[str, str], _Offer] = {}

    def offer(self, visit: Visit, name: str, parts: Iterable[str]) -> Update:
        """Good once, and for this visitor only."""
        ticket = secrets.token_urlsafe(16)
        self._offers[visit.visitor, ticket] = _Offer(name, parts)
        for stale in list(self._offers)[:-_WAITING]:
            self._offers.pop(stale, None)
        return {Effect.DOWNLOAD: f"page/download/{ticket}"}

    def send(self, ticket: str, request: Request) -> StreamingResponse:
        try:
            offer = self._offers.pop((visitor_of(request.cookies), ticket))
        except (KeyError, InputError):
            raise HTTPException(404, "This download has expired. Start it again from the page.") from None
        headers = {"content-disposition": f'attachment; filename="{offer.name}"', "cache-control": "no-store"}
        return StreamingResponse(offer.parts, headers=headers, media_type="application/octet-stream")
