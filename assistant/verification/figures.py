"""The figures in a text, whatever their notation: 2.5x, 2.5×, "2.5 times", 30%, "30 percent", "fourfold"."""

import re
import unicodedata
from dataclasses import dataclass, replace

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * at for at, word in enumerate(_TENS.split(), 2)
}
_MULTIPLES = {"twice": 2, "doubl": 2, "tripl": 3, "quadrupl": 4}
_SCALES = {
    "hundred": 1e2,
    "thousand": 1e3,
    "k": 1e3,
    "million": 1e6,
    "m": 1e6,
    "billion": 1e9,
    "b": 1e9,
    "trillion": 1e12,
}
_NUMBER = re.compile(
    r"(?:(?<![^\W\d])(?<![\d.])|(?<=\d[x×]))(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)|"
    r"\d{1,3}(?:[ \u2009\u202f]000)+(?!\d)|\d*\.\d+|\d+·\d+|\d+)|"
    rf"\b(?i:(?P<word>(?:{_TENS.replace(' ', '|')})(?:-(?:{'|'.join(_SMALL.split()[1:10])}))?|"
    rf"{_SMALL.replace(' ', '|')})(?:\b|(?=fold))|"
    r"(?P<multiple>twice\b|(?:doubl|tripl|quadrupl)(?=(?:es|ed|ing|e the)\b)))"
)
_SCALE = re.compile(r"[ -](hundred|thousand|million|billion|trillion)\b|([kKMB])\b")
_UNITS = {
    "percent": re.compile(r"[ -]?(?:%|per ?cent|pp\b)"),
    "times": re.compile(r"[ -]?(?:[x×](?![^\W\d])|times\b|fold\b)"),
}
_POWER = re.compile(r"(⁻?[⁰¹²³⁴-⁹]{1,2})|\^[({]?([-−]?\d{1,2})[)}]?")
_RANGE = re.compile(r" ?(?:[-–—~]{1,2}|to|and) ?")


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    written: float  # without "million" or "K"
    value: float
    unit: str  # "percent", "times", or empty
    spelled: bool  # a small count in words, which a writer may have counted for themselves


def figures(text: str) -> list[Figure]:
    found: list[Figure] = []
    for match in _NUMBER.finditer(text):
        end, unit = match.end(), ""
        if match["multiple"]:
            written, unit = float(_MULTIPLES[match["multiple"].lower()]), "times"
        elif match["word"]:
            written = float(sum(_WORDS[part] for part in match["word"].lower().split("-")))
        else:
            written = float(re.sub(r"[,\s]", "", match["digits"]).replace("·", "."))
        value = written
        if power := _POWER.match(text, end) if written == 10 else None:
            exponent = unicodedata.normalize("NFKC", power[1] or power[2]).replace("−", "-")
            written = value = 10.0 ** int(exponent)
            end = power.end()
        if scale := _SCALE.match(text, end):
            value, end = written * _SCALES[(scale[1] or scale[2]).lower()], scale.end()
        for name, pattern in _UNITS.items():
            if suffix := pattern.match(text, end):
                unit, end = name, suffix.end()
        if (
            not unit
            and text[: match.start()].endswith(("factor of ", "×"))
            and not re.search(r"\d ?×$", text[: match.start()])
        ):
            unit = "times"
        if found and _RANGE.fullmatch(text, found[-1].end, match.start()) and unit and not found[-1].unit:
            found[-1] = replace(found[-1], unit=unit)  # the 45 of "45 to 70 percent"
        if found and _RANGE.fullmatch(text, found[-1].end, match.start()) and scale and found[-1].value < written:
            found[-1] = replace(found[-1], value=found[-1].written * value / written)  # the 1 of "1 to 7 billion"
        spelled = bool(match["word"]) and not unit and value < 100
        if not (spelled and value < 2):  # "one" is mostly a pronoun, and "zero-shot" no amount
            found.append(Figure(match.start(), end, written, value, unit, spelled))
    return found


def same_amount(claimed: Figure, stated: Figure) -> bool:
    if claimed.unit and stated.unit and claimed.unit != stated.unit:
        return False
    as_fraction = claimed.unit != stated.unit and "percent" in (claimed.unit, stated.unit)
    ratios = (1, 100, 0.01) if as_fraction and min(claimed.value, stated.value) < 1 else (1,)
    return any(abs(claimed.value - ratio * stated.value) <= 1e-9 * claimed.value for ratio in ratios)
