"""The `abstracts` command. Each command imports what it needs when it runs, so that --help is instant."""

import gc
import os
import sys

import typer

from assistant.errors import AbstractsError
from assistant.settings import silence_telemetry
from ui.cli import asking, collecting, measuring, serving


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Ask questions of scientific abstracts. Every sentence of an answer points at the words that back it.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in (serving, collecting, asking, measuring):
        for name, command in module.COMMANDS.items():
            app.command(name)(command)
    return app


def main() -> None:
    silence_telemetry()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and take cores from the models
    gc.set_threshold(50_000)  # importing LangChain makes millions of objects, and no garbage
    try:
        build_app()()
    except AbstractsError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
    finally:
        gc.freeze()  # spares a last collection at exit
