"""Limits on a request, the same in every interface."""

from assistant.errors import InputError

MAX_QUESTION = 2000  # characters, also of a query or a statement
MAX_HISTORY = 50  # turns
MAX_TOP = 1000
MAX_TABLE_PAPERS = 200
MAX_TABLE_QUESTIONS = 10


def checked_text(text: str, what: str) -> str:
    """On one line, without characters that can't be encoded."""
    text = " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())
    if not text:
        raise InputError(f"The {what} is empty. Type a few words, then try again.")
    if len(text) > MAX_QUESTION:
        raise InputError(f"The {what} has {len(text):,} characters, and the limit is {MAX_QUESTION:,}. Shorten it.")
    return text
