"""An LLM writes; code decides what the user sees. Each sentence is checked before it is shown."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

from assistant.answers import Answer, Citation, Layout, Source, Statement, Support, Withheld, Writer
from assistant.errors import ModelError
from assistant.evidence.quotes import MAX_WORDS, Evidence
from assistant.library import Library
from assistant.models.llm import is_overlong, reply_to, stream_reply
from assistant.names import is_coined
from assistant.papers import Paper
from assistant.questions.kinds import Kind
from assistant.settings import Settings
from assistant.verification.attribution import attribute, in_context
from assistant.verification.checking import Check, word_overlap
from assistant.verification.figures import figures
from assistant.words import stems
from assistant.writers.drafts import LINK, Draft, drafts
from assistant.writers.prompts import BUDGETS, answer_prompt, translation_prompt
from assistant.writers.quotes import source_notes, write_quotes
from assistant.writers.text import with_text

_MAX_SENTENCES = 24
_MIN_WORDS = 3
_OFF_THE_SUBJECT = 0.4  # the share of an unconfirmed sentence's words that its paper must at least have
_MANY_PAPERS = (Kind.COMPARE, Kind.REVIEW)


def write_with_llm(library: Library, evidence: Evidence) -> Iterator[Answer]:
    """Lists stay quotes, as each item must be there with its evidence. Ends in quotes if nothing is confirmed."""
    quoted, request = write_quotes(evidence), evidence.inquiry.request
    if evidence.inquiry.kind in (Kind.LIST, Kind.MEANING) and not request.english:
        yield quoted
        return
    papers = [source.paper for source in quoted.sources]
    answer = replace(quoted, writer=Writer.LLM, layout=Layout.PROSE, statements=(), sources=(), notes=())
    trouble = None
    try:
        with closing(_sentences(library.settings, evidence, papers)) as written:
            for draft in written:
                if _repeats(draft, answer):
                    continue
                if _is_full(answer, draft, evidence.inquiry.kind):
                    break
                answer = _with_sentence(library.settings, evidence, answer, draft, papers)
                if _has_confirmed(answer):
                    yield _presented(answer, evidence)
    except ModelError as error:
        trouble = f"The LLM failed, so this answer is in quotes. {error}"
    if request.cancel.is_set() and _has_confirmed(answer):
        return
    if trouble or not _has_confirmed(answer):
        unconfirmed = tuple(
            Withheld(s.text, "It could not be confirmed.") for s in answer.statements if s.support is Support.UNVERIFIED
        )
        cause = (
            "Nothing that the LLM wrote passed the check"
            if answer.withheld or unconfirmed
            else "The LLM's reply was empty"
        )
        cause = "Stopped" if request.cancel.is_set() else cause
        yield _as_quotes(evidence, answer, unconfirmed, trouble or f"{cause}, so this answer is in quotes.")
    elif left_out := [
        q
        for q in evidence.quotes
        if evidence.inquiry.kind in _MANY_PAPERS and q.paper not in [s.paper for s in answer.sources]
    ]:
        rest = _as_quotes(replace(evidence, quotes=tuple(left_out)), answer, (), "")
        whole = replace(answer, statements=answer.statements + rest.statements, sources=rest.sources)
        yield _presented(whole, replace(evidence, notes=(*evidence.notes, "Papers that the LLM left out are quoted.")))


def _sentences(settings: Settings, evidence: Evidence, papers: list[Paper]) -> Generator[Draft]:
    cancel = evidence.inquiry.request.cancel
    for budget in BUDGETS:
        reply, given = "", 0
        try:
            with closing(stream_reply(settings, answer_prompt(evidence, papers, budget), cancel)) as replies:
                for longer in replies:
                    # Some servers send only the closing </think>, and the answer then starts afresh.
                    reply, given = longer, given if longer[:20].startswith(reply[:20]) else 0
                    ready = drafts(reply, finished=False, papers=papers)
                    yield from ready[given:_MAX_SENTENCES]
                    given = max(given, len(ready))
                    if given >= _MAX_SENTENCES or cancel.is_set():
                        return
        except ModelError as error:
            if given or budget == BUDGETS[-1] or not is_overlong(error):
                raise
        else:
            rest = [] if cancel.is_set() else drafts(reply, finished=True, papers=papers)[given:]
            # A reply that ran into the token limit ends in half a sentence.
            yield from (draft for draft in rest if not given or re.search(r"[.!?][\"”')]?$", draft.text) or draft.cited)
            return


def _repeats(draft: Draft, answer: Answer) -> bool:
    words = set(stems(draft.text))
    return any(words <= set(stems(earlier.text)) for earlier in answer.statements) or any(
        draft.text == w.text for w in answer.withheld
    )


def _is_full(answer: Answer, draft: Draft, kind: Kind) -> bool:
    words = sum(len(statement.text.split()) for statement in answer.statements)
    return kind not in (*_MANY_PAPERS, Kind.LIST) and bool(words) and words + len(draft.text.split()) > MAX_WORDS


def _has_confirmed(answer: Answer) -> bool:
    return any(statement.support is not Support.UNVERIFIED for statement in answer.statements)


def _with_sentence(settings: Settings, evidence: Evidence, answer: Answer, draft: Draft, papers: list[Paper]) -> Answer:
    found = _checked(draft, papers, answer)
    if found.support is Support.REJECTED:
        return replace(answer, withheld=(*answer.withheld, Withheld(_without_links(draft.text), found.reason)))
    cited = list(
        dict.fromkeys([*(source.paper for source in answer.sources), *(quote.paper for quote in found.quotes)])
    )
    citations = tuple(Citation(cited.index(quote.paper) + 1, *quote.span, quote.text) for quote in found.quotes)
    is_copied = [draft.text] == [quote.text for quote in found.quotes]  # shown as a quote, so that its "we" makes sense
    statement = Statement(
        draft.text,
        citations,
        Support.QUOTED if is_copied else found.support,
        translation=_translated(settings, evidence, draft.text),
    )
    sources = tuple(Source(number, paper) for number, paper in enumerate(cited, 1))
    return replace(answer, statements=(*answer.statements, statement), sources=sources)


def _without_links(text: str) -> str:
    return " ".join("(link)" if LINK.search(word) else word for word in text.split())


def _checked(draft: Draft, papers: list[Paper], answer: Answer) -> Check:
    if LINK.search(draft.text):
        return Check(Support.REJECTED, "It holds a link or markup.", ())
    if len(draft.text.split()) < _MIN_WORDS:
        return Check(Support.REJECTED, "It is too short to be checked.", ())
    previous = [answer.sources[s.citations[-1].source - 1].paper for s in answer.statements[-1:]]
    hinted = [paper for number, paper in enumerate(papers, 1) if number in draft.cited]
    found = attribute(draft.text, in_context(draft.text, papers, previous), hinted)
    if found.support is Support.UNVERIFIED and all(
        word_overlap(draft.text, q.paper) < _OFF_THE_SUBJECT for q in found.quotes
    ):
        return Check(Support.REJECTED, "Nothing in the abstracts comes near it.", ())
    return found


def _translated(settings: Settings, evidence: Evidence, sentence: str) -> str | None:
    """None, so that the English is shown, unless the translation has just the same figures."""
    request = evidence.inquiry.request
    if not request.english:
        return None
    translation = " ".join(reply_to(settings, translation_prompt(sentence, request.question), request.cancel).split())
    spaced = re.sub(r"(?<=\d),(?=\d{1,2}\b)", ".", re.sub(r"[^\0-\u024f]", " ", translation))
    before, after = figures(sentence), {figure.written for figure in figures(spaced)}
    needed = {figure.written for figure in before if sentence[figure.start].isdigit()}
    faithful = needed <= after <= {figure.written for figure in before}
    names = [
        word for word in re.findall(r"\w[\w-]*", sentence) if is_coined(word) and not word.removesuffix("s").isupper()
    ]
    faithful &= all(name in translation for name in names) and sentence.count("%") <= translation.count("%")
    plausible = translation != sentence and len(sentence) / 8 < len(translation) < 2.5 * len(sentence)
    return translation if faithful and plausible and not LINK.search(translation) else None


def _presented(answer: Answer, evidence: Evidence) -> Answer:
    notes = [*evidence.inquiry.notes, *evidence.notes, *source_notes(answer.sources)]
    if any(statement.translation for statement in answer.statements):
        notes.append(
            "This is a translation. The answer was written and checked in English, and its figures checked again."
        )
    if evidence.inquiry.request.english and not all(statement.translation for statement in answer.statements):
        notes.append("Sentences whose translation failed its check are shown in English.")
    if answer.withheld:
        notes.append(
            f"{len(answer.withheld)} sentence{'s' * (len(answer.withheld) > 1)} that failed the check withheld."
        )
    backed = answer.short_answer and any(answer.short_answer in c.quote for s in answer.statements for c in s.citations)
    return with_text(replace(answer, notes=tuple(notes), short_answer=answer.short_answer if backed else None))


def _as_quotes(evidence: Evidence, answer: Answer, unconfirmed: tuple[Withheld, ...], note: str) -> Answer:
    """Sources that have been streamed keep their numbers."""
    shown = [source.paper for source in answer.sources] if _has_confirmed(answer) else []
    quoted = write_quotes(replace(evidence, notes=(*evidence.notes, note)), shown)
    return replace(quoted, withheld=answer.withheld + unconfirmed)
