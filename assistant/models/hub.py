"""A model's files: from a folder, from the cache, or downloaded once."""

import json
import logging
from pathlib import Path
from typing import Any

from assistant.errors import ModelError
from assistant.settings import silence_telemetry

WEIGHTS = "model.safetensors"
OWN_GRAPH = "onnx/model.onnx"
_DESCRIPTION = ["config.json", "tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json"]

log = logging.getLogger(__name__)


def model_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _cached(name) or _download(name)
    if not _is_whole(folder):
        raise ModelError(
            f"{name} is not a model that can run here: it needs config.json, tokenizer.json, and {WEIGHTS} or "
            f"{OWN_GRAPH}. Choose one that has them."
        )
    return folder


def read_json(path: Path) -> dict[str, Any]:
    """An optional description file; empty where the model has none."""
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else {}


def _is_whole(folder: Path) -> bool:
    described = all((folder / name).exists() for name in _DESCRIPTION[:2])
    return described and any((folder / name).exists() for name in (WEIGHTS, OWN_GRAPH))


def _cached(name: str) -> Path | None:
    """By the cache's documented layout: importing the hub's client would add a third of a second to every start."""
    silence_telemetry()
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    try:
        folder = repository / "snapshots" / (repository / "refs/main").read_text().strip()
    except (OSError, ValueError):
        return None
    return folder if _is_whole(folder) else None


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    log.info("Downloading %s. This happens once.", name)
    try:
        folder = Path(snapshot_download(name, allow_patterns=[*_DESCRIPTION, WEIGHTS]))
        if not (folder / WEIGHTS).exists():
            snapshot_download(name, allow_patterns=[OWN_GRAPH])
    except Exception as error:  # the hub client raises its own errors and those of its HTTP library
        raise ModelError(
            f"The model {name} could not be downloaded ({type(error).__name__}). Check the name, the network and "
            "the free disk space, then run the command again. Behind a firewall, set HTTPS_PROXY or HF_ENDPOINT."
        ) from error
    return folder
