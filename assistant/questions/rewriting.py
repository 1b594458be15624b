"""With an LLM: a question in another language becomes English, and a follow-up becomes a whole question."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from assistant.errors import ModelError
from assistant.limits import MAX_QUESTION
from assistant.models.llm import reply_to
from assistant.names import is_coined
from assistant.questions.inquiry import PRONOUN, Request
from assistant.questions.kinds import is_foreign
from assistant.settings import Settings
from assistant.words import fold, stems

_TRANSLATE = (
    "Translate the user's question into English. Keep names as they are. Reply with the English question alone."
)
_REWRITE = (
    "Rewrite the last question so that it can be understood without the conversation. Change as little as you can, "
    "and do not answer it. Reply with the rewritten question alone."
)


def rewritten(settings: Settings, request: Request) -> Request:
    """A rewriting only helps the search and the writer. Which paper a follow-up means is still decided in code."""
    if not settings.model:
        return request
    try:
        if is_foreign(request.question):
            english = _first_line(
                reply_to(settings, [("system", _TRANSLATE), ("user", request.question)], request.cancel)
            )
            return replace(request, english=english) if _is_translation(english, request.question) else request
        if request.history and (PRONOUN.search(request.question) or len(stems(request.question)) <= 2):
            talk = "".join(
                f"Question: {t.question[:300]}\nAnswer: {(t.text or '')[:300]}\n" for t in request.history[-2:]
            )
            prompt = f"{talk}\nLast question: {request.question}"
            whole = _first_line(reply_to(settings, [("system", _REWRITE), ("user", prompt)], request.cancel))
            asked, kept = set(stems(request.question)), set(stems(whole))
            faithful = whole.endswith("?") and 2 * len(asked & kept) >= len(asked)
            return replace(request, standalone=whole) if faithful else request
    except ModelError as error:
        return replace(request, llm_trouble=f"The LLM was not used. {error}")
    return request


def _is_translation(english: str, question: str) -> bool:
    """A small model may drop the name that was asked about, or add one of its own."""
    kept = all(
        word.lower() in english.lower() for word in re.findall(r"[A-Za-z][A-Za-z\d]+", question) if is_coined(word)
    )
    added = fold(question).isascii() and any(
        fuzz.partial_ratio(name.lower(), fold(question)) < 70 for name in re.findall(r"(?<= )[A-Z]\w{3,}", english)
    )
    return bool(english) and not is_foreign(english) and kept and not added


def _first_line(reply: str) -> str:
    return next(iter(reply.splitlines()), "").strip(' "“”')[:MAX_QUESTION]
