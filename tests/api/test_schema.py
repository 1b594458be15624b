"""Schemathesis sends what the OpenAPI description allows, and what it doesn't."""

import subprocess
import sys

import pytest

from tests.api.calls import BEARER, TOKEN, copy_of
from tests.serving import running_server

# A well-formed request can still be refused: a blank question, a chat that doesn't end with one.
_NOT_CHECKED = "positive_data_acceptance"


def fuzz(server, folder, *options):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--seed=7", "--workers=1"]
    checks = [
        "--checks=all",
        f"--exclude-checks={_NOT_CHECKED}",
        "--suppress-health-check=all",
        "--request-timeout=120",
    ]
    done = subprocess.run([*command, *checks, *options], cwd=folder, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert "Traceback" not in server.output()


def test_a_short_run_finds_nothing(server, tmp_path):
    changing = ["--exclude-method=DELETE", "--exclude-path=/api/imports"]
    fuzz(server, tmp_path, "--phases=examples,fuzzing", "--max-examples=6", *changing)


@pytest.mark.slow
def test_a_long_run_finds_nothing(sample, tmp_path):
    with running_server(copy_of(sample, tmp_path / "library"), env={"ABSTRACTS_TOKEN": TOKEN}) as server:
        fuzz(server, tmp_path, "--max-examples=50", f"--header=Authorization: {BEARER['Authorization']}")
