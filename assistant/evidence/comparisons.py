"""Evidence for a comparison: the papers side by side."""

import re

from assistant.answers import Layout, Status
from assistant.evidence.facts import is_stated
from assistant.evidence.quotes import Evidence, Quote
from assistant.evidence.refusals import short_label
from assistant.evidence.roles import summary
from assistant.evidence.weighing import ranked, weigh
from assistant.library import Library
from assistant.questions.targeting import Retrieved
from assistant.retrieval import Stages
from assistant.words import stems

_COMPARISON_WORDS = frozenset(
    stems(
        "compare comparison contrast differ difference different diffrence versus similar similarity common basically "
        "idea thing paper approach method two work way main key mix keep tell explain summarise higher lower "
        "better worse get"
    )
)


def comparison_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    """Each paper's word on the aspect asked about, or with none its summary."""
    inquiry, papers = retrieved.inquiry, [candidate.paper for candidate in retrieved.candidates]
    described = not inquiry.named and not inquiry.followed
    names = {
        stem
        for mention in inquiry.mentions
        if mention.certain and inquiry.named.keys() & set(mention.papers)
        for stem in stems(mention.typed)
    }
    quotes: list[Quote] = []
    notes = [
        f"There is no paper on “{m.typed}” in your library." for m in inquiry.unknown if m.certain and inquiry.named
    ]
    words = re.findall(r"[\w-]+", inquiry.without_names_of(papers))
    aspect = " ".join(word for word in words if not set(stems(word)) <= _COMPARISON_WORDS | names)
    if described or not aspect:
        quotes = [quote for paper in papers for quote in summary(paper, 100)]
    else:
        options = weigh(library, aspect, aspect, retrieved.candidates, stages)
        for candidate in retrieved.candidates:
            order = ranked([option for option in options if option.candidate is candidate], "sentence")
            if is_stated(library, aspect, order):
                quotes += [option.quote for rank, (option, p) in enumerate(order[:2]) if not rank or p > 0.15]
            else:
                quotes += summary(candidate.paper, 80)
                notes.append(
                    f"The abstract of {short_label(candidate.paper)} may not address this, so it is summarised."
                )
    return Evidence(inquiry, Status.ANSWERED, tuple(quotes), layout=Layout.COMPARISON, notes=tuple(notes))
