"""Questions to start with, from the library at hand."""

from assistant.library import Library
from assistant.papers import Filter
from assistant.surveys.topics import topics

_LOOKED_AT = 300  # papers, the newest


def example_questions(library: Library) -> list[str]:
    recent = library.catalog.ids(library.catalog.select(Filter())[-_LOOKED_AT:])
    overview = topics(library, filter=Filter(papers=tuple(recent.values())))
    if not overview.topics:
        return []
    largest = overview.topics[0]
    papers = [library.paper(id_) for id_ in largest.papers[:12]]
    names = list(dict.fromkeys(paper.names[0] for paper in papers if paper.names))
    questions = ["What are these papers about?", *(f"Which papers are about {term}?" for term in largest.terms[:1])]
    questions.append(f"What is {names[0]}?" if names else f"Summarise “{papers[0].label.rstrip('….')}”")
    return questions + ([f"Compare {names[0]} and {names[1]}"] if len(names) > 1 else [])
