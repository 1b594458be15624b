"""From bytes to text. Statistical detectors misread short Western files, so evidence is weighed in a fixed order."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from ingest.formats.limits import UnreadableError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.I)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in output saved from a terminal
_FOUR_BYTE_GB = re.compile(rb"[\x81-\x84][0-9][\x81-\xfe][0-9]")


def choose_encoding(sample: bytes, notes: list[str]) -> str:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    start = sample[:2000]
    if start.count(0) > len(start) // 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    if declared := _DECLARED.match(sample):
        return declared[1].decode()
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample)
    stray = len(_STRAY_BYTE.findall(text))
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * stray:  # most of what is not ASCII is valid UTF-8
        return "utf-8"
    guess = "gb18030" if _is_gb18030(sample) else _western(sample)
    notes.append(f"It is not UTF-8, so it was read as {guess}. If letters look wrong, add it with --encoding.")
    return guess


def decode(blocks: Iterable[bytes], encoding: str, notes: list[str]) -> Iterator[str]:
    """The text in pieces, every line ending in a bare line feed."""
    try:
        "a".encode(encoding)
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        characters = codecs.getincrementaldecoder(encoding)("surrogateescape" if is_utf8 else "replace")
    except LookupError:
        raise UnreadableError(f"The encoding {encoding} is unknown. Name another with --encoding.") from None
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    try:
        for block in blocks:
            yield _repaired(decoder.decode(block), is_utf8, notes)
        yield _repaired(decoder.decode(b"", final=True), is_utf8, notes)
    except UnicodeError as error:
        raise UnreadableError(f"It is not {encoding} text. Name its encoding with --encoding.") from error


def _repaired(text: str, is_utf8: bool, notes: list[str]) -> str:
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if text.isascii():
        return text
    if is_utf8:
        text, damaged = _STRAY_BYTE.subn(lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"), text)
        note = "Some bytes are not UTF-8 and were read as cp1252. If letters look wrong, add it with --encoding."
    else:
        damaged = text.count("\ufffd")
        note = "Some bytes fit no letter and are shown as \ufffd. Name the right encoding with --encoding."
    if damaged and note not in notes:
        notes.append(note)
    return text.replace("\ufeff", "")  # files that were joined end to end have a mark at each seam


def _is_gb18030(sample: bytes) -> bool:
    """Western accents stand alone between plain letters; Chinese encodings pair one high byte with another."""
    try:
        text = codecs.getincrementaldecoder("gb18030")().decode(sample)
    except UnicodeDecodeError:
        return False
    wide = [character.encode("gb18030") for character in text if character > "\x7f"]
    return 2 * sum(code[1] > 0xA0 or bool(_FOUR_BYTE_GB.match(code)) for code in wide) > len(wide)


def _western(sample: bytes) -> str:
    def misfits(encoding: str) -> int:
        """Capitals and signs in the middle of lower-case words, and bytes that the encoding lacks."""
        return len(
            re.findall(r"(?<=[a-z])[À-ÖØ-ÞŽŠŒŸ‡ˆ‰‹›ƒ¡¢¤¥§¨](?=[a-z ])|\ufffd", sample.decode(encoding, "replace"))
        )

    return min(("cp1252", "mac-roman"), key=misfits)
