"""The two refusals: no such paper, and the paper is here but its abstract doesn't say."""

from collections.abc import Sequence

from assistant.answers import Status
from assistant.evidence.quotes import Evidence, Quote
from assistant.library import Library
from assistant.papers import Paper, quoted_label
from assistant.questions.inquiry import Inquiry
from assistant.questions.mentions import nearest_names
from assistant.questions.scope import describe_filter
from assistant.questions.targeting import Retrieved

_NEAR = -6.0  # the reranker's logit below which a paper is not even worth pointing at


def not_stated(inquiry: Inquiry, papers: Sequence[Paper], nearest: Quote | None = None) -> Evidence:
    marks = " and ".join(f"{short_label(paper)} [{number}]" for number, paper in enumerate(papers, 1))
    lead = f"The abstract of {marks} doesn't" if len(papers) == 1 else f"The abstracts of {marks} don't"
    message = f"{lead} seem to say. The full paper may, but only abstracts are read here."
    message += f" The nearest it comes is: “{nearest.text}”" if nearest else ""
    return Evidence(inquiry, Status.NOT_STATED, papers=tuple(papers), message=message)


def no_such_paper(library: Library, inquiry: Inquiry, name: str) -> Evidence:
    nearest = nearest_names(library, name)
    message = f"There is no paper on “{name}” in your library."
    if nearest:
        message += " The nearest names are " if len(nearest) > 1 else " The nearest name is "
        message += ", ".join(f"{short_label(paper)} [{number}]" for number, paper in enumerate(nearest, 1)) + "."
    return Evidence(inquiry, Status.NOT_FOUND, papers=tuple(nearest), message=message)


def nothing_fits(retrieved: Retrieved) -> Evidence:
    inquiry = retrieved.inquiry
    scope = describe_filter(inquiry.filter)
    if retrieved.excluded:
        message = (
            f"{short_label(retrieved.excluded[0])} [1] is in your library, but not {scope}. Clear the filter to "
            "ask about it."
        )
        return Evidence(inquiry, Status.NOT_FOUND, papers=retrieved.excluded[:1], message=message)
    nearest = tuple(c.paper for c in retrieved.candidates[:3] if c.relevance > _NEAR)
    message = f"No abstract {scope or 'in your library'} seems to answer this. "
    message += "Widen the filter, or try other words." if scope else "Try other words, or add papers on the subject."
    return Evidence(inquiry, Status.NOT_FOUND, papers=nearest, message=message)


def short_label(paper: Paper) -> str:
    return paper.names[0] if paper.names else quoted_label(paper)
