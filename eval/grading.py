"""What counts as right, for each kind of question."""

import re
import unicodedata
from collections.abc import Sequence

from assistant.answers import Answer, Statement, Status, Support
from assistant.papers import Paper
from eval.cases import Question, is_paper

Marks = dict[str, float]
_MAX_WORDS = 100
_MAX_SHORT_WORDS = 12


def normal(text: str) -> str:
    """Notation doesn't matter: 2.5x, 2.5 × and 2.5× are the same."""
    decomposed = unicodedata.normalize("NFKD", text).casefold().replace("×", "x")
    bare = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(match[0] for match in re.finditer(r"[^\W\d_]+|\d+(\.\d+)?|%", bare))


def contains(text: str, answers: Sequence[str]) -> bool:
    """A word may go on ("quantize" in "quantized"); a number or an abbreviation may not."""
    for answer in map(normal, answers):
        ending = r"(?!\S)" if len(answer) <= 4 or answer[-1].isdigit() else ""
        if re.search(rf"(?<!\S){re.escape(answer)}{ending}", normal(text)):
            return True
    return False


def is_right_paper(paper: Paper, question: Question) -> bool:
    return not question.papers or any(is_paper(paper, name) for name in question.papers)


def is_conclusion(text: str, question: Question) -> bool:
    said, wanted = normal(text), normal(question.conclusion)
    return 3 <= len(text.split()) <= _MAX_WORDS and (said in wanted or wanted in said)


def cited(answer: Answer, statements: Sequence[Statement]) -> list[Paper]:
    numbers = {citation.source for statement in statements for citation in statement.citations}
    return [source.paper for source in answer.sources if source.number in numbers]


def citations_hold(answer: Answer) -> bool:
    """Every statement cites exact offsets, and a quoted one is nothing but its quotes."""
    papers = {source.number: source.paper for source in answer.sources}

    def holds(statement: Statement) -> bool:
        exact = all(
            c.source in papers and papers[c.source].abstract[c.start : c.end] == c.quote for c in statement.citations
        )
        verbatim = normal(statement.text) == normal(" ".join(citation.quote for citation in statement.citations))
        return bool(statement.citations) and exact and (verbatim or statement.support is not Support.QUOTED)

    return all(map(holds, answer.statements)) and bool(answer.statements) == (answer.status is Status.ANSWERED)


def grade(question: Question, answer: Answer) -> Marks:
    """The marks that an answer earns, by the figure that each counts toward."""
    marks: Marks = {"citations hold": citations_hold(answer)}
    if question.kind == "unanswerable":
        marks[f"refuses {question.why}"] = refused = answer.status in (Status.NOT_STATED, Status.NOT_FOUND)
        if refused and question.why in ("not_stated", "no_such_method", "off_topic"):
            marks["gives the fitting refusal"] = (answer.status is Status.NOT_STATED) == (question.why == "not_stated")
        return marks
    papers = cited(answer, answer.statements)
    hits = sum(any(is_paper(paper, name) for paper in papers) for name in question.papers)
    sound = [s for s in answer.statements if any(is_right_paper(paper, question) for paper in cited(answer, [s]))]
    leading = sound[:1] if sound and sound[0] is answer.statements[0] else []
    is_brief = sum(len(statement.text.split()) for statement in answer.statements) <= _MAX_WORDS

    def answers(statements: list[Statement]) -> bool:
        return is_brief and any(not question.answers or contains(s.text, question.answers) for s in statements)

    match question.kind:
        case "list":
            marks["list F1"] = 2 * hits / (len(papers) + len(question.papers))
        case "compare":
            marks["compare"] = hits == len(question.papers) == len(papers)
        case "yes_no":
            marks["leads with the conclusion"] = any(
                is_conclusion(c.quote, question) for s in leading for c in s.citations
            )
        case "follow_up":
            marks["follow-up"] = answers(sound)
        case _:
            marks |= {"right": answers(sound), "right in the first sentence": answers(leading)}
    if question.kind == "fact" and question.answers:
        marks["short answer given"] = bool(short := answer.short_answer)
        if short:
            marks["short answer precision"] = (
                contains(short, question.answers) and len(short.split()) <= _MAX_SHORT_WORDS
            )
    return marks
