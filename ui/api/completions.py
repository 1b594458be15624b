"""The library as a model behind OpenAI's chat API."""

import secrets
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, StrictBool

from assistant.answers import Answer
from assistant.chain import build_chain
from assistant.library import Library
from assistant.settings import APP_NAME
from ui.api.bodies import Name
from ui.api.chat_messages import Message, content_of, conversation, deltas
from ui.api.errors import OPENAI_PREFIX
from ui.api.events import MAY_STREAM, event, event_stream
from ui.api.workers import Workers, last


class CompletionBody(BaseModel):
    """Any model name is accepted, and other fields, such as temperature, are ignored."""

    model: Name = APP_NAME
    messages: list[Message] = Field(
        min_length=1, examples=[[{"role": "user", "content": "Which GPUs was FlashSampling tested on?"}]]
    )
    stream: StrictBool | None = None


@dataclass(frozen=True)
class Reply:
    content: str
    role: Literal["assistant"] = "assistant"


@dataclass(frozen=True)
class Choice:
    message: Reply
    index: int = 0
    finish_reason: Literal["stop"] = "stop"


@dataclass(frozen=True)
class Completion:
    id: str
    created: int
    choices: list[Choice]
    answer: Answer  # not OpenAI's: the statements, citations and sources as data
    model: str = APP_NAME
    object: Literal["chat.completion"] = "chat.completion"


@dataclass(frozen=True)
class Model:
    created: int
    id: str = APP_NAME
    owned_by: str = APP_NAME
    object: Literal["model"] = "model"


@dataclass(frozen=True)
class Models:
    data: list[Model]
    object: Literal["list"] = "list"


def completion_routes(library: Library, workers: Workers) -> APIRouter:
    routes = APIRouter(prefix=OPENAI_PREFIX, tags=["OpenAI-compatible"])
    chain, started = build_chain(library), int(time.time())

    @routes.get("/models")
    async def list_models() -> Models:
        return Models([Model(started)])

    @routes.post("/chat/completions", response_model=Completion, responses=MAY_STREAM)
    async def complete_chat(body: CompletionBody, request: Request) -> Completion | Response:
        """Answers the last user message. The references follow the text, and `answer` holds it all as data."""
        question, history = conversation(body.messages)
        snapshots = await workers.stream(
            request, lambda cancel: chain.stream({"question": question, "history": history, "cancel": cancel})
        )
        id_, created = f"chatcmpl-{secrets.token_hex(12)}", int(time.time())
        if body.stream:
            return event_stream(request, _chunks(snapshots, id_, created))
        answer = await last(snapshots)
        return Completion(id_, created, [Choice(Reply(content_of(answer)))], answer)

    return routes


async def _chunks(snapshots: AsyncIterator[Answer], id_: str, created: int) -> AsyncIterator[bytes]:
    def chunk(delta: dict[str, str], finish_reason: str | None = None, **extra: Answer) -> bytes:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish_reason}]
        head = {"id": id_, "object": "chat.completion.chunk", "created": created, "model": APP_NAME}
        return event({**head, "choices": choices, **extra})

    yield chunk({"role": "assistant", "content": ""})
    async for text, answer in deltas(snapshots):  # noqa: B007 (the last one is the whole answer)
        if text:
            yield chunk({"content": text})
    yield chunk({}, "stop", answer=answer)
    yield event("[DONE]")
