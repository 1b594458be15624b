"""Whole commands, timed from outside."""

import contextlib
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from assistant.errors import AbstractsError

ABSTRACTS = (sys.executable, "-m", "ui.cli")
MB = 1e6


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def run(*command: object) -> Cost:
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen(
            [str(part) for part in command], stdout=subprocess.DEVNULL, stderr=errors, env=_environment()
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(min((time.perf_counter() - started) / 100, 0.2))
        if process.returncode:
            errors.seek(0)
            raise AbstractsError(
                f"A benchmarked command failed. Fix this, then run it again:\n{errors.read().decode()[-800:]}"
            )
    return Cost(time.perf_counter() - started, peak / MB)


def median_seconds(command: Sequence[object], times: int) -> float:
    return statistics.median(run(*command).seconds for _ in range(times))


def folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@contextlib.contextmanager
def served(library: Path) -> Iterator[tuple[httpx.Client, psutil.Popen]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*ABSTRACTS, "serve", "--port", str(port), "--library", str(library)]
    server = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=_environment())
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
            while server.poll() is None:
                with contextlib.suppress(httpx.HTTPError):
                    client.get("/health").raise_for_status()
                    break
                time.sleep(0.3)
            else:
                raise AbstractsError("The server did not start. Run `abstracts serve` to see why.")
            yield client, server
    finally:
        with contextlib.suppress(psutil.Error):
            server.terminate()
            server.wait(60)


def _environment() -> dict[str, str]:
    """No LLM, token or Chroma server of the user's, and for the peer the threads that it would have by itself."""
    ours = ("ABSTRACTS_", "OPENAI_", "OPENBLAS_NUM_THREADS")
    blank = dict.fromkeys(("ABSTRACTS_MODEL", "ABSTRACTS_TOKEN", "ABSTRACTS_CHROMA_URL", "ABSTRACTS_EMBEDDER"), "")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | blank
