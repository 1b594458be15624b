"""The chain's evidence step. Refusing is decided here, in code, whichever writer follows."""

from dataclasses import replace

from assistant.answers import Layout, Status
from assistant.evidence.census import library_evidence
from assistant.evidence.comparisons import comparison_evidence
from assistant.evidence.facts import fact_evidence
from assistant.evidence.findings import finding_evidence, named_finding_evidence
from assistant.evidence.gates import found_features
from assistant.evidence.lists import list_evidence, review_evidence
from assistant.evidence.meanings import definition_evidence, sense_evidence
from assistant.evidence.quotes import MAX_WORDS, Evidence
from assistant.evidence.records import record_evidence
from assistant.evidence.refusals import no_such_paper, nothing_fits
from assistant.evidence.roles import summary
from assistant.evidence.weights import chance
from assistant.library import Library
from assistant.questions.kinds import COMPARING, FOUND_ABOUT, Kind
from assistant.questions.targeting import Retrieved, retrieve
from assistant.retrieval import Stages, full_text
from assistant.words import stems

FOUND = 0.5
_EMPTY = (
    "Your library is empty. Add a search export (`abstracts add FILE`), or try the sample: `abstracts add --sample`."
)
_ENGLISH_ONLY = (
    "The built-in models read only English. Ask in English, or set ABSTRACTS_MODEL to an LLM, which lifts this."
)


def select(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    inquiry = retrieved.inquiry
    if library.catalog.is_empty():
        is_about_it = inquiry.kind in (Kind.GREETING, Kind.COUNT, Kind.OVERVIEW)
        return Evidence(inquiry, Status.ABOUT_LIBRARY if is_about_it else Status.NOT_FOUND, message=_EMPTY)
    match inquiry.kind:
        case Kind.GREETING | Kind.COUNT | Kind.OVERVIEW:
            return library_evidence(library, inquiry)
        case Kind.LIST:
            return (
                list_evidence(library, retrieved, stages)
                if stems(inquiry.subject)
                else library_evidence(library, inquiry)
            )
        case Kind.REVIEW:
            return review_evidence(library, retrieved, stages)
        case Kind.MEANING:
            as_fact = replace(inquiry, kind=Kind.FACT)
            return sense_evidence(retrieved) or select(library, retrieve(library, as_fact, stages), stages)
        case Kind.FOREIGN if not retrieved.settled:
            return Evidence(inquiry, Status.NOT_FOUND, message=_ENGLISH_ONLY)
    means_a_paper = bool(inquiry.followed) or any(mention.certain for mention in inquiry.mentions)
    if not means_a_paper and (defined := definition_evidence(library, inquiry)):
        return defined
    return _refusal(library, retrieved) or _about_papers(library, retrieved, stages)


def _refusal(library: Library, retrieved: Retrieved) -> Evidence | None:
    inquiry = retrieved.inquiry
    if retrieved.settled:
        return None
    if name := next((mention.typed for mention in inquiry.unknown if mention.certain), None):
        return no_such_paper(library, inquiry, name)
    if not retrieved.candidates or chance("found", found_features(library, retrieved)) < FOUND:
        return nothing_fits(retrieved)
    return None


def _about_papers(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    inquiry = retrieved.inquiry
    papers = [candidate.paper for candidate in retrieved.candidates[: None if retrieved.settled else 1]]
    missing_side = retrieved.settled and COMPARING.match(inquiry.text) and any(m.certain for m in inquiry.unknown)
    if inquiry.kind is Kind.RECORD:
        return record_evidence(inquiry, papers)
    if inquiry.kind is Kind.COMPARE or (missing_side and inquiry.text.lower().startswith("compare")):
        return comparison_evidence(library, retrieved, stages)
    if inquiry.kind in (Kind.SUMMARY, Kind.FOREIGN):
        quotes = tuple(quote for paper in papers for quote in summary(paper, MAX_WORDS // len(papers)))
        notes = (f"This is a summary, as only the name was understood. {_ENGLISH_ONLY}",) * (
            inquiry.kind is Kind.FOREIGN
        )
        layout = Layout.LIST if len(papers) > 1 else Layout.PROSE
        return Evidence(inquiry, Status.ANSWERED, quotes, layout=layout, notes=notes)
    topic = FOUND_ABOUT.match(inquiry.text)
    studied = topic and any(set(stems(topic[1])) <= set(stems(full_text(paper))) for paper in papers)
    if studied or (inquiry.kind is Kind.YES_NO and not retrieved.settled):
        evidence = finding_evidence(library, retrieved, stages)
    elif inquiry.kind is Kind.YES_NO:
        evidence = named_finding_evidence(library, retrieved, stages)
    else:
        evidence = fact_evidence(library, retrieved, stages)
    unmatched = [f"No abstract in your library mentions “{mention.typed}”." for mention in inquiry.unknown]
    return replace(evidence, notes=(*evidence.notes, *unmatched))
