"""The features behind four decisions: is the paper here, does it say, is the short answer sure, is it on the list."""

import math
import re
from collections.abc import Sequence

from assistant.evidence.weighing import Option, coverage
from assistant.evidence.weights import Features, score
from assistant.library import Library
from assistant.papers import Paper
from assistant.questions.kinds import Kind
from assistant.questions.mentions import Standing
from assistant.questions.targeting import Retrieved, blended
from assistant.questions.wants import Wants, wants_of
from assistant.retrieval import Candidate, full_text
from assistant.words import fold, name_key, stems

_SIGNS_OF_AN_ANSWER = (
    "margin", "relevance", "cosine", "kinship", "overlap", "own_words", "has_thing", "span_echoes", "figures", "opener",
    "amount_in_sentence", "amount_in_span", "amount_near_thing", "unit", "count_for_a_name", "background",
    "name_in_sentence", "name_in_span", "name_kinship", "name_near_thing", "rare_name", "no_name",
    "name_of_that_kind",
)  # fmt: skip


def found_features(library: Library, retrieved: Retrieved) -> Features:
    inquiry, best = retrieved.inquiry, retrieved.candidates[0]
    rarity = library.keywords.rarity(stems(inquiry.text))
    covered = coverage(rarity, full_text(best.paper))
    closed = float(inquiry.kind is Kind.YES_NO)
    anchored = any(
        m.certain and m.standing is not Standing.UNKNOWN and best.number in m.papers for m in inquiry.mentions
    )
    return {
        "relevance": best.relevance / 5,
        "cosine": best.cosine,
        "coverage": covered,
        "matched": min(covered * sum(rarity.values()), 4) / 2,
        "nowhere": sum(weight == 1 for weight in rarity.values()) / max(len(rarity), 1),
        "lead": min(blended(best) - blended(retrieved.candidates[1]), 0.6) if len(retrieved.candidates) > 1 else 0.6,
        "anchored": float(anchored),
        "unknown_name": float(bool(inquiry.unknown)),
        # A paper on a neighbouring question can't settle a yes or no, so those ask more.
        "closed": closed,
        "closed_relevance": closed * best.relevance / 5,
        "closed_coverage": closed * covered,
    }


def stated_features(
    library: Library, nameless: str, order: Sequence[tuple[Option, float]], pointed_at: bool
) -> Features:
    best, likelihood = order[0]
    wants, text = wants_of(nameless), full_text(best.quote.paper)
    present, thing = set(stems(text)), stems(wants.thing)
    absent = [weight for stem, weight in library.keywords.rarity(stems(nameless)).items() if stem not in present]
    particulars = [word for word in re.findall(r"[\w-]+", nameless)[1:] if re.search(r"[A-Z\d]", word)]
    own = [option for option, _ in order if option.candidate is best.candidate]
    return {name: best.features[name] for name in _SIGNS_OF_AN_ANSWER} | {
        "score": score("sentence", best.features) / 5,
        "likelihood": likelihood,
        "best_margin": max(option.features["margin"] for option in own),
        "best_relevance": max(option.features["relevance"] for option in own),
        "paper_overlap": best.features["paper_overlap"],
        "rarest_absent": max(absent, default=0.0),
        "thing_absent": sum(stem not in present for stem in thing) / len(thing) if thing else 0.0,
        "particular_absent": float(any(name_key(word.removesuffix("s")) not in name_key(text) for word in particulars)),
        "object_absent": float(bool(absent_objects(nameless, best.quote.paper))),
        "wants_amount": wants.amount,
        "wants_name": wants.name,
        "wants_reason": wants.reason,
        "pointed_at": float(pointed_at),
    }


def absent_objects(nameless: str, paper: Paper) -> list[str]:
    """As "cannabis" in "the score for cannabis?". Verbs are often put another way; what is asked about seldom is."""
    objects = re.findall(r"\b(?:for|of|on|in|with) ([^\W\d_]{4,})(?=\W*$| (?:was|were|is|are|did|does|do)\b)", nameless)
    return [word for word in objects if not set(stems(word)) <= set(stems(f"{full_text(paper)} total average general"))]


def sure_features(order: Sequence[tuple[Option, float]], wants: Wants) -> Features:
    best, likelihood = order[0]
    span = fold(best.span)
    agreeing = [o for o, _ in order[1:6] if span and o.span and (fold(o.span) in span or span in fold(o.span))]
    return {name: best.features[name] for name in (*_SIGNS_OF_AN_ANSWER, "margin_behind")} | {
        "likelihood": likelihood,
        "agreement": min(len(agreeing), 2) / 2,
        "wants_amount": wants.amount,
        "span_length": math.log(len(best.span.split()) + 1),
    }


def match_features(rarity: dict[str, float], candidate: Candidate, judged: Sequence[Candidate]) -> Features:
    """For a list. `judged` are the candidates that the reranker has read."""
    text = full_text(candidate.paper)
    present = stems(text)
    covered = coverage(rarity, text)
    held = {stem: weight for stem, weight in rarity.items() if weight < 1}
    rarest = max(held, key=lambda stem: held[stem], default="")
    return {
        "relevance": candidate.relevance / 5,
        "relevance_behind": (candidate.relevance - max(other.relevance for other in judged)) / 5,
        "score": candidate.score,
        "cosine": candidate.cosine,
        "cosine_behind": candidate.cosine - max(other.cosine for other in judged),
        "coverage": covered,
        "coverage_behind": covered - max(coverage(rarity, full_text(other.paper)) for other in judged),
        "all_words": float(covered > 0.999),
        "rarest_word": min(present.count(rarest), 3) / 3,
        "has_rarest_word": float(rarest in present),
    }
