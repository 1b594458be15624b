"""The questions that people really ask, on the sample."""

import pytest

from assistant import Filter, InputError, Turn, ask
from assistant.names import paper_names
from assistant.questions.kinds import classify
from assistant.questions.spelling import spelled_as_in
from assistant.questions.wants import wants_of
from eval.grading import citations_hold
from ingest.records import Record
from tests.helpers import add


def converse(library, *questions, **options):
    history = []
    for question in questions:
        answer = ask(library, question, history=history, **options)
        assert citations_hold(answer)
        history.append(Turn.of(answer))
    return answer


def labels(answer):
    return [source.paper.label for source in answer.sources]


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("hi", "greeting"),
        ("How many papers do I have?", "count"),
        ("How many papers use a bandit?", "list"),
        ("How many studies did the review include?", "fact"),
        ("what are these papers about?", "overview"),
        ("Who wrote the moss paper?", "record"),
        ("Who won the race?", "fact"),
        ("Moss on walls: is shade the cause?", "yes_no"),
        ("Do walls which face north carry more moss?", "yes_no"),
        ("Shade explains how much of it?", "fact"),
        ("Write a related-work paragraph on moss", "review"),
        ("¿Cuál es la capital de Australia?", "foreign"),
        ("Welche Methode ist schneller?", "foreign"),
        ("Do γδ T cells kill tumours?", "yes_no"),
        ("Do statins, which lower LDL, prevent stroke?", "yes_no"),
        ("El Niño effects on rainfall", "fact"),
        ("Was ist SPEAR?", "foreign"),
        ("What works for back pain?", "fact"),
        ("Show me the latest papers on sepsis", "list"),
        ("Which studies did not find an effect?", "list"),
        ("What limitations are noted by the authors?", "fact"),
        ("When did symptoms first appear?", "fact"),
        ("Give me the sample size of the survey", "fact"),
        ("TwinQuant: speedup?", "fact"),
        ("Give me a quick summary of MossNet", "summary"),
        ("Does TNF-α bind κB sites?", "yes_no"),
    ],
)
def test_kinds(question, kind):
    assert classify(question)[0] == kind


@pytest.mark.parametrize(
    ("title", "abstract", "names"),
    [
        ("MossNet: Counting moss", "It counts.", ("MossNet",)),
        ("Breast cancer: a review", "We review breast cancer.", ()),
        (None, "We propose Wall Moss Counting (WMC), a method.", ("WMC", "Wall Moss Counting")),
        (None, "We built a counter, called Lichen, and used it.", ("Lichen",)),
        (None, "Others proposed MossNet, a counter. We test it.", ()),
    ],
)
def test_names(title, abstract, names):
    assert paper_names(title, abstract) == names


@pytest.mark.parametrize("name", ["FlashSampling", "flashsampling", "Flash Sampling", "FlashSamplign"])
def test_a_name_however_it_is_typed(sample, name):
    answer = converse(sample, f"Which GPUs was {name} tested on?")
    assert labels(answer) == ["FlashSampling"]
    assert "H100, H200, B200, B300" in answer.short_answer


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("sequnce", "sequence"),
        ("seqeunce", "sequence"),
        ("alkene", "alkene"),
        ("typical", "typical"),
        ("asymmetric",) * 2,
    ],
)
def test_a_slip_is_mended_but_no_other_word(typed, read):
    assert spelled_as_in("A symmetric sequence of atypical alkane chains.", f"Which {typed}?") == f"Which {read}?"


@pytest.mark.parametrize(
    ("question", "thing", "is_a_factor"),
    [
        ("What batch size were its speedups measured at?", "batch size", False),
        ("What's the end to end speedup?", "end-to-end speedup", True),
        ("How much faster is it?", "faster", True),
    ],
)
def test_the_amount_that_is_asked_for(question, thing, is_a_factor):
    wants = wants_of(question)
    assert (wants.amount, wants.thing, wants.unit == "factor") == (1, thing, is_a_factor)


def test_a_figure_keeps_its_bound_and_baseline(sample):
    assert (
        converse(sample, "How much faster are the fused SwiGLU kernels?").short_answer
        == "up to 2.47x faster than PyTorch"
    )


@pytest.mark.parametrize("question", ["What is muCUTLASS?", "summarise μcutlass", "Tell me about the muCUTLASS paper"])
def test_a_summary_leads_with_what_it_is(sample, question):
    assert converse(sample, question).statements[0].text.startswith("This paper presents μCUTLASS")


def test_lists_and_comparisons(sample):
    listed = converse(sample, "Which papers are about quantization?")
    assert (listed.message, listed.layout) == ("3 papers match.", "list")
    compared = converse(sample, "How do TwinQuant and SPEAR differ?")
    assert (labels(compared), compared.layout) == (["TwinQuant", "SPEAR"], "comparison")
    assert "no paper on “QuadServe”" in converse(sample, "Compare SPEAR and QuadServe").text


