"""Which papers is a statement about? Its own citation marks are a hint, never the proof."""

import re
from collections.abc import Sequence

from assistant.answers import Support
from assistant.papers import Paper
from assistant.questions.citations import is_citation_of
from assistant.verification.authorship import citations_in
from assistant.verification.checking import Check, check, word_overlap
from assistant.words import fold

_RANK = (Support.VERIFIED, Support.UNVERIFIED, Support.REJECTED)
_TRIED = 3  # papers
_REFERS_BACK = re.compile(
    r"(?:[^,]{0,60}, )?(?:its?|this|these|they|their|the (?:\w+ )?(?:method|system|approach|model|"
    r"framework|authors|paper|study))\b",
    re.IGNORECASE,
)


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
    cited = [paper for paper in papers if any(is_citation_of(paper, match) for match in citations_in(statement))]
    likeliest = sorted(
        cited or named or papers, key=lambda paper: -word_overlap(statement, paper) - 0.15 * (paper in hinted)
    )
    checks: list[Check] = []
    for paper in likeliest[:_TRIED]:
        if checks and word_overlap(statement, paper) < word_overlap(statement, likeliest[0]) - 0.2:
            continue
        checks.append(check(statement, [paper]))
        if checks[-1].support is Support.VERIFIED:
            return checks[-1]
    return checks[0]


def _across(statement: str, named: list[Paper]) -> Check:
    """Each paper answers for its own clause, so that figures can't change hands."""
    alone = check(statement, named[:1])
    if alone.support is Support.VERIFIED:  # the others are its baselines
        return alone
    names = "|".join(re.escape(name) for paper in named for name in paper.names)
    if shared := re.fullmatch(
        rf"(?:both )?(?:(?:{names}),? (?:and )?){{2,}}(?:both |each |all )?(.+)", statement, re.IGNORECASE
    ):
        clauses = [f"{paper.names[0]} {shared[1]}" for paper in named]
    else:
        joint = rf"(?:[,;] (?:and |while |whereas |but )?| (?:and|while|whereas|but) )(?=(?:{names}))"
        clauses = re.split(
            joint, re.sub(r"^(?:while|whereas) ", "", statement, flags=re.IGNORECASE), flags=re.IGNORECASE
        )
    owners = [named_in(clause, named) for clause in clauses]
    if any(len(own) != 1 or len(clause.split()) < 3 for clause, own in zip(clauses, owners, strict=True)):
        return alone  # "X beats Y" has no part that stands by itself
    return weakest([check(f"{clause.rstrip('.')}.", own) for clause, own in zip(clauses, owners, strict=True)])


def in_context(statement: str, papers: Sequence[Paper], previous: Sequence[Paper]) -> Sequence[Paper]:
    """A reader takes "it" or "the method" for the last sentence's paper, so no other may back it."""
    return previous if previous and _REFERS_BACK.match(statement) and not named_in(statement, papers) else papers


def weakest(checks: Sequence[Check]) -> Check:
    worst = max(checks, key=lambda found: _RANK.index(found.support))
    return Check(worst.support, worst.reason, tuple(dict.fromkeys(q for found in checks for q in found.quotes)))
