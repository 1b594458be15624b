from assistant import ask
from assistant.browsing import browse
from assistant.surveys.examples import example_questions
from assistant.surveys.table import table_rows
from assistant.surveys.topics import topics
from ingest.records import Record
from ingest.sample import SAMPLE_QUESTIONS
from tests.helpers import add


def test_computing_comes_apart_from_physics_and_mathematics(epilogue):
    computing = {
        paper.id for paper in epilogue.papers() if "GPU" in paper.abstract or "language model" in paper.abstract
    }
    found = topics(epilogue).topics
    assert len(computing) == 8
    assert sum(len(topic.papers) for topic in found) == 13
    assert all(len({id_ in computing for id_ in topic.papers}) == 1 for topic in found)


def test_a_cell_has_its_sentence_or_is_not_stated(sample):
    papers = list(sample.papers())
    kernels, star = table_rows(sample, [papers[4].id, papers[7].id], ["speedup?", "which hardware?"])
    assert "up to 2.47x" in kernels.cells[0].citation.quote
    assert "H100" in kernels.cells[1].citation.quote
    assert [cell.citation for cell in star.cells] == [None, None]


def test_browsing(sample):
    assert browse(sample, offset=10).total == 13
    assert len(browse(sample, offset=10).papers) == 3
    assert [paper.label for paper in browse(sample, "gumbel Noise").papers] == ["FlashSampling"]


def test_the_example_questions_get_answers(sample):
    for question in (*SAMPLE_QUESTIONS, *example_questions(sample)):
        assert ask(sample, question).status in ("answered", "about_library"), question


def test_a_cell_is_neither_an_echo_nor_another_measure(library):
    text = (
        "Large language models need huge caches. We present Squash, a cache coder. "
        "Squash achieves up to 20× compression of the cache."
    )
    add(library, Record("a", "Squash: a cache coder", text))
    (row,) = table_rows(library, [next(library.papers()).id], ["which models?", "speedup?"])
    assert (row.cells[0].citation, row.cells[1].short_answer) == (None, None)
