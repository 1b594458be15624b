"""Commands that keep running."""

from typing import Annotated

import typer

from assistant.errors import InputError
from ui.cli.collecting import run_import
from ui.cli.options import LibraryFolder, Model, hint_at_model, open_library


def serve(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[PATH...]", help="Files to add first.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 7860,
    read_only: Annotated[bool, typer.Option("--read-only", help="Visitors can't change the library.")] = False,
    sample: Annotated[bool, typer.Option("--sample", help="Add the built-in sample if the library is empty.")] = False,
    model: Model = None,
    library: LibraryFolder = None,
) -> None:
    """Serve the chat page and the API."""
    from assistant.chain import warm_up
    from ingest.formats import read_paths
    from ingest.sample import sample_feed
    from ui import server

    feeds = read_paths(paths or [])
    with server.listen(host, port) as listener, open_library(library, model=model) as opened:
        hint_at_model(opened.settings)
        warm_up(opened)
        if paths:
            run_import(opened, feeds)
        elif sample and opened.catalog.is_empty():
            run_import(opened, [sample_feed()])
        server.serve(opened, listener, read_only=read_only)


def mcp(model: Model = None, library: LibraryFolder = None) -> None:
    """Offer the library to an MCP client, on standard input and output."""
    from importlib.util import find_spec

    if find_spec("mcp") is None:
        raise InputError("This needs the mcp extra. In the project's folder, run: pip install '.[mcp]'")
    from ui.mcp_server import serve_mcp

    with open_library(library, model=model) as opened:
        serve_mcp(opened)


COMMANDS = {"serve": serve, "mcp": mcp}
