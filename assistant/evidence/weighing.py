"""Weighing each sentence of a few papers as the answer to a question."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from assistant.abbreviations import with_long_forms
from assistant.evidence.quotes import Quote, quotes_of
from assistant.evidence.roles import FIGURE, roles
from assistant.evidence.weights import Features, score
from assistant.library import Library
from assistant.models.embedder import LocalEmbedder
from assistant.models.reader import Reading, read
from assistant.models.reranker import is_everyday_word, relevance
from assistant.names import is_coined
from assistant.questions.kinds import as_full_question
from assistant.questions.wants import Wants, wants_of
from assistant.retrieval import Candidate, Stages, full_text
from assistant.words import stems

_SENTENCES_WEIGHED = 10
_UNREAD = Reading(0, 0, -20.0)
_UNITS = {"factor": r"\d ?(?:[x×]|times|-?fold)", "percent": r"\d ?(?:%|percent|pp\b)"}


@dataclass(frozen=True)
class Option:
    quote: Quote
    candidate: Candidate
    span: str  # the reader's choice within the sentence
    span_start: int
    features: Features


def weigh(
    library: Library, question: str, nameless: str, candidates: Sequence[Candidate], stages: Stages
) -> list[Option]:
    """`nameless` is the question with "it" for the paper's name."""
    wants = wants_of(nameless)
    abstracts = [candidate.paper.abstract for candidate in candidates]
    # The reader doubts any sentence that lacks the question's name, so it gets the nameless wording too.
    wordings = [nameless, question] if len(candidates) == 1 else [nameless]
    readings = read(list(map(as_full_question, wordings)), abstracts) if stages.reader else [{} for _ in candidates]
    by_paper = dict(zip((candidate.number for candidate in candidates), readings, strict=True))
    rarity = library.keywords.rarity(stems(nameless))
    kept = _SENTENCES_WEIGHED if len(candidates) == 1 else _SENTENCES_WEIGHED // 2
    pairs = [(c, quote) for c in candidates for quote in _promising(c, by_paper[c.number], rarity)[:kept]]
    texts = [quote.text for _, quote in pairs]
    found = [by_paper[c.number].get(quote.index, _UNREAD) for c, quote in pairs]
    spans = [quote.paper.abstract[r.start : r.end] for (_, quote), r in zip(pairs, found, strict=True)]
    logits = relevance(nameless, texts) if stages.reranker else [0.0] * len(texts)
    # The weights are fitted to this embedder's cosines, whichever one the library's vectors come from.
    names = [_new_names(quote, question) if wants.name else [] for _, quote in pairs]
    thing = wants.thing or nameless
    embedded = list(dict.fromkeys([nameless, thing, *texts, *spans, *chain.from_iterable(names)]))
    vectors = dict(zip(embedded, LocalEmbedder().vectors(embedded), strict=True))
    options = []
    for at, (candidate, quote) in enumerate(pairs):
        features = {
            "margin": max(found[at].margin, -20) / 5,
            "margin_behind": max(
                found[at].margin - max(r.margin for r in by_paper[candidate.number].values() or found), -10
            )
            / 5,
            "relevance": logits[at] / 5,
            "cosine": float(vectors[texts[at]] @ vectors[nameless]),
            "kinship": float(vectors[spans[at]] @ vectors[thing]),
            "name_kinship": 2 * max((float(vectors[name] @ vectors[thing]) for name in names[at]), default=0.0),
            **_name_features(library, names[at], spans[at], quote.text, wants),
            "length": math.log(quote.words + 1) - 3,
            **_paper_features(candidate, candidates[0]),
            **_overlap(quote, rarity, wants),
            **_fit(quote.text, spans[at], question, wants),
            **_role_features(roles(quote.paper)[quote.index], wants),
        }
        options.append(Option(quote, candidate, spans[at], found[at].start - quote.span[0], features))
    return options


def _promising(candidate: Candidate, readings: dict[int, Reading], rarity: dict[str, float]) -> list[Quote]:
    """A first, cheap order, so that the other two models need not see every sentence."""
    return sorted(
        quotes_of(candidate.paper),
        key=lambda quote: -readings.get(quote.index, _UNREAD).margin - 5 * coverage(rarity, quote.text),
    )


def weigh_findings(library: Library, question: str, candidate: Candidate, stages: Stages) -> list[Option]:
    """For a yes/no question. The reranker alone picks "The aim was to determine whether ...", so roles count too."""
    paper, role = candidate.paper, roles(candidate.paper)
    quotes = [quote for quote in quotes_of(paper) if not role[quote.index]["link"]] or quotes_of(paper)
    logits = relevance(question, [quote.text for quote in quotes]) if stages.reranker else [0.0] * len(quotes)
    rarity = library.keywords.rarity(stems(question))
    overlaps = [coverage(rarity, with_long_forms(quote.text, paper.abstract)) for quote in quotes]
    return [
        Option(quote, candidate, "", 0, {"relevance": logit / 5, "overlap": overlap, **role[quote.index]})
        for quote, logit, overlap in zip(quotes, logits, overlaps, strict=True)
    ]


def ranked(options: Sequence[Option], model: str) -> list[tuple[Option, float]]:
    """Best first, each with its chance of being the one."""
    scores = [score(model, option.features) for option in options]
    odds = [math.exp(value - max(scores)) for value in scores]
    return sorted(
        ((option, odd / sum(odds)) for option, odd in zip(options, odds, strict=True)), key=lambda pair: -pair[1]
    )


def coverage(rarity: dict[str, float], text: str) -> float:
    """The share of a question's words that the text has, the rare ones counting most."""
    present = set(stems(text))
    return sum(weight for stem, weight in rarity.items() if stem in present) / (sum(rarity.values()) or 1)


