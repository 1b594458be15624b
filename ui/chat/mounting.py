"""Puts the page on the server, with those of Gradio's defaults changed that don't suit a private library."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import gradio as gr
from fastapi import FastAPI
from gradio.routes import App
from starlette.middleware import Middleware

from assistant.library import Library
from ui.chat.actions import Action
from ui.chat.adding import Adding
from ui.chat.chatting import Chatting
from ui.chat.conversations import Conversations
from ui.chat.downloads import Downloads
from ui.chat.page import build_page
from ui.chat.shelf import Shelf
from ui.chat.surveying import Surveying
from ui.chat.visitors import VisitorCookie
from ui.chat.visits import Visits

_STATIC = Path(__file__).parent / "static"
_STYLES = ("base", "chat", "views")
_MAX_UPLOAD = "512mb"


def mount_chat(app: FastAPI, library: Library, *, read_only: bool) -> None:
    """At "/", so call it after the other routes are in place."""
    conversations = Conversations(library.settings.library / "conversations.sqlite")
    downloads, visits = Downloads(), Visits(conversations)
    shelf = Shelf(library, downloads, read_only=read_only)
    adding = Adding(library, shelf)
    actions: dict[str, Action] = {
        **Chatting(library, conversations, downloads, read_only=read_only).actions(),
        **shelf.actions(),
        **Surveying(library, downloads).actions(),
        **({} if read_only else adding.actions()),
    }

    @asynccontextmanager
    async def lifespan(gradio_app: App) -> AsyncIterator[None]:
        with TemporaryDirectory(prefix="abstracts-uploads-") as uploads:  # Gradio's own is shared and never emptied
            gradio_app.uploaded_file_dir = uploads
            adding.uploads = Path(uploads).resolve()
            yield
            visits.stop_all()
            adding.finish()

    app.add_api_route("/page/download/{ticket}", downloads.send, include_in_schema=False)
    gr.mount_gradio_app(
        app,
        build_page(library, actions, visits, script=(_STATIC / "page.js").read_text("utf-8"), read_only=read_only),
        "/",
        app_kwargs={"middleware": [Middleware(VisitorCookie)], "lifespan": lifespan},
        theme=_theme(),
        head="".join(f"<style>{(_STATIC / f'{name}.css').read_text('utf-8')}</style>" for name in _STYLES),
        favicon_path=str(_STATIC / "icon.svg"),
        max_file_size=1 if read_only else _MAX_UPLOAD,  # the upload route can't be switched off
        footer_links=[],
        run_history=False,  # would copy questions into localStorage
        show_error=False,  # would send exception texts to the browser
        enable_monitoring=False,
        mcp_server=False,
        ssr_mode=False,
        pwa=False,
    )


def _theme() -> gr.themes.Base:
    """This font is in Gradio's wheel; most of the others there lack the Latin letters."""
    return gr.themes.Base(
        primary_hue="teal",
        neutral_hue="stone",
        font=[gr.themes.LocalFont("Source Sans Pro", weights=(400, 700)), "system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    ).set(body_background_fill="#fbfaf7", body_background_fill_dark="#171918")
