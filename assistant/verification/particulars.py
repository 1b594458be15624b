"""Figures and names, which an entailment model lets slip: they must be in the paper."""

import re
from collections.abc import Sequence

from assistant.models.reranker import is_everyday_word
from assistant.names import is_coined
from assistant.papers import Paper
from assistant.retrieval import full_text
from assistant.verification.figures import Figure, figures, same_amount
from assistant.words import STOP_WORDS, fold, name_key, stems

_WORD = re.compile(r"[^\W_](?:[\w+]|[-.](?=\w))*")
_BOUNDS = re.compile(
    r"\b(?:up to|as \w+ as|at most|maxim\w+|peak\w*|best|can|could)\b|≤|\d\S* ?(?:to|and|[-–]) ?$", re.IGNORECASE
)
_METRIC_UNIT = re.compile(r" ?([kMGTmμµnc]?)(g|m|s|l|L|W|V|J|B|Hz|eV|Pa|mol|Gy|pc)\b")
_SIGN = re.compile(r"(?:(?<![\w%×)])[-−–]|[<>] ?)$")


def names_in(statement: str) -> list[str]:
    names = []
    for at, match in enumerate(_WORD.finditer(statement)):
        # Of "INT8-quantized" and "Mamba-based", only the first part is a name.
        word = re.sub(r"(?:-[a-z]{3,})+$|^(?:[a-z]{2,}-)+", "", match[0])
        capitalised = word[0].isupper() and (at > 0 or not is_everyday_word(word.split("-")[0]))
        if (
            (is_coined(word) or (capitalised and (at > 0 or _is_proper(word))))
            and word.lower() not in STOP_WORDS
            and not re.fullmatch(r"[\d.]+\w?(?:-.*)?", word)
        ):
            names.append(word)
    return names


def _is_proper(opening_word: str) -> bool:
    """ "Warfarin" may be a name; "Pretraining" and "Empirically" only open a sentence."""
    return opening_word.isalpha() and not re.search(r"(?:ing|ed|ly|al|tions?|ity|ers?|ments?)$", opening_word)


def foreign_names(statement: str, papers: Sequence[Paper]) -> list[str]:
    text = " ".join(f"{full_text(paper)} {' '.join(paper.authors)} {paper.venue or ''}" for paper in papers)
    words = [name_key(word) for word in re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\w)(?=[A-Z][a-z])", " ", text))]
    runs = {"".join(words[at : at + size]) for size in range(1, 8) for at in range(len(words))}
    initials = "".join(word[0] for word in fold(text).split() if word not in STOP_WORDS)

    def is_there(name: str) -> bool:
        key, singular = name_key(name.replace("+", "")), name_key(re.sub(r"(?<=[A-Z])s$", "", name))
        spelled_out = (
            name.removesuffix("s").isupper() and singular.isalpha() and len(singular) > 2 and singular in initials
        )
        inflected = not is_coined(name) and set(stems(name)) <= set(stems(text))
        parts = "-" in name and all(part.isalpha() and name_key(part) in runs for part in name.split("-"))
        return bool({key, singular, key + "s"} & runs) or spelled_out or inflected or parts

    return [name for name in names_in(statement) if not is_there(name)]


def foreign_figures(statement: str, papers: Sequence[Paper]) -> list[Figure]:
    stated = [figure for paper in papers for figure in figures(f"{full_text(paper)} {paper.year or ''}")]
    return [figure for figure in figures(statement) if not any(same_amount(figure, other) for other in stated)]


def altered_figures(statement: str, papers: Sequence[Paper]) -> list[str]:
    """Figures that the paper has only with another sign or metric prefix: 5 g for 5 mg, p>0.05 for p<0.05."""
    stated = [(paper.abstract, figure) for paper in papers for figure in figures(paper.abstract)]
    altered = []
    for claim in figures(statement):
        sign, prefix, unit = _dress(statement, claim)
        others = [_dress(text, figure) for text, figure in stated if same_amount(claim, figure)]
        flipped = [bool(sign) and sign != s and (bool(s) or sign == "-") for s, _, _ in others]
        if others and all(
            flip or (unit and unit == u and prefix != p) for flip, (_, p, u) in zip(flipped, others, strict=True)
        ):
            altered.append(f"{sign}{statement[claim.start : claim.end]} {prefix}{unit}".strip())
    return altered


def _dress(text: str, figure: Figure) -> tuple[str, str, str]:
    sign, unit = _SIGN.search(text[: figure.start]), _METRIC_UNIT.match(text, figure.end)
    prefix, base = (unit[1].replace("µ", "μ"), unit[2]) if unit else ("", "")
    return re.sub("[−–]", "-", sign[0].strip()) if sign else "", prefix, base


def dropped_bound(statement: str, paper: Paper) -> str | None:
    """A figure that the paper gives only as "up to", and the statement gives flatly."""
    stated = figures(paper.abstract)
    for claim in figures(statement):
        same = [figure for figure in stated if same_amount(claim, figure)]
        bounded = same and all(re.search(r"up to (?:an? )?[~≈]?$", paper.abstract[: f.start]) for f in same)
        if bounded and not _BOUNDS.search(statement[: claim.start]):
            return statement[claim.start : claim.end]
    return None
