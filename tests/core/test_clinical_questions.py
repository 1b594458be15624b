"""Structured abstracts, whose papers have no method's name and are known by their authors. The studies are invented."""

import pytest

from assistant import Filter, Library, Paper, Settings, Turn, ask, verify
from assistant.abbreviations import abbreviations
from assistant.evidence.parts import part_of
from assistant.surveys.table import table_rows
from ingest.records import Record
from tests.helpers import add

WALKING = (
    "BACKGROUND: Back pain is common, and earlier studies of it found mixed results. We aimed to test whether daily "
    "walking eases it. METHODS: In a randomised controlled trial, 312 adults walked or rested for 12 weeks. Pain and "
    "quality of life (QoL) were scored out of 100 points. RESULTS: Pain fell by 14 points with walking. Walking "
    "improved mood in men and women. Walking improved QoL in women; however, it did not improve it in men. "
    "Headaches were rarer among walkers than among those who rested. CONCLUSIONS: Daily walking eases back pain. "
    "FUNDING: A charity."
)
SLEEP = (
    "Sleep restriction therapy (SRT) is a treatment that limits the time spent in bed. We surveyed 48 patients who had "
    "used it. Most found that it shortened the time to fall asleep."
)


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    with Library(settings=Settings(library=tmp_path_factory.mktemp("clinic"))) as library:
        add(
            library,
            Record("a", "Walking for back pain", WALKING, ("Firstauthor, A.", "Writer, B."), 2019, doi="10.5555/a"),
            Record("b", "How patients fare on less sleep", SLEEP, ("B. Writer",), 2022),
            Record("c", "Moss on walls", "Moss grew on 240 shaded walls.", ("Writer, B.",), 2015),
        )
        yield library


def follow_up(library, question):
    return ask(library, question, history=[Turn.of(ask(library, "Summarise Firstauthor 2019"))])


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("What did Firstauthor 2019 find?", "a"),
        ("summarise firstauthor et al.", "a"),
        ("What did Firstauthor find?", "a"),
        ("Summarise the paper by Firstauthor", "a"),
        ("How many patients did Writer (2022) survey?", "b"),
        ("Summarise the Writer paper on moss", "c"),
    ],
)
def test_a_paper_is_found_by_its_author(clinic, question, key):
    answer = ask(clinic, question)
    assert (answer.status, [source.paper.source_ids for source in answer.sources]) == ("answered", [(key,)])


@pytest.mark.parametrize(
    ("only", "keys"),
    [
        (Filter(author="writer"), "abc"),
        (Filter(author="Writer", year_from=2019), "ab"),
        (Filter(author="A. Firstauthor"), "a"),
        (Filter(author="Firstauthor", year_to=2018), ""),
    ],
)
def test_keywords_keep_to_an_author_and_years(clinic, only, keys):
    found = clinic.keywords.search("pain sleep moss", 10, only, clinic.allowed(only))
    assert "".join(sorted(paper.source_ids[0] for paper in clinic.catalog.papers(found).values())) == keys


def test_a_summary_opens_with_the_aim_not_the_background(clinic):
    texts = [statement.text for statement in ask(clinic, "Summarise Firstauthor 2019").statements]
    assert (texts[0][:8], texts[-1][:11]) == ("We aimed", "CONCLUSIONS")


def test_yes_or_no_gets_the_conclusion_or_the_detail_and_never_the_funding(clinic):
    general = ask(clinic, "Does walking ease back pain?")
    detail = ask(clinic, "Are headaches rarer among walkers?")
    assert general.statements[0].text.startswith("CONCLUSIONS")
    assert detail.statements[0].text.startswith("Headaches")
    assert "FUNDING" not in general.text + detail.text


def test_the_usual_columns_of_a_review(clinic):
    questions = ["sample size?", "study design?", "main finding?", "What was the aim?"]
    (row,) = table_rows(clinic, [next(clinic.papers()).id], questions)
    assert [cell.short_answer or cell.citation.quote[:11] for cell in row.cells] == [
        "312 adults",
        "randomised controlled trial",
        "CONCLUSIONS",
        "We aimed to",
    ]


@pytest.mark.parametrize(
    "question", ["what was the mean age?", "how many hospitals?", "what was the score for nausea?"]
)
def test_no_other_figure_stands_in_as_the_short_answer(clinic, question):
    assert follow_up(clinic, question).short_answer is None


@pytest.mark.parametrize(
    ("question", "sentence", "short"),
    [
        ("sample size?", "In 2019, 312 adults took part.", "312 adults"),
        ("sample size?", "One hundred and twenty patients took part.", "One hundred and twenty patients"),
        ("sample size?", "Of 1,200 patients screened, 80 were randomised.", None),
        ("sample size?", "We enrolled type 2 diabetes patients.", None),
        ("How many women took part?", "We enrolled 312 adults.", None),
        ("study design?", "We ran a non-randomised controlled trial.", "non-randomised controlled trial"),
        ("study design?", "A larger randomised controlled trial is needed.", None),
    ],
)
def test_a_part_is_summed_up_only_where_a_few_words_are_true(question, sentence, short):
    found = part_of(Paper("", "", sentence), question)
    assert (found and found[1]) == short


def test_long_forms():
    text = "In multiple myeloma (MM), quality of life (QoL) and glucocorticoid [GC] use vary (CI)."
    assert abbreviations(text) == {"MM": "multiple myeloma", "QoL": "quality of life", "GC": "glucocorticoid"}


def test_an_abbreviation_is_defined_and_seen_through(clinic):
    assert "is a treatment that limits" in ask(clinic, "What is sleep restriction therapy?").statements[0].text
    denied = verify(clinic, "Walking improved quality of life in men.")
    assert denied.support != "verified"
    assert "did not improve" in denied.citations[0].quote


def test_a_statement_may_cite_its_paper(clinic):
    for right in ("Writer et al. (2022) surveyed 48 patients.", "Moss grew on 240 shaded walls (Writer, 2015)."):
        assert verify(clinic, right).support == "verified"
    for wrong in ("Firstauthor et al. (2019)", "Writer and Nobody (2022)", "Smith et al.", "Writer (2015)"):
        assert verify(clinic, f"{wrong} surveyed 48 patients.").support != "verified"


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("what's the oldest paper?", "is 2015, with 1 paper:\n• Moss on walls"),
        ("Who is the most frequent author?", "• Writer, B.: 2"),
        ("Give me the DOI of the walking paper", "has the DOI 10.5555/a."),
        ("Which papers do not mention sleep?", "“sleep”: 2."),
        ("Which papers don't mention sleep or pain?", "“sleep or pain”: 1."),
        ("What did Firstauthor 2019 find about cancer?", "doesn't seem to say"),
        ("what is " + "acgt" * 400 + " used for in pcr?", "your library"),
        ("Which papers are about Japan?", "No abstract in your library"),
        ("thanks!", "Glad to help"),
    ],
)
def test_what_no_sentence_answers(clinic, question, words):
    assert words in ask(clinic, question).text


def test_a_field_is_not_taken_for_a_name(clinic):
    assert "10.5555/a" in follow_up(clinic, "what is the DOI?").text
