"""What a caller is told when something fails: words to act on, and never a traceback, path or key."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from assistant.errors import AbstractsError, InputError, ModelError, NotFoundError

OPENAI_PREFIX = "/v1"
READ_ONLY = "This library is served read-only. To change it, use the abstracts command on the server."
_PROBLEMS_NAMED = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Problem:
    detail: str


@dataclass(frozen=True)
class OpenAIError:
    message: str
    type: str
    param: None = None
    code: None = None


@dataclass(frozen=True)
class OpenAIProblem:
    error: OpenAIError


def explain(error: Exception) -> HTTPException:
    """Only a fault in the request is described in full. The rest may name folders and hosts, so it goes to the log."""
    match error:
        case HTTPException():
            return error
        case RequestValidationError():
            return HTTPException(422, " ".join(map(_invalid, error.errors()[:_PROBLEMS_NAMED])))
        case InputError():
            return HTTPException(404 if isinstance(error, NotFoundError) else 422, str(error))
        case ClientDisconnect():
            return HTTPException(400, "The connection was closed before the request was done. Send it again.")
    log.error("%s", error, exc_info=None if isinstance(error, AbstractsError) else error)
    if isinstance(error, ModelError):
        return HTTPException(502, "A model can't be reached or loaded. Try again; the server's log says why.")
    return HTTPException(500, "The server could not do this. Try again; its log says why.")


def _invalid(problem: Mapping[str, Any]) -> str:
    field = ".".join(str(part)[:40] for part in problem["loc"][1:])
    if problem["type"] == "json_invalid" or not field:
        return "Send a JSON object as the body, with Content-Type: application/json."
    return f"{field}: {problem['msg']}."


def error_json(path: str, error: HTTPException) -> str:
    if not path.startswith(f"{OPENAI_PREFIX}/"):
        return json.dumps({"detail": error.detail})
    kind = "server_error" if error.status_code >= 500 else "invalid_request_error"
    return json.dumps({"error": vars(OpenAIError(error.detail, kind))})


def error_response(request: Request, error: Exception) -> Response:
    told = explain(error)
    return Response(error_json(request.scope["path"], told), told.status_code, told.headers, "application/json")


def handle_errors(app: FastAPI) -> None:
    async def respond(request: Request, error: Exception) -> Response:
        return error_response(request, error)

    for kind in (HTTPException, RequestValidationError, AbstractsError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, respond)


def documented_errors(shape: type) -> dict[int | str, dict[str, Any]]:
    return {
        "4XX": {"model": shape, "description": "The request can't be used, is not allowed, or is over a limit"},
        "5XX": {"model": shape, "description": "A model failed (502), the queue is full (503), or a fault (500)"},
    }
