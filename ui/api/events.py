"""Server-sent events."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import Request
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event
from pydantic_core import to_json

from ui.api.errors import error_json, explain

MAY_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}


def event(data: object, name: str | None = None) -> bytes:
    return format_sse_event(event=name, data_str=data if isinstance(data, str) else to_json(data).decode())


def event_stream(request: Request, events: AsyncIterator[bytes]) -> StreamingResponse:
    """The status has gone out by the time a later step fails, so that failure becomes the last event."""

    async def guarded() -> AsyncIterator[bytes]:
        try:
            async for sent in events:
                yield sent
        except Exception as error:
            yield event(error_json(request.scope["path"], explain(error)), "error")

    unbuffered = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(guarded(), headers=unbuffered, media_type="text/event-stream")
