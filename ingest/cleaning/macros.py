"""What a piece of TeX prints.

pylatexenc supplies the symbols and accents. It is not given whole formulas, because it drops every macro that it
doesn't know, often the name of the paper's own method, and takes a millisecond over each.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from ingest.cleaning.notation import fraction, link, subscript, superscript, term

_MAX_DEPTH = 40
_LONGEST_GROUP = 1000
_BRACE = re.compile("[{}]")
_MACRO = re.compile(r"\\(?:([a-zA-Z]+)\*?|(.?))", re.S)
_OPTION = re.compile(r"\[([^\[\]]{0,80})\](?=[\[{])")
_ACCENTS = re.compile(r"""['`^"~=.cvuHrkdb]|hat|bar|tilde|d?dot|vec|acute|grave|check|breve|not|mathbb""")
_LETTERS = re.compile(r"[oOlLij]|ss|aa|ae|AE|oe|OE")
_SILENT = re.compile(
    r"rm|it|bf|em|sc|sf|tt|sl|cal|(?:it|sc|up)shape|bfseries|boldmath|left|right|middle|[bB]igg?[lrm]?|(?:no)?limits"
    r"|(?:display|text|script)style|noindent|nonumber|protect|relax|xspace|tiny|small|[lL]arge|(?:normal|footnote)size"
    r"|[!/@-]"
)
_SPACES = re.compile(r"[ ,;:\\]|q?quad|par|newline|item|(?:small|med|big)skip|thinspace")
_STYLES = re.compile(
    r"math(?:rm|bf|it|sf|tt|cal|scr|frak|op|bin|rel|normal)|text(?:rm|bf|it|sf|tt|sc|sl|up|normal)?|emph|[mh]box|bm"
    r"|boldsymbol|underline|operatorname|ensuremath"
)
_ALIASES = {"widetilde": "tilde", "widehat": "hat", "overline": "bar", "Bbb": "mathbb"}
_SYMBOLS = {
    **{sign: sign for sign in "%&$#_{}"},
    **{"|": "‖", "sim": "~", "ast": "*", "prime": "′", "colon": ":", "mid": "|", "vert": "|", "dots": "…"},
    **{"lt": "<", "gt": ">", "le": "≤", "ge": "≥", "ne": "≠", "bmod": " mod ", "mod": " mod ", "setminus": "∖"},
    **{"textless": "<", "textgreater": ">", "textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^"},
    **{"textbraceleft": "{", "textbraceright": "}", "textunderscore": "_", "textbar": "|", "textdollar": "$"},
    **{"degree": "°", "arcsec": "″", "arcmin": "′", "sun": "⊙", "eg": "e.g.", "ie": "i.e.", "etal": "et al."},
}
# Macros whose arguments are more than text to print: how many they take, and how they read.
_LAYOUTS: tuple[tuple[re.Pattern[str], int, Callable[..., str]], ...] = (
    (re.compile(r"[dtc]?frac|nicefrac|sfrac"), 2, fraction),
    (re.compile(r"[dt]?binom"), 2, "C({}, {})".format),
    (re.compile(r"sqrt"), 1, lambda radicand: f"√{term(radicand)}"),
    (re.compile(r"pmod"), 1, " (mod {})".format),
    (re.compile(r"textsuperscript"), 1, superscript),
    (re.compile(r"textsubscript"), 1, subscript),
    (re.compile(r"footnote"), 1, " ({})".format),
    (re.compile(r"textcolor"), 2, lambda _colour, text: text),
    (re.compile(r"color|label|[hv]space|begin|end"), 1, lambda _setting: " "),
    (
        re.compile(r"unicode"),
        1,
        lambda code: chr(int(code[1:], 16)) if re.fullmatch(r"x[\dA-Fa-f]{2,4}", code) else code,
    ),
)
_CITATION = re.compile(r"(?:paren|text|auto)?cite[a-z]*")
_OPERATORS = re.compile(r"log|ln|lg|exp|min|max|sup|inf|lim(?:sup|inf)?|(?:arc)?(?:sin|cos|tan)h?|det|dim|deg|gcd|arg")


@lru_cache(maxsize=8192)
def render_formula(source: str) -> str:
    return _Scanner(source, 0).run(math=True).strip()


def render_at(text: str, position: int, math: bool) -> tuple[str, int]:
    """What the macro or group at `position` in prose prints, and where it ends."""
    scanner = _Scanner(text, position)
    return scanner.atom(math), scanner.position


class _Scanner:
    def __init__(self, source: str, position: int) -> None:
        self.source, self.position, self.depth = source, position, 0

    def peek(self) -> str:
        return self.source[self.position : self.position + 1]

    def run(self, math: bool, until: str = "") -> str:
        pieces = []
        while self.peek() not in ("", until):
            pieces.append(self.atom(math))
        self.position += len(self.peek())
        return "".join(pieces)

    def atom(self, math: bool) -> str:
        character = self.peek()
        self.position += len(character)
        if self.depth >= _MAX_DEPTH or character not in "\\{$^_~&":
            return character
        self.depth += 1
        text = self.special(character, math)
        self.depth -= 1
        return text

    def special(self, character: str, math: bool) -> str:
        match character:
            case "\\":
                return self.macro(math)
            case "{":
                return self.run(math, until="}")
            case "$" if self.source.find("$", self.position, self.closing_brace()) >= 0:
                return self.run(math=True, until="$")
            case "^" if math:
                return superscript(self.argument(math))
            case "_" if math:
                return subscript(self.argument(math))
            case "~" | "&" if math:
                return " "
        return character

    def closing_brace(self) -> int:
        """Where the group that the scanner is in ends."""
        depth = 1
        for brace in _BRACE.finditer(self.source, self.position, self.position + _LONGEST_GROUP):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return brace.start()
        return self.position

    def skip_space(self) -> None:
        self.position += self.peek() == " "

    def argument(self, math: bool) -> str:
        self.skip_space()
        return self.atom(math)

    def verbatim(self) -> str:
        """An address or a key, in which ~ and _ mean nothing to TeX."""
        self.position += 1
        start, end = self.position, self.closing_brace()
        self.position = end + self.source.startswith("}", end)
        return re.sub(r"\\(?=\W|_)", "", self.source[start:end])

    def options(self) -> list[str]:
        found = []
        while option := _OPTION.match(self.source, self.position):
            found.append(option[1].replace("~", " "))
            self.position = option.end()
        return list(filter(None, found))

    def macro(self, math: bool) -> str:
        token = _MACRO.match(self.source, self.position - 1)
        assert token is not None
        self.position, name = token.end(), token[1] or token[2]
        name = _ALIASES.get(name, name)
        if _SPACES.fullmatch(name):
            return " "
        if _SILENT.fullmatch(name):
            self.position += self.peek() == " " or (self.peek() == "." and name in ("left", "right"))
            return ""
        if _STYLES.fullmatch(name):
            return self.argument(math and not name.startswith(("text", "mbox", "hbox")))
        if _ACCENTS.fullmatch(name):
            return self.accent(name, math)
        if _OPERATORS.fullmatch(name):
            spaced_before = self.source[token.start() - 1 : token.start()].isalnum()
            return " " * spaced_before + name + " " * (self.peek() in ("\\", "{"))
        if (text := self.with_arguments(name, math)) is not None:
            return text
        if symbol := _SYMBOLS.get(name) or _printed(f"\\{name}"):
            is_tight = math and name.isalpha() and self.source[token.start() - 1 : token.start()] != " "
            if _LETTERS.fullmatch(name) or (is_tight and not symbol.isalpha()):  # the space only ends the macro's name
                self.skip_space()
            return symbol
        return self.unknown(name, math)

    def accent(self, name: str, math: bool) -> str:
        base = self.argument(math).replace("ı", "i")
        if not base.isalnum() and name != "not":
            return base if name.isalpha() else name + base
        return _printed(f"\\{name}{{{base}}}") or base

    def with_arguments(self, name: str, math: bool) -> str | None:
        if _CITATION.fullmatch(name) or name in ("url", "href"):
            remarks = self.options()
            if self.peek() != "{":
                return name
            key = self.verbatim()
            if name == "href":
                return link(key, self.argument(math))
            return key if name == "url" else f"[{', '.join([key, *remarks])}]"
        for names, count, layout in _LAYOUTS:
            if names.fullmatch(name):
                degree = superscript("".join(self.options())) if name == "sqrt" else ""
                return degree + layout(*(self.argument(math) for _ in range(count)))
        return None

    def unknown(self, name: str, math: bool) -> str:
        """An author's own macro: its arguments if it has any, else its name."""
        arguments = []
        while self.peek() == "{":
            arguments.append(self.atom(math))
        if any(arguments):
            return f"{name}({', '.join(arguments)})" if math else " ".join(arguments)
        return name if math or arguments or len(name) > 1 else f"\\{name}"


@lru_cache(maxsize=4096)
def _printed(source: str) -> str:
    try:
        return _converter()(source).strip()
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):  # raised by macros that miss an argument
        return ""


@cache
def _converter() -> Callable[[str], str]:
    import logging

    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    convert: Callable[[str], str] = LatexNodes2Text().latex_to_text
    return convert
