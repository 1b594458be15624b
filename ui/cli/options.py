"""Options and plumbing that the commands share."""

import json
import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.errors import InputError
from assistant.papers import Filter
from assistant.settings import Settings

if TYPE_CHECKING:
    from assistant.library import Library

LibraryFolder = Annotated[Path | None, typer.Option("--library", help="The library's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Model = Annotated[str | None, typer.Option(help="An LLM to write the answers. Without one, they are quotes.")]
YearFrom = Annotated[int | None, typer.Option(min=0, max=9999, help="Only papers from this year on.")]
YearTo = Annotated[int | None, typer.Option(min=0, max=9999, help="Only papers up to this year.")]
Author = Annotated[str | None, typer.Option(help="Only papers by this author.")]
Papers = Annotated[list[str] | None, typer.Option("--paper", metavar="ID", help="Only this paper; may be repeated.")]


def open_library(folder: Path | None, *, model: str | None = None, any_embedder: bool = False) -> "Library":
    from assistant.library import Library

    show_log()
    settings = Settings.load(folder, model=model)
    return Library(settings=replace(settings, embedder=None) if any_embedder else settings)


def show_log() -> None:
    logger = logging.getLogger("assistant")
    if not logger.handlers:
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
        logger.propagate = False


def filter_of(
    library: "Library", year_from: int | None, year_to: int | None, author: str | None, papers: list[str] | None
) -> Filter:
    if year_from is not None and year_to is not None and year_from > year_to:
        raise InputError(f"--year-from {year_from} is after --year-to {year_to}. Swap them.")
    library.require(papers or ())
    return Filter(year_from, year_to, author, tuple(papers) if papers else None)


def print_json(value: object) -> None:
    print(json.dumps(value, default=vars))


def hint_at_model(settings: Settings) -> None:
    if settings.api_key and not settings.model:
        tell("OPENAI_API_KEY is set, but no model is named, so no LLM is asked. To use one, set ABSTRACTS_MODEL.")


def tell(message: str) -> None:
    print(message, file=sys.stderr)
