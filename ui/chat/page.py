"""The Gradio layout, and the wiring of actions to it.

No event has an input component. Gradio reads, or downloads, whatever a caller passes to one in the shape of a file,
even to a text box; so forms are HTML, and their values arrive as plain event data.
"""

import json
import logging
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from html import escape
from typing import Any

import gradio as gr

from assistant.errors import AbstractsError
from assistant.library import Library
from assistant.models.embedder import RemoteEmbedder
from assistant.models.llm import whereabouts
from ui.chat.actions import Action, Effect, Form, Region, Update
from ui.chat.rendering import UNEXPECTED, render
from ui.chat.visitors import visitor_of
from ui.chat.visits import Visits

log = logging.getLogger(__name__)


def build_page(
    library: Library, actions: Mapping[str, Action], visits: Visits, *, script: str, read_only: bool
) -> gr.Blocks:
    regions: dict[Region, gr.HTML] = {}

    def region(name: Region) -> None:
        regions[name] = _html("", name)

    def fixed(name: str, **values: object) -> None:
        _html(render(name, **values), name)

    page = gr.Blocks(title="Ask the Abstracts", analytics_enabled=False, fill_width=True)
    with page:
        fixed("brand")
        with gr.Tabs(elem_id="views"):
            with gr.Tab("Chat", id="chat", elem_id="chat-view", render_children=True) as chat_tab:
                region(Region.HISTORY)
                region(Region.THREAD)
                region(Region.SCOPE)
                is_remote = isinstance(library.embedder(), RemoteEmbedder)
                fixed("composer", whereabouts=whereabouts(library.settings, remote_embedder=is_remote))
            with gr.Tab("Library", id="library", elem_id="library-view", render_children=True) as library_tab:
                fixed("library_tools", read_only=read_only)
                region(Region.IMPORT)
                fixed("finder")
                region(Region.PAPERS)
            with gr.Tab("Table", id="table", elem_id="table-view", render_children=True) as table_tab:
                fixed("table_heading")
                region(Region.TABLE_PAPERS)
                fixed("table_questions")
                region(Region.TABLE)
            with gr.Tab("Topics", id="topics", elem_id="topics-view", render_children=True) as topics_tab:
                region(Region.TOPICS)
        region(Region.SOURCE)
        # Invisible: its script turns clicks and submitted forms into events, and its value carries effects back.
        switchboard = gr.HTML(
            html_template="",
            js_on_load=f"const actions = {json.dumps(list(actions))};\n{script}",
            elem_id="switchboard",
        )

        def to_gradio(update: Update) -> dict[Any, Any]:
            changes: dict[Any, Any] = {regions[key]: html for key, html in update.items() if isinstance(key, Region)}
            effects = {key: value for key, value in update.items() if isinstance(key, Effect)}
            # Gradio passes on only a value that changed, and the same effect may be asked for twice.
            changes[switchboard] = json.dumps({**effects, "nonce": secrets.token_hex(4)}) if effects else gr.skip()
            return changes

        also_on = {
            "show_chat": chat_tab.select,
            "show_library": library_tab.select,
            "show_table": table_tab.select,
            "show_topics": topics_tab.select,
        }
        for name, action in actions.items():
            for listen in filter(None, [getattr(switchboard, name), also_on.get(name)]):
                listen(
                    _handler(action, visits, to_gradio),
                    outputs=[*regions.values(), switchboard],
                    api_name=name,
                    api_visibility="private",
                    show_progress="hidden",
                    trigger_mode="multiple",
                    concurrency_limit=None,  # by default, one visitor's slow answer would hold up everyone's
                )

        def leave(request: gr.Request) -> None:
            with suppress(AbstractsError):  # a caller with no cookie has nothing running
                visits.stop(visitor_of(request.cookies), request.session_hash or "")

        page.unload(leave)
    return page


def _html(value: str, name: str) -> gr.HTML:
    return gr.HTML(value, elem_id=name.replace("_", "-"), elem_classes="ours", apply_default_css=False, js_on_load=None)


def _handler(
    action: Action, visits: Visits, to_gradio: Callable[[Update], dict[Any, Any]]
) -> Callable[[gr.Request, gr.EventData], Iterator[dict[Any, Any]]]:
    def handle(request: gr.Request, event: gr.EventData) -> Iterator[dict[Any, Any]]:
        try:
            visit = visits.of(visitor_of(request.cookies), request.session_hash or "")
            result = action(visit, Form(event._data if isinstance(event._data, dict) else {}))
            yield from map(to_gradio, [result] if isinstance(result, dict) else result)
            return
        except AbstractsError as error:
            problem = str(error)
        except Exception:
            log.exception("An action of the page failed")
            problem = UNEXPECTED
        gr.Warning(escape(problem))  # Gradio shows the message as HTML
        yield to_gradio({})

    return handle
