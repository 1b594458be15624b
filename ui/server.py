"""One port for the chat page and the API."""

import errno
import gc
import signal
import socket
import sys

import uvicorn
from fastapi import FastAPI

from assistant.errors import InputError
from assistant.library import Library
from ui.api.limits import GRACE_SECONDS

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from error
        if code == errno.EACCES or isinstance(error, OverflowError):
            raise InputError(f"Port {port} can't be used. Choose one from 1024 to 65535 with --port.") from error
        raise InputError(f"{host} is not an address of this machine. Give one with --host, or leave it out.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio does this only for sockets of its own
    return listener


def serve(library: Library, listener: socket.socket, *, read_only: bool) -> None:
    """Returns after SIGTERM or Ctrl+C, once the requests in flight are done."""
    import chromadb  # noqa: F401 (loading it later, on the follower's thread, would stall the first requests)

    from ui.api.access import token_for  # Gradio takes seconds to import, and `listen` should fail at once
    from ui.api.app import create_app

    address, port = listener.getsockname()[:2]
    token = token_for(address, library.settings.token)
    server = _Server(create_app(library, token=token, read_only=read_only))
    gc.freeze()  # a full collection over Gradio's and LangChain's objects would stall every request
    print(f"Serving {len(library):,} papers at {_url(address, port)} (API: /docs). Ctrl+C stops.", file=sys.stderr)
    if token != library.settings.token:
        print(f"Visitors need this token: {token}\nSet ABSTRACTS_TOKEN to keep one over restarts.", file=sys.stderr)
    # uvicorn raises the signal again when it is done, which by default would end the process with the library open.
    before = [signal.signal(number, server.handle_exit) for number in _STOP_SIGNALS]
    try:
        with library.following():
            server.run([listener])
    finally:
        for number, handler in zip(_STOP_SIGNALS, before, strict=True):
            signal.signal(number, handler)


def _url(address: str, port: int) -> str:
    host = socket.gethostname() if address in ("0.0.0.0", "::") else address
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        # No access log: a URL can hold what somebody searched for.
        super().__init__(
            uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=GRACE_SECONDS)
        )
        self._mounted = [getattr(route, "app", None) for route in app.routes]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # An open page holds a heartbeat request that never ends by itself, and a mounted Gradio isn't told to end it.
        for app in self._mounted:
            if stop := getattr(app, "stop_event", None):
                stop.set()
        await super().shutdown(sockets)
