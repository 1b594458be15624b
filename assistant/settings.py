"""Settings. A flag wins over the environment, which wins over a `.env` file in the working folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from assistant.errors import InputError

APP_NAME = "ask-abstracts"
DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


def _default_library() -> Path:
    from platformdirs import user_data_path

    return user_data_path(APP_NAME, appauthor=False) / "library"


@dataclass(frozen=True, kw_only=True)
class Settings:
    library: Path = field(default_factory=_default_library)
    embedder: str | None = None  # None: the library's own, or the default for a new one
    model: str | None = None
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    timeout: float = 120.0
    chroma_url: str | None = None
    chroma_token: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    trace: bool = False

    @classmethod
    def load(cls, library: str | Path | None = None, *, model: str | None = None) -> "Settings":
        values = environment()
        folder = library or values.get("ABSTRACTS_LIBRARY")
        return cls(
            library=Path(folder).expanduser() if folder else _default_library(),
            embedder=values.get("ABSTRACTS_EMBEDDER"),
            model=model or values.get("ABSTRACTS_MODEL"),
            base_url=values.get("OPENAI_BASE_URL"),
            api_key=values.get("OPENAI_API_KEY"),
            timeout=_seconds(values.get("ABSTRACTS_TIMEOUT", str(cls.timeout))),
            chroma_url=values.get("ABSTRACTS_CHROMA_URL"),
            chroma_token=values.get("ABSTRACTS_CHROMA_TOKEN"),
            token=values.get("ABSTRACTS_TOKEN"),
            trace=values.get("ABSTRACTS_TRACE", "").lower() in ("1", "true", "yes"),
        )


def environment() -> dict[str, str]:
    """The variables in force. An empty one counts as unset."""
    from dotenv import dotenv_values

    try:
        from_file = dotenv_values(".env", encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"The .env file can't be read ({error}). Save it as UTF-8, or remove it.") from error
    return {name: value for name, value in {**from_file, **os.environ}.items() if value}


def embedder_name(setting: str) -> str:
    """A folder is recorded by its full path, so that the library opens from anywhere."""
    folder = Path(setting).expanduser()
    return str(folder.resolve()) if folder.is_dir() else setting


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not 0 < seconds < float("inf"):
        raise InputError(f"ABSTRACTS_TIMEOUT is {text!r}. Set it to a number of seconds, such as 120.")
    return seconds


def silence_telemetry() -> None:
    """These libraries read their switch when imported, so call this first."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    os.environ["ANONYMIZED_TELEMETRY"] = "False"
