"""The chat: asking, checking a sentence, opening a source, and keeping conversations."""

import logging
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from assistant.answers import Turn, Verdict
from assistant.browsing import browse
from assistant.chain import build_chain
from assistant.errors import AbstractsError, InputError, NotFoundError
from assistant.library import Library
from assistant.limits import MAX_HISTORY, MAX_QUESTION
from assistant.papers import Filter
from assistant.retrieval import search
from assistant.surveys.examples import example_questions
from assistant.verification import verify
from ingest.sample import SAMPLE_QUESTIONS
from ui.chat.actions import Action, Effect, Form, Region, Update
from ui.chat.conversations import Conversation, Conversations, Exchange, Scope
from ui.chat.downloads import Downloads
from ui.chat.rendering import UNEXPECTED, counted, render, source_panel
from ui.chat.transcript import markdown
from ui.chat.visits import Visit

_CHECKED_AGAINST = 6  # of the papers that pass the filters, the nearest to a sentence

log = logging.getLogger(__name__)


class Chatting:
    def __init__(
        self, library: Library, conversations: Conversations, downloads: Downloads, *, read_only: bool
    ) -> None:
        self._library = library
        self._conversations = conversations
        self._downloads = downloads
        self._read_only = read_only
        self._examples = lru_cache(maxsize=1)(lambda _head: example_questions(library))

    def actions(self) -> dict[str, Action]:
        return {
            "show_chat": self.show,
            "ask": self.ask,
            "stop": self.stop,
            "cite": self.cite,
            "close_source": lambda *_: {Region.SOURCE: ""},
            "new_chat": self.new,
            "open_chat": self.open,
            "delete_chat": self.delete,
            "download_chat": self.download,
            "set_filter": self.set_filter,
            "drop_filter": self.drop_filter,
            "ask_about": self.ask_about,
        }

    def show(self, visit: Visit, _: Form | None = None) -> Update:
        return self._history(visit) | self._thread(visit) | self._scope(visit) | {Region.SOURCE: ""}

    def ask(self, visit: Visit, form: Form) -> Iterator[Update]:
        conversation, prompt = visit.conversation, form.text("prompt")
        if not 0 < len(prompt) <= MAX_QUESTION:
            yield {Effect.RESTORE_DRAFT: prompt}
            raise InputError(f"Type a question of at most {MAX_QUESTION:,} characters.")
        visit.answering.set()
        visit.answering = cancel = threading.Event()
        history = [Turn.of(e.answer) for e in conversation.exchanges.values() if e.answer][-MAX_HISTORY:]
        exchange = Exchange(
            prompt=prompt, is_check=form.text("mode") == "check", scope=tuple(conversation.scope.labels().values())
        )
        self._conversations.add(visit.visitor, conversation, exchange)
        conversation.exchanges[exchange.id], conversation.running = exchange, exchange.id
        try:
            yield self.show(visit)
            for grown in self._replies(exchange, history, conversation.scope.filter, cancel):
                if cancel.is_set():
                    break
                conversation.exchanges[exchange.id] = grown
                self._conversations.update(visit.visitor, grown)
                yield self._thread(visit)
        finally:
            cancel.set()
            if conversation.running == exchange.id:
                conversation.running = None
        yield self._thread(visit)

    def _replies(
        self, exchange: Exchange, history: list[Turn], only: Filter, cancel: threading.Event
    ) -> Iterator[Exchange]:
        """The exchange as it grows. A failure becomes part of it, so that the thread says what happened."""
        try:
            if exchange.is_check:
                exchange = replace(exchange, verdict=self._verdict(exchange.prompt, only))
            else:
                question = {"question": exchange.prompt, "history": history, "filter": only, "cancel": cancel}
                for answer in build_chain(self._library).stream(question):
                    yield (exchange := replace(exchange, answer=answer))
            yield replace(exchange, complete=True)
        except AbstractsError as error:
            yield replace(exchange, error=str(error))
        except Exception:
            log.exception("Answering failed")
            yield replace(exchange, error=UNEXPECTED)

    def _verdict(self, sentence: str, only: Filter) -> Verdict:
        if only == Filter():
            return verify(self._library, sentence)
        if hits := search(self._library, sentence, top=_CHECKED_AGAINST, filter=only):
            return verify(self._library, sentence, papers=[hit.paper.id for hit in hits])
        raise InputError("No paper passes the filters. Remove one, then check the sentence again.")

    def stop(self, visit: Visit, _: Form) -> Update:
        visit.answering.set()
        visit.conversation.running = None
        return self._thread(visit)

    def cite(self, visit: Visit, form: Form) -> Update:
        """Shows the conversation's own copy of a paper, with what one statement cites of it, or all of them do."""
        exchange, statement = visit.conversation.exchanges.get(form.text("exchange")), form.number("statement")
        for source in exchange.sources if exchange else ():
            if exchange and source.number == form.number("source"):
                claims = exchange.claims if statement is None else exchange.claims[statement : statement + 1]
                citations = [citation for claim in claims for citation in claim if citation.source == source.number]
                return {Region.SOURCE: source_panel(source.paper, citations, source.number)}
        raise NotFoundError("That answer is not in the chat that is open. Reload the page.")

    def new(self, visit: Visit, _: Form) -> Update:
        return self._switch(visit, Conversation())

    def open(self, visit: Visit, form: Form) -> Update:
        if form.text("chat") == visit.conversation.id:
            return self.show(visit)
        return self._switch(visit, self._conversations.open(visit.visitor, form.text("chat")))

    def delete(self, visit: Visit, form: Form) -> Update:
        self._conversations.delete(visit.visitor, form.text("chat"))
        return self.new(visit, form) if form.text("chat") == visit.conversation.id else self._history(visit)

    def download(self, visit: Visit, _: Form) -> Update:
        return self._downloads.offer(visit, "chat.md", [markdown(list(visit.conversation.exchanges.values()))])

    def set_filter(self, visit: Visit, form: Form) -> Update:
        first, last, scope = form.number("year_from"), form.number("year_to"), visit.conversation.scope
        if first and last and first > last:
            raise InputError(f"{first} is after {last}. Put the earlier year first.")
        only = Filter(first or None, last or None, form.text("author")[:100] or None, scope.filter.papers)
        return self._narrow(visit, replace(scope, filter=only))

    def drop_filter(self, visit: Visit, form: Form) -> Update:
        scope = visit.conversation.scope
        without = {
            "papers": Scope(replace(scope.filter, papers=None)),
            "years": replace(scope, filter=replace(scope.filter, year_from=None, year_to=None)),
            "author": replace(scope, filter=replace(scope.filter, author=None)),
        }
        return self._narrow(visit, without.get(form.text("condition"), scope))

    def ask_about(self, visit: Visit, form: Form) -> Update:
        """Starts a chat about a topic, one paper, or the papers selected in the library."""
        if topic := form.text("topic"):
            if topic not in visit.topics:
                raise NotFoundError("The topics have changed. Reload the page and choose again.")
            ids = visit.topics[topic].papers
            label = f"Topic: {visit.topics[topic].name} ({counted(len(ids), 'paper')})"
        elif not (ids := (form.text("paper"),) if form.text("paper") else tuple(visit.selected)):
            raise InputError("No paper is selected. Tick some in the library first.")
        else:
            label = f"Only these {len(ids):,} papers" if ids[1:] else f"Only {self._library.paper(ids[0]).label}"
        return self._switch(visit, Conversation(scope=Scope(Filter(papers=ids), label))) | {Effect.SHOW_TAB: "chat"}

    def _switch(self, visit: Visit, conversation: Conversation) -> Update:
        visit.answering.set()
        visit.conversation = conversation
        return self.show(visit)

    def _narrow(self, visit: Visit, scope: Scope) -> Update:
        visit.conversation.scope = scope
        self._conversations.keep_scope(visit.visitor, visit.conversation)
        return self._scope(visit) | self._thread(visit)

    def _history(self, visit: Visit) -> Update:
        headings = self._conversations.headings(visit.visitor)
        return {Region.HISTORY: render("history", headings=headings, current=visit.conversation.id)}

    def _scope(self, visit: Visit) -> Update:
        return {Region.SCOPE: render("scope", conversation=visit.conversation)}

    def _thread(self, visit: Visit) -> Update:
        conversation = visit.conversation
        if exchanges := list(conversation.exchanges.values()):
            return {Region.THREAD: render("thread", exchanges=exchanges, running=conversation.running)}
        first = browse(self._library, limit=1, filter=conversation.scope.filter)
        is_sample, is_narrowed = any(paper.sample for paper in first.papers), conversation.scope != Scope()
        if is_narrowed:
            examples = ["What are these papers about?" if first.total > 1 else "What is this paper about?"]
        else:
            examples = list(SAMPLE_QUESTIONS) if is_sample else self._examples(self._library.catalog.head())
        values = {"is_sample": is_sample, "is_narrowed": is_narrowed, "read_only": self._read_only}
        return {Region.THREAD: render("welcome", papers=first.total, examples=examples, **values)}
