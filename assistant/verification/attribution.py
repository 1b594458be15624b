"""Which papers is a statement about? Its own citation marks are a hint, never the proof."""

from collections.abc import Sequence
from itertools import pairwise

from assistant.answers import Support
from assistant.papers import Paper
from assistant.verification.checking import Check, check, word_overlap
from assistant.words import fold

_RANK = (Support.VERIFIED, Support.UNVERIFIED, Support.REJECTED)
_TRIED = 3  # papers


def named_in(statement: str, papers: Sequence[Paper]) -> list[Paper]:
    words = f" {fold(statement)} "
    places = {
        paper: min(found)
        for paper in papers
        if (
            found := [
                words.find(f" {fold(name)} ")
                for name in paper.names
                if f" {fold(name)} " in words and (name in statement or not name.isupper())
            ]
        )
    }
    return sorted(places, key=lambda paper: places[paper])


def attribute(statement: str, papers: Sequence[Paper], hinted: Sequence[Paper] = ()) -> Check:
    """A statement that names a paper stands or falls by that paper, whatever its neighbours say."""
    named = named_in(statement, papers)
    if len({paper.names[0] for paper in named}) > 1:
        return _across(statement, named)
    likeliest = sorted(named or papers, key=lambda paper: -word_overlap(statement, paper) - 0.15 * (paper in hinted))
    checks: list[Check] = []
    for paper in likeliest[:_TRIED]:
        if checks and word_overlap(statement, paper) < word_overlap(statement, likeliest[0]) - 0.2:
            continue
        checks.append(check(statement, [paper]))
        if checks[-1].support is Support.VERIFIED:
            return checks[-1]
    return checks[0]


def _across(statement: str, named: list[Paper]) -> Check:
    """Each paper answers for the words from its name to the next name, so that figures can't change hands."""
    alone = check(statement, named[:1])
    if alone.support is Support.VERIFIED:  # the others are its baselines
        return alone
    starts = [
        min(at for name in paper.names if (at := statement.lower().find(name.lower())) >= 0)
        if any(name.lower() in statement.lower() for name in paper.names)
        else 0
        for paper in named
    ]
    bounds = [0, *sorted(starts)[1:], len(statement)]
    parts = [statement[a:b] for a, b in pairwise(bounds)]
    claims: list[tuple[str, Paper]] = []
    for at, paper in enumerate(named):
        part = _trimmed(parts[at])
        if len(part.split()) <= 3 and at + 1 < len(named):  # "X and Y both ...": X shares what is said of Y
            last = parts[-1]
            part = f"{paper.names[0]} {last.partition(' ')[2].removeprefix('both ').removeprefix('each ')}"
        claims.append((part, paper))
    checks = [check(part, [paper]) for part, paper in claims if len(part.split()) > 3]
    if len(checks) < len(named):  # "X is faster than Y": no part stands alone
        return alone
    return weakest(checks)


def weakest(checks: Sequence[Check]) -> Check:
    worst = max(checks, key=lambda found: _RANK.index(found.support))
    return Check(worst.support, worst.reason, tuple(dict.fromkeys(q for found in checks for q in found.quotes)))


def _trimmed(part: str) -> str:
    words = part.split()
    while words and words[-1].lower() in ("and", "while", "whereas", "but", "unlike"):
        words.pop()
    return " ".join(words).rstrip(",;.") + "."
