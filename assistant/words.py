"""Text reduced to what matters for matching. Never used on text that is shown."""

import re
import unicodedata
from functools import cache, lru_cache

import tantivy

_FUNCTION_WORDS = """
a about above after again all also am an and any are as at be because been before being between both but by can could
did do does doing during each for from had has have having he her here his how i if in into is it its itself just
me more most much many my no nor not of off on once only or other our out over own s same she should so some such t than
that the their them then there these they this those through to too under until up us very via vs was we were what when
where which while who whom whose why will with would you your
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
_WORD = re.compile(r"[^\W_]+")
_PLURAL_ACRONYM = re.compile(r"\b([b-df-hj-np-tv-xz]{2,5}u?)s\b")  # the stemmer leaves LLMs and GPUs as they are
_GREEK = re.compile("[α-ω]")


def fold(text: str) -> str:
    """Lower-case words without accents, one space apart."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(_WORD.findall(text.casefold()))


def without_initials(author: str) -> str:
    """Folded, and ending in the surname: of "Lovelace, Ada", "Ada Lovelace" and "Lovelace AA" alike."""
    return fold(re.sub(r"(?: [A-Z]{1,3}\.?)+$", "", author.partition(",")[0]))


def spell_greek(text: str) -> str:
    """μCUTLASS is typed muCUTLASS, and TNF-α TNF-alpha."""
    return _GREEK.sub(lambda letter: unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda"), text)


def name_key(name: str) -> str:
    """The same for every way of typing a name: letter case, hyphens, spaces, Greek letters."""
    return spell_greek(fold(name.replace("+", " plus "))).replace(" ", "")


@cache
def analyzer() -> tantivy.TextAnalyzer:
    """The keyword index's view of a text: stems, without function words."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace()).filter(tantivy.Filter.remove_long(60))
    builder = builder.filter(tantivy.Filter.custom_stopword(sorted(STOP_WORDS)))
    return builder.filter(tantivy.Filter.stemmer("english")).build()


def indexable(text: str) -> str:
    return _PLURAL_ACRONYM.sub(r"\1", spell_greek(fold(text)))


@lru_cache(maxsize=4096)
def stems(text: str) -> tuple[str, ...]:
    return tuple(analyzer().analyze(indexable(text)))
