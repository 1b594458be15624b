"""Answers about the library as a whole: a greeting, a count, an overview, a tally."""

import re
from collections import Counter
from dataclasses import replace

from assistant.answers import Status
from assistant.evidence.quotes import Evidence
from assistant.evidence.refusals import short_label
from assistant.library import Library
from assistant.papers import Paper
from assistant.questions.inquiry import Inquiry
from assistant.questions.kinds import Kind
from assistant.questions.scope import describe_filter
from assistant.surveys.topics import topics

_MAX_LISTED = 20
_MAX_TALLIED = 5


def library_evidence(library: Library, inquiry: Inquiry) -> Evidence:
    numbers = library.catalog.select(inquiry.filter)
    scope = describe_filter(inquiry.filter)
    count = f"Your library has {len(numbers):,} paper{'s' * (len(numbers) != 1)}{' ' * bool(scope)}{scope}"
    papers: list[Paper] = []
    if inquiry.kind is Kind.OVERVIEW and inquiry.subject and numbers:
        return _tally(library, inquiry, numbers)
    if inquiry.kind is Kind.GREETING and inquiry.subject.lower().startswith(("thank", "ok", "bye")):
        message = "Glad to help. Ask again whenever you like."
    elif inquiry.kind is Kind.GREETING:
        message = (
            f"Hello! {count}. Ask for a fact, a summary, a comparison or which papers cover a subject, and I will "
            "quote the abstracts."
        )
    elif inquiry.kind is Kind.OVERVIEW and numbers:
        groups = topics(library, filter=inquiry.filter).topics
        papers = [library.paper(topic.papers[0]) for topic in groups]
        lines = [
            f"• {topic.name}: {len(topic.papers):,}, such as {short_label(paper)} [{at}]"
            for at, (topic, paper) in enumerate(zip(groups, papers, strict=True), 1)
        ]
        message = "\n".join([f"{count}. By topic:", *lines])
    elif inquiry.kind is Kind.LIST and numbers:
        papers = list(library.catalog.papers(numbers[:_MAX_LISTED]).values())
        heading = f"{count}." + (
            f" The list is cut after the first {_MAX_LISTED}." if len(numbers) > _MAX_LISTED else ""
        )
        message = "\n".join([heading, *(f"• {paper.label} [{at}]" for at, paper in enumerate(papers, 1))])
    else:
        years = library.catalog.years(numbers if scope else None)
        message = count + (f", from {min(years)} to {max(years)}." if len(years) > 1 and not scope else ".")
    return Evidence(inquiry, Status.ABOUT_LIBRARY, papers=tuple(papers), message=message)


def unmentioning_evidence(library: Library, inquiry: Inquiry, words: str) -> Evidence:
    """No sentence can back an absence, so this is a fact of the catalog."""
    having = {number for either in re.split(" n?or ", words) for number in library.keywords.with_all_words(either)}
    numbers = [number for number in library.catalog.select(inquiry.filter) if number not in having]
    papers = tuple(library.catalog.papers(numbers[:_MAX_LISTED]).values())
    heading = f"Abstracts without the words “{words}”: {len(numbers):,}. They may put it another way, or leave it out."
    heading += f" The list is cut after the first {_MAX_LISTED}." * (len(numbers) > _MAX_LISTED)
    message = "\n".join([heading, *(f"• {paper.label} [{at}]" for at, paper in enumerate(papers, 1))])
    return Evidence(inquiry, Status.ABOUT_LIBRARY, papers=papers, message=message)


def _tally(library: Library, inquiry: Inquiry, numbers: list[int]) -> Evidence:
    """The oldest or newest papers, or the commonest venues or authors."""
    papers: list[Paper] = []
    if inquiry.subject in ("venues", "authors"):
        counts = Counter(
            name
            for paper in library.catalog.stream(numbers)
            for name in (paper.authors if inquiry.subject == "authors" else filter(None, [paper.venue]))
        )
        heading = f"The commonest {inquiry.subject}, as the records spell them, with their numbers of papers:"
        lines = [f"• {name}: {count:,}" for name, count in counts.most_common(_MAX_TALLIED)]
    else:
        year = (min if inquiry.subject == "oldest" else max)(library.catalog.years(numbers), default=-1)
        chosen = library.catalog.select(replace(inquiry.filter, year_from=year, year_to=year))
        papers = list(library.catalog.papers(chosen[:_MAX_TALLIED]).values())
        heading = f"The {inquiry.subject} year is {year}, with {len(chosen):,} paper{'s' * (len(chosen) != 1)}"
        heading += ", such as:" if len(chosen) > len(papers) else ":"
        lines = [f"• {paper.label} [{at}]" for at, paper in enumerate(papers, 1)]
    message = "\n".join([heading, *lines]) if lines else "The records don't say. Add an export that has these details."
    return Evidence(inquiry, Status.ABOUT_LIBRARY, papers=tuple(papers), message=message)
