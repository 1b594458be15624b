"""Finds the TeX in an abstract and leaves the prose around it alone.

Abstracts are only partly TeX: "50%", "R&D", "~3 ms", "{1, 2}" and "$5 or $10" mean what they say.
"""

import re

from ingest.cleaning.macros import render_at, render_formula

_START = re.compile(r"\\|\$|\{\\(?![{}])|(?<=[\w)])[_^]\{")
_BRACED_LETTER = re.compile(r"\{([À-ÖØ-öø-ž])\}")  # what is left of {\'e} where arXiv has converted the accent
_BRACED_COMMA = re.compile(r"(?<=\d)\{,\}(?=\d)")  # 100{,}000
_FORMULA = re.compile(
    r"\$\$((?:[^$\\]|\\.){1,2000})\$\$|\$((?:[^$\\]|\\.){1,2000})\$|\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]"
)
_CUT_OFF_FORMULA = re.compile(r"\$(?=[^\s\d])((?=[^$]{0,20}[\\^{])[^$]{1,120}(?<![.!?]))$")
_INDEX = re.compile(r"(?<![a-z]{3})_\{[^{} ]{1,20}\}")  # C_{nm}, but not a template's file_{name}
_PATH = re.compile(r"(?<=\b[A-Z]:)\\\S+")
_TEX_SIGNS = re.compile(r"\\[a-zA-Z]|[_^{=]")
_PROSE = re.compile(r"(?:^|\s)[a-zA-Z]{2,}[,.;]?\s")
_TIE = re.compile(r"(?<=[\w.,)}$])~(?=[$\\\[])|(?<=[a-z][a-z.]|.[\d$}])~(?=[A-Za-z(])|(?<=[a-z]\.)~(?=\d)")
_NUMBERED = re.compile(r"\b(Theorem|Lemma|Section|Chapter|Part|Figure|Table|Conjecture|Problem|Question)~(?=\d)")
_QUOTED = re.compile(r"``([^`]{1,400}?)(?:''|\")")
_DASH = re.compile(r"(?<=[\w)%])(-{2,3})(?=[\w(])")


def tex_to_text(text: str) -> str:
    if "``" in text:
        text = _QUOTED.sub(r"“\1”", text)
    if "{" in text:
        text = _BRACED_COMMA.sub(",", _BRACED_LETTER.sub(r"\1", text))
    elif "\\" not in text and "$" not in text:
        return text
    if "~" in text:
        text = _TIE.sub(" ", _NUMBERED.sub(r"\1 ", text))
    pieces, position = [], 0
    while start := _START.search(text, position):
        pieces.append(text[position : start.start()])
        piece, position = _piece_at(text, start.start())
        pieces.append(piece)
    rendered = "".join(pieces) + text[position:]
    if rendered != text and "--" in rendered:
        return " ".join(word if "/" in word else _DASH.sub(_dash, word) for word in rendered.split(" "))
    return rendered


def _dash(hyphens: re.Match[str]) -> str:
    return "–" if len(hyphens[1]) == 2 else "—"


def _piece_at(text: str, position: int) -> tuple[str, int]:
    formula = _FORMULA.match(text, position)
    if formula and not _is_money(formula):
        return render_formula(next(filter(None, formula.groups()))), formula.end()
    if cut_off := _CUT_OFF_FORMULA.match(text, position):
        return render_formula(cut_off[1]) + "…", cut_off.end()  # else nothing would show that it was never closed
    if text[position] == "$":
        return "$", position + 1
    if path := _PATH.match(text, position):
        return path[0], path.end()
    if text[position] == "_" and not _INDEX.match(text, position):
        return "_", position + 1
    return render_at(text, position, math=text[position] in "^_")


def _is_money(formula: re.Match[str]) -> bool:
    """Whether two dollar signs belong to two prices instead of enclosing a formula."""
    body = formula[2]
    if body is None:
        return False
    next_is_figure = formula.string[formula.end() : formula.end() + 2].strip()[:1].isdigit()
    touches_figure = formula.string[formula.end() : formula.end() + 1].isdigit()
    opens_price = body.lstrip()[:1].isdigit()
    if _TEX_SIGNS.search(body):
        return opens_price and touches_figure and body[-1] in " (" and bool(_PROSE.search(body))
    if opens_price and (touches_figure or (next_is_figure and " " in body.strip() and body[-1].isupper())):
        return True
    is_loose = opens_price or body[0] in " ,.;)/" or body[-1] in " ("
    return is_loose and bool(_PROSE.search(body))
