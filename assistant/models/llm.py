"""Any OpenAI-compatible chat server. With no model named, nothing here is called."""

import asyncio
import re
import threading
from collections.abc import Generator, Sequence
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from assistant.errors import ModelError
from assistant.settings import Settings

Message = tuple[str, str]  # role, text
_OPENAI = "https://api.openai.com/v1"
_RETRIES = 2  # the OpenAI client repeats 429, 5xx and failed connections, and honours Retry-After up to a minute
_MAX_REPLY = 20_000  # characters, since some servers ignore the limit on tokens
_THINKING = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL)


def whereabouts(settings: Settings, *, remote_embedder: bool) -> str:
    """Who answers, and where the text goes."""
    host = _host(settings)
    if remote_embedder:
        sent = f"Questions and all abstracts go to {host}."
    elif settings.model:
        sent = f"Questions and the quoted abstracts go to {host}."
    else:
        sent = "No text leaves this computer."
    writer = f"written by {settings.model} and then checked" if settings.model else "quoted from the abstracts"
    return f"Answers are {writer}. {sent}"


def connection(settings: Settings) -> dict[str, Any]:
    if not settings.api_key and not settings.base_url:
        raise ModelError("Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server.")
    address, key = settings.base_url or _OPENAI, settings.api_key or "none"
    return {"base_url": address, "api_key": key, "timeout": settings.timeout, "max_retries": _RETRIES}


def stream_reply(settings: Settings, messages: Sequence[Message], cancel: threading.Event) -> Generator[str]:
    """The whole reply so far, again and again, without its <think> blocks. Raises ModelError with the cause.

    The request runs on an event loop of its own, because only there can it be dropped while it waits.
    """
    pieces: SimpleQueue[str | Exception | None] = SimpleQueue()
    closed = threading.Event()

    async def supervise() -> None:
        request = asyncio.create_task(_receive(settings, messages, pieces))
        while not (request.done() or cancel.is_set() or closed.is_set()):
            await asyncio.wait([request], timeout=0.1)
        while request.cancel():  # a timeout inside the client can swallow one cancellation
            await asyncio.wait([request], timeout=0.1)
        outcome = (await asyncio.gather(request, return_exceptions=True))[0]
        pieces.put(outcome if isinstance(outcome, Exception) else None)

    if cancel.is_set():
        return
    threading.Thread(target=copy_context().run, args=(asyncio.run, supervise()), daemon=True).start()
    reply = ""
    try:
        while (piece := pieces.get()) is not None and len(reply) < _MAX_REPLY:
            if isinstance(piece, Exception):
                raise ModelError(explain_failure(piece, settings, settings.model)) from None
            reply += piece
            yield _THINKING.sub("", reply).rpartition("</think>")[2].lstrip()
    finally:
        closed.set()


def reply_to(settings: Settings, messages: Sequence[Message], cancel: threading.Event) -> str:
    return ["", *stream_reply(settings, messages, cancel)][-1].strip()


async def _receive(
    settings: Settings, messages: Sequence[Message], pieces: SimpleQueue[str | Exception | None]
) -> None:
    import openai
    from langchain.chat_models import init_chat_model

    async with openai.DefaultAsyncHttpxClient() as client:
        # Left alone, a cut stream would end silently, and some model names would switch to /responses.
        options: dict[str, Any] = {"stream_usage": True, "require_finish_signal": True, "use_responses_api": False}
        # OpenAI's own reasoning models refuse a temperature, and spend their token limit on thinking.
        options |= {"temperature": 0, "max_tokens": 2000} if settings.base_url else {}
        model = init_chat_model(
            str(settings.model),
            model_provider="openai",
            http_async_client=client,
            **options | connection(settings),
        )
        async for chunk in model.astream(list(messages)):
            pieces.put(str(chunk.text))


def explain_failure(error: Exception, settings: Settings, model: str | None) -> str:
    """In our own words: a server's message may repeat the key."""
    status, host = getattr(error, "status_code", None), _host(settings)
    if isinstance(error, ModelError):
        return str(error)
    if status in (401, 403):
        return f"{host} refused the key. Check OPENAI_API_KEY."
    if status == 404:
        return f"{host} does not know the model {model}. Check its name, and that OPENAI_BASE_URL ends in /v1."
    if status == 429:
        return f"{host} is limiting requests, or the quota is spent (429). Try again later."
    if is_overlong(error):
        return f"The text is too long for the context of {model}. Give the server a larger context."
    if status:
        return f"{host} failed with status {status}. See its log, or try again later."
    if "timeout" in type(error).__name__.lower():
        return f"{host} timed out after {settings.timeout:g} s. Raise ABSTRACTS_TIMEOUT if it is just slow."
    if "connection" in type(error).__name__.lower():
        return f"The connection to {host} failed. Check that it is running, and OPENAI_BASE_URL."
    return f"The reply from {host} was cut off or unreadable. Try again."


def is_overlong(error: Exception) -> bool:
    return bool(re.search(r"context[_ ](?:length|size|window)|too long|maximum context", str(error), re.IGNORECASE))


def _host(settings: Settings) -> str:
    return urlsplit(settings.base_url or _OPENAI).netloc.rpartition("@")[2] or "the LLM server"
