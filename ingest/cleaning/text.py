"""One line of readable text from whatever markup a field holds."""

import re
import unicodedata

from ingest.cleaning.markup import markup_to_text
from ingest.cleaning.tex import tex_to_text

# Colour codes, controls, soft hyphens, zero-width and direction marks, and surrogates, which can't be stored.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def clean_text(raw: str) -> str:
    """HTML, JATS, MathML and TeX become what they would print. All else stays as it is, single-spaced."""
    text = tex_to_text(markup_to_text(_single_spaced(raw)))
    if not text.isascii():
        # NFC, never NFKC, which would turn 10² into 102.
        text = unicodedata.normalize("NFC", text.translate(_LIGATURES))
    return _single_spaced(text)


def _single_spaced(text: str) -> str:
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return " ".join(text.split())