@pytest.mark.parametrize(
    ("questions", "words", "note"),
    [
        (["How much faster are the fused SwiGLU kernels?", "on which GPU?"], "H100", "Assuming you mean “Most large"),
        (["Compare TwinQuant and SPEAR", "the second one?"], "presents SPEAR", "Assuming you mean SPEAR"),
        (
            ["Compare TwinQuant and SPEAR", "the second one?", "and the first?"],
            "introduces TwinQuant",
            "Assuming you mean TwinQuant",
        ),
        (["What is SPEAR?", "How does it differ from TwinQuant?"], "introduces TwinQuant", ""),
        (["What is SPEAR?", "Where did the triple great conjunction take place?"], "Pisces", ""),
        (["How is DEMO trained?", "and StitchCUDA?"], "reinforcement learning", ""),
        (["What is SPEAR?", "What is the capital of Australia?"], "No abstract in your library", ""),
    ],
)
def test_follow_ups(sample, questions, words, note):
    answer = converse(sample, *questions)
    assert words in answer.text
    assert [n[: len(note)] for n in answer.notes if n.startswith("Assuming")] == ([note] if note else [])


def test_a_word_with_two_senses(epilogue):
    quotes = [statement.text.lower() for statement in converse(epilogue, "What does epilogue mean here?").statements]
    assert any("kernel" in quote or "gemm" in quote for quote in quotes)
    assert any("theology" in quote or "proof" in quote for quote in quotes)


def test_two_different_refusals(epilogue):
    unknown = converse(epilogue, "How does TripleQuant handle outliers?")
    assert (unknown.status, labels(unknown)[0]) == ("not_found", "TwinQuant")
    silent = converse(epilogue, "What speedup does TwinQuant reach on an A100?")
    assert (silent.status, labels(silent)) == ("not_stated", ["TwinQuant"])
    assert "cut off" in silent.text
    assert converse(epilogue, "What is the capital of Australia?").status == "not_found"


def test_a_broken_sentence_is_never_passed_off_as_whole(epilogue):
    answer = converse(epilogue, "How does TwinQuant's fused kernel merge both components?")
    assert answer.statements[0].cut_off
    assert "… (cut off) [1]" in answer.text


def test_another_language(sample):
    named = converse(sample, "FlashSampling是什么？")
    assert labels(named) == ["FlashSampling"]
    unnamed = converse(sample, "哪些论文讨论量化？")
    assert unnamed.status == "not_found"
    assert all("only English" in answer.text and "LLM" in answer.text for answer in (named, unnamed))


@pytest.fixture
def namesakes(library):
    add(
        library,
        Record(
            "a",
            "MOSS: counting plants on walls",
            "We present MOSS, which counts plants. It reaches 91% accuracy on wall photos.",
            ("Author, A.",),
            2021,
        ),
        Record(
            "b",
            "MOSS: a scheduler for trains",
            "We present MOSS, a train scheduler. Its forecasts reach 78% accuracy on delays.",
            ("Writer, B.",),
            2025,
        ),
    )
    return library


def test_papers_that_share_a_name_are_both_shown(namesakes):
    answer = converse(namesakes, "What accuracy does MOSS reach?")
    assert all(words in answer.text for words in ("2 papers use the name MOSS", "91%", "78%"))
    assert "91%" not in converse(namesakes, "What accuracy does MOSS reach?", filter=Filter(year_from=2024)).text
    assert "Clear the filter" in converse(namesakes, "What is MOSS?", filter=Filter(year_to=2000)).text


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("how many papers?", "2 papers, from 2021 to 2025"),
        ("Hello", "Hello! Your library has 2 papers"),
        ("Who wrote the train scheduler paper?", "is by Writer, B."),
        ("papers since 2024", "1 paper from 2024 on"),
        ("Which papers were published after 2020 and before 2023?", "1 paper from 2021 to 2022"),
        ("papers on train delays in 2008", "scheduler for trains"),
        ("papers by Author", "counting plants"),
        ("papers since 2024 on trains", "1 paper from 2024 on matches"),
    ],
)
def test_about_the_library(namesakes, question, words):
    assert words in converse(namesakes, question).text


def test_an_empty_library_and_bad_questions(library, sample):
    assert "abstracts add" in ask(library, "What is SPEAR?").text
    for question in ("", "x" * 2001):
        with pytest.raises(InputError):
            ask(sample, question)
    for question in (
        "???",
        "p<0.05 (trial",
        "{x} \\frac{a}{b}",
        "the",
        "🙂",
        "\ud800 a",
        "word " * 399,
        "[9]",
        "Summarise",
    ):
        assert citations_hold(converse(sample, "What is SPEAR?", question))
        assert citations_hold(converse(sample, question))
