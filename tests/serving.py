"""Starts the real `abstracts serve` for a test."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parents[1]
_START_SECONDS = 600  # the first start downloads the models


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen
    log: Path

    def output(self):
        """All that it has printed so far, on both streams."""
        return self.log.read_text(encoding="utf-8", errors="replace")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_server(library_folder, *args, env=None):
    """`args` follow `serve`; `env` adds to the environment."""
    port = free_port()
    command = [sys.executable, "-m", "ui.cli", "serve", "--port", str(port), *map(str, args)]
    variables = {**os.environ, "PYTHONPATH": str(ROOT), "ABSTRACTS_LIBRARY": str(library_folder), **(env or {})}
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "server.log")
        with log.open("wb") as sink:
            process = subprocess.Popen(command, env=variables, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink)
        server = Server(f"http://127.0.0.1:{port}", process, log)
        try:
            _wait_until_healthy(server)
            yield server
        finally:
            process.terminate()
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            print(server.output())  # pytest shows it when a test fails


def _wait_until_healthy(server):
    deadline = time.monotonic() + _START_SECONDS
    while server.process.poll() is None and time.monotonic() < deadline:
        try:
            if httpx.get(f"{server.url}/health", trust_env=False).status_code == 200:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.2)
    raise RuntimeError(f"The server did not come up:\n{server.output()}")
