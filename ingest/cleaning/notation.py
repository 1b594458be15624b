"""How exponents, indices, fractions and links are written on one line."""

import re

_SMALL = "0123456789+-−=()"
_RAISED = str.maketrans(_SMALL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_NEEDS_NO_RAISING = re.compile(r"[′'*†‡®™°]+|st|nd|rd|th|TM")
_ONE_TERM = re.compile(r"[\w.′∞⊙*]*|\([^()]*\)")


def superscript(text: str) -> str:
    text = text.strip()
    if not text.strip(_SMALL):
        return text.translate(_RAISED)
    if text == "∘":
        return "°"
    return text if _NEEDS_NO_RAISING.fullmatch(text) else f"^{term(text)}"


def subscript(text: str) -> str:
    text = text.strip()
    return f"_{term(text)}" if text.strip(_SMALL) else text.translate(_LOWERED)


def fraction(numerator: str, denominator: str) -> str:
    below = denominator.strip()
    is_product = re.fullmatch(r"[0-9.]+[^\W\d]\w*", below)  # 1/2n would read as half of n
    return f"{term(numerator)}/{f'({below})' if is_product else term(below)}"


def term(text: str) -> str:
    """In brackets, unless it reads as one thing without them."""
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def link(address: str, label: str) -> str:
    if not label.strip() or label.strip() in address:
        return address
    return label if address in label else f"{label} ({address})"