def _new_names(quote: Quote, question: str) -> list[str]:
    """Names in the sentence other than the paper's own and those in the question."""
    known = set(stems(f"{question} {quote.paper.title or ''} {' '.join(quote.paper.names)}"))
    sentence = re.sub(r"^[A-Z ]+: ", "", quote.text)  # a section's label
    words = re.findall(r"[^\W\d_](?:[\w-]|\.\d)*", sentence)
    names = [w for at, w in enumerate(words) if is_coined(w) or (at and w[0].isupper() and not is_everyday_word(w))]
    return [name for name in dict.fromkeys(names) if not set(stems(name)) <= known][:6]


def _name_features(library: Library, names: list[str], span: str, sentence: str, wants: Wants) -> dict[str, float]:
    """A name that every paper uses, as GPU or MRI may be, is seldom the one asked for."""
    rarity = library.keywords.rarity(stems(" ".join(names)))
    # Across a library, "H100" keeps company with "GPU", which tells what kind of thing it is.
    pairs = [
        (stem, kind) for name in names for stem in stems(name)[:1] for kind in stems(wants.thing)[-2:] if stem != kind
    ]
    rareness = {name: max((rarity[stem] for stem in stems(name)), default=0.0) for name in names}
    return {
        "name_in_sentence": min(len(names), 3) / 3,
        "rare_name": max(rareness.values(), default=0.0),
        "name_in_span": max((rareness[name] for name in names if name in span), default=0.0),
        "name_near_thing": float(any(_is_near(sentence, re.escape(name), wants.thing) for name in names)),
        "name_of_that_kind": math.sqrt(max((library.keywords.closeness(*pair) for pair in pairs), default=0.0)),
        "no_name": wants.name * float(not names),
    }


def _is_near(sentence: str, pattern: str, thing: str) -> bool:
    """As in "the MUSE benchmark" or "11 human organs"."""
    for match in re.finditer(pattern, sentence):
        around = [*sentence[: match.start()].split()[-3:], *sentence[match.end() :].split()[:3]]
        if set(stems(" ".join(around))) & set(stems(thing)):
            return True
    return False


def counts(text: str, thing: str) -> bool:
    """As "20 illicit drugs" does for "how many drugs?", and "drugs were scored out of 100 points" doesn't."""
    following = (" ".join(text[figure.end() :].split()[:4]) for figure in FIGURE.finditer(text))
    return any(set(stems(words)) & set(stems(thing)) for words in following)


def _paper_features(candidate: Candidate, best: Candidate) -> dict[str, float]:
    return {
        "paper_score": candidate.score - best.score,
        "paper_relevance": (candidate.relevance - best.relevance) / 5,
        "paper_first": float(candidate is best),
    }


def _overlap(quote: Quote, rarity: dict[str, float], wants: Wants) -> dict[str, float]:
    sentences = [set(stems(other.text)) for other in quotes_of(quote.paper)]
    spread = {stem: sum(stem in sentence for sentence in sentences) for stem in rarity}
    own = set(stems(quote.text))
    thing = set(stems(wants.thing))
    return {
        "overlap": coverage(rarity, quote.text),
        "own_words": min(sum(rarity[stem] / spread[stem] for stem in rarity if stem in own and spread[stem]), 2),
        "paper_overlap": coverage(rarity, full_text(quote.paper)),
        # The sentence that repeats a "why" question states the puzzle; the next one tends to solve it.
        "reason_follows": wants.reason
        * (coverage(rarity, Quote(quote.paper, quote.index - 1).text) if quote.index else 0),
        "reason_overlap": wants.reason * coverage(rarity, quote.text),
        "has_thing": len(thing & own) / len(thing) if thing else 0.0,
    }


def _fit(sentence: str, span: str, question: str, wants: Wants) -> dict[str, float]:
    """Does it hold the kind of thing that is asked for?"""
    asked = set(FIGURE.findall(question))
    figure, span_figure = (float(bool(set(FIGURE.findall(text)) - asked)) for text in (sentence, span))
    span_stems = stems(span)
    unit = _UNITS.get(wants.unit) or wants.unit
    return {
        "amount_in_sentence": wants.amount * (2 * figure - 1),
        "amount_in_span": wants.amount * (2 * span_figure - 1),
        "amount_with_unit": wants.amount * float(any(re.search(pattern, sentence) for pattern in _UNITS.values())),
        "unit": (1.0 if re.search(unit, sentence, re.IGNORECASE) else -1.0) if unit else 0.0,
        "amount_near_thing": wants.amount * float(_is_near(sentence, FIGURE.pattern, wants.thing)),
        "count_for_a_name": wants.name * float(bool(FIGURE.match(span))),
        "span_echoes": sum(stem in stems(question) for stem in span_stems) / len(span_stems) if span_stems else 1.0,
        "counts_the_thing": wants.count * (1.0 if counts(sentence, wants.thing) else -1.0),
        "has_asked_figure": float(bool(asked & set(FIGURE.findall(sentence)))),
    }


def _role_features(role: dict[str, float], wants: Wants) -> dict[str, float]:
    general = {name: role[name] for name in ("first", "last", "background", "opener", "link", "aim", "figures")}
    by_want = {
        "amount": (wants.amount, ("place", "finds")),
        "name": (wants.name, ("place", "setup")),
        "reason": (wants.reason, ("place", "after_opener", "opener", "means", "cause", "figures", "background")),
    }
    return general | {f"{want}_{name}": on * role[name] for want, (on, names) in by_want.items() for name in names}
