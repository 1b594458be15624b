"""The ONNX runtime that the four models share."""

import hashlib
import shutil
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from tokenizers import Encoding, Tokenizer

from assistant.errors import ModelError
from assistant.models.cores import on_all_cores, usable_cores
from assistant.models.hub import OWN_GRAPH, WEIGHTS, model_folder, read_json
from assistant.settings import APP_NAME, silence_telemetry

Floats = NDArray[np.float32]
Tokens = tuple[list[int], list[int]]  # ids and their segment types
WINDOW = 512
_GRAPH_VERSION = 2  # raise it when graph.py changes what it builds
_MAX_ERROR = 0.2  # relative to fp32; 0.14 on the token vectors of MiniLM is a cosine of 0.995 after pooling
_PROBES = (
    ("Does the drug lower blood pressure?", "In 412 adults, systolic pressure fell by 9.1 mmHg against placebo."),
    ("Which telescope found the planet?", "We report a warm Neptune, seen by TESS and confirmed with HARPS."),
    ("The kernel is 2.5 times faster than the baseline.", "The kernel is slower than the baseline on long inputs."),
)
_models: dict[str, "Model"] = {}
_loading = threading.RLock()


class Model:
    """A tokenizer and an encoder. Calls are unpadded: on a CPU, padding costs more than batching saves."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = read_json(folder / "config.json")
        self.tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._graph = folder / OWN_GRAPH
        self._words: NDArray[np.float16] | None = None
        self._sessions: dict[int, Any] = {}

    def encode(self, text: str | tuple[str, str], *, special: bool = True) -> Encoding:
        return self.tokenizer.encode(
            text, add_special_tokens=special, encode_special_tokens=True, padding=None, truncation=None
        )

    def tokens(self, text: str | tuple[str, str], window: int = WINDOW) -> Tokens:
        encoding = self.encode(text)
        ids, types = encoding.ids, encoding.type_ids
        if len(ids) > window:
            return ids[: window - 1] + ids[-1:], types[:window]
        return ids, types

    def run(self, texts: Sequence[Tokens]) -> list[Floats]:
        """All cores on a lone text; one core each for several, which is faster."""
        if len(texts) == 1:
            return [self._call(self._session(usable_cores()), texts[0])]
        session = self._session(1)
        return on_all_cores(lambda tokens: self._call(session, tokens), texts)

    def _call(self, session: Any, tokens: Tokens) -> Floats:
        feed = {item.name: self._input(item.name, *tokens)[None] for item in session.get_inputs()}
        output: Floats = session.run(None, feed)[0][0]
        return output

    def _input(self, name: str, ids: list[int], types: list[int]) -> NDArray[Any]:
        match name:
            case "words" if self._words is not None:
                return np.asarray(self._words[ids], np.float32)
            case "positions":
                return np.arange(len(ids), dtype=np.int64)
            case "types" | "token_type_ids":
                return np.array(types, np.int64).clip(max=int(self.config.get("type_vocab_size", 2)) - 1)
            case "distances":
                distances = _distance_buckets(len(ids), self.config["position_buckets"])
                return np.repeat(distances[None], self.config["num_attention_heads"], axis=0)
            case "attention_mask":
                return np.ones(len(ids), np.int64)
        return np.array(ids, np.int64)

    def _session(self, threads: int) -> Any:
        if threads not in self._sessions:
            with _loading:
                if threads not in self._sessions:
                    self.prepare()
                    self._sessions[threads] = _open_session(str(self._graph), threads)
        return self._sessions[threads]

    def prepare(self) -> None:
        """Build the graph from the weights, unless that has been done or the model brings its own."""
        if self._words is not None or not (self.folder / WEIGHTS).exists():
            return
        weights = (self.folder / WEIGHTS).resolve()
        identity = f"{_GRAPH_VERSION} {weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
        built = user_cache_path(APP_NAME, appauthor=False) / hashlib.sha256(identity.encode()).hexdigest()[:16]
        try:
            if not built.exists():
                self._build(built)
            self._graph, self._words = built / "encoder.onnx", np.load(built / "words.npy", mmap_mode="r")
        except OSError as error:
            raise ModelError(f"A model can't be cached in {built} ({error}). Free some space there.") from error

    def _build(self, target: Path) -> None:
        from safetensors.numpy import load_file

        from assistant.models.graph import FAMILIES, Precision, build_graph

        if self.config.get("model_type") not in FAMILIES:
            raise ModelError(
                f"Models of type {self.config.get('model_type')} can't be built from their weights. "
                f"Choose a BERT or RoBERTa model, or a repository that has {OWN_GRAPH} in place of {WEIGHTS}."
            )
        weights = {
            name.removeprefix("bert.").removeprefix("roberta.").removeprefix("deberta."): value.astype(np.float32)
            for name, value in load_file(self.folder / WEIGHTS).items()
        }
        self._words = weights.pop("embeddings.word_embeddings.weight").astype(np.float16)

        def probe(graph: bytes) -> Floats:
            session = _open_session(graph, 1)
            return np.concatenate([self._call(session, self.tokens(pair)).ravel() for pair in _PROBES])

        exact = probe(build_graph(weights, self.config, Precision.FP32))
        for precision in Precision:
            graph = build_graph(weights, self.config, precision)
            if np.linalg.norm(probe(graph) - exact) <= _MAX_ERROR * np.linalg.norm(exact):
                break
        words, self._words = self._words, None
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=target.parent))
        try:
            (draft / "encoder.onnx").write_bytes(graph)
            np.save(draft / "words.npy", words)
            draft.rename(target)
        except OSError:
            if not target.exists():  # else another process built it meanwhile
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def load_model(name: str) -> Model:
    if name not in _models:
        with _loading:
            if name not in _models:
                _models[name] = Model(model_folder(name))
    return _models[name]


def _open_session(graph: str | bytes, threads: int) -> Any:
    silence_telemetry()
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it keeps a plan for every text length that it meets
    options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores to the next model
    slower = ["SkipLayerNormFusion"]  # its fused kernel takes three times as long as the two that it replaces
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


def _distance_buckets(length: int, buckets: int) -> NDArray[np.int64]:
    """DeBERTa tells near distances apart exactly, and far ones on a log scale."""
    distance = np.arange(length)[:, None] - np.arange(length)
    near = buckets // 2
    far = np.ceil(np.log(np.maximum(np.abs(distance), near) / near) / np.log((WINDOW - 1) / near) * (near - 1)) + near
    bucket = np.where(np.abs(distance) <= near, distance, np.sign(distance) * far)
    return np.asarray(np.clip(bucket + buckets, 0, 2 * buckets - 1), np.int64)
