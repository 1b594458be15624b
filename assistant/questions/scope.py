"""Years and authors named in a request for papers: "papers since 2024 by Lovelace on ..."."""

import re
from dataclasses import replace

from assistant.library import Library
from assistant.papers import Filter

_YEAR = r"((?:19|20)\d\d)\b"
_YEARS = re.compile(
    rf"(?:\b(?:published|written) )?\b(?:(?:between|from) {_YEAR} ?(?:and|to|-|–) ?{_YEAR}|"
    rf"(since|after|before|until|up to|from|in) {_YEAR}( on(?:wards?)?(?=\W*$)| onwards?| or later)?)",
    re.IGNORECASE,
)
_AUTHOR = re.compile(r"(?:\b(?:written|authored) )?\bby ((?:[^\W\d_][\w.'-]* ?){1,3})", re.IGNORECASE)


def scoped(library: Library, question: str, only: Filter) -> tuple[str, Filter]:
    """The question without those words, and the filter narrowed by them."""
    if not re.search(r"\b(?:papers|abstracts|studies|articles|works|publications|ones)\b", question, re.IGNORECASE):
        return question, only
    while years := next((found for found in _YEARS.finditer(question) if _is_about_publication(found)), None):
        first, last = _range(*years.groups())
        first = max(filter(None, (first, only.year_from)), default=None)
        only = replace(only, year_from=first, year_to=min(filter(None, (last, only.year_to)), default=None))
        question = question[: years.start()].rstrip() + re.sub(
            r"^ and(?= (?:before|until|up to) )", "", question[years.end() :]
        )
    if not only.author and (by := _AUTHOR.search(question)):
        words = by[1].split()
        # "by adjusting the clock" names nobody. Straight after "papers", it does even if the library lacks them.
        certain = re.search(r"(?:papers|articles|studies|works)\s+$", question[: by.start()], re.IGNORECASE)
        for name in (" ".join(words[:size]) for size in range(len(words), 0, -1)):
            known = (certain or name.istitle()) and library.catalog.select(Filter(author=name))
            if known or (certain and name.istitle()):
                only = replace(only, author=name)
                question = question[: by.start()] + question[by.start(1) + len(name) :]
                question = re.sub(r"\bet al\.?", "", question)
                break
    return " ".join(question.split()), only


def describe_filter(only: Filter) -> str:
    parts = []
    if only.year_from is not None and only.year_to is not None:
        parts.append(f"from {only.year_from}" + (f" to {only.year_to}" if only.year_to != only.year_from else ""))
    elif only.year_from is not None or only.year_to is not None:
        parts.append(f"from {only.year_from} on" if only.year_to is None else f"up to {only.year_to}")
    parts += [f"by {only.author}"] if only.author else []
    parts += ["among those chosen"] if only.papers is not None else []
    return " ".join(parts)


def _is_about_publication(years: re.Match[str]) -> bool:
    """ "Papers from 2008" is; "papers on the crisis in 2008" and "up to 2000 patients" are not."""
    after_papers = re.search(
        r"\b(?:papers|abstracts|studies|articles|works|publications|ones)(?: (?:are|were|there|by \w+))* $",
        years.string[: years.start()],
        re.IGNORECASE,
    )
    at_an_end = re.match(r"since|after|before", years[0], re.IGNORECASE) and not (
        years.start() and years.string[years.end() :].strip("?. ")
    )
    return bool(after_papers or at_an_end or re.match(r"published|written", years[0], re.IGNORECASE))


def _range(first: str, last: str, word: str, year: str, onwards: str) -> tuple[int | None, int | None]:
    if first:
        return int(first), int(last)
    at = int(year)
    bounds = {
        "since": (at, None),
        "after": (at + 1, None),
        "before": (None, at - 1),
        "until": (None, at),
        "up to": (None, at),
    }
    return (at, None) if onwards else bounds.get(word.lower(), (at, at))
