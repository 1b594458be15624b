from dataclasses import replace

import pytest

from assistant import Filter, InputError, ask, search
from assistant.models.embedder import LocalEmbedder
from ingest import add_files
from ingest.job import add_feeds
from ingest.records import Failure, Record
from ingest.sample import sample_feed
from ingest.upkeep import rebuild, remove_import, remove_papers
from tests.helpers import add

TEXT = (
    "Moss grows on the north side of old walls more often than on the south. We surveyed 240 walls in three towns "
    "over two winters. Shade explained most of the difference, and the kind of mortar explained the rest."
)
OTHER = (
    "Bees visit blue flowers first. In a field trial with 30 hives, colour mattered more than scent or "
    "the time of day did."
)
MOSS = Record("a", "Where moss grows on walls", TEXT, ("Author, A.",), 2020, doi="10.1000/moss")


@pytest.fixture
def embedded(monkeypatch):
    """The passages that the real embedder is given."""
    texts, real = [], LocalEmbedder.vectors
    monkeypatch.setattr(LocalEmbedder, "vectors", lambda self, batch, *a: texts.extend(batch) or real(self, batch, *a))
    return texts


def test_the_file_that_the_product_was_asked_for(epilogue):
    papers = list(epilogue.papers())
    assert len(papers) == 13
    assert sum(paper.truncated for paper in papers) == 10
    assert not any(paper.title or paper.arxiv_id or "$" in paper.abstract or "\\" in paper.abstract for paper in papers)
    named = ["TwinQuant", "μCUTLASS", "StitchCUDA", "FlashSampling", "SPEAR", "Brownian Boost", "DEMO"]
    assert [paper.label for paper in papers if paper.names] == named
    assert all(paper.abstract.startswith(paper.label[:-1]) for paper in papers if not paper.names)


def test_whole_records_complete_the_cut_off_ones_and_can_be_taken_back(library, shared_data):
    add_files(library, [shared_data / "epilogue/papers.txt"])
    before = list(library.papers())
    report = add_files(library, [shared_data / "epilogue/full-records.jsonl"]).files[0]
    assert (report.added, report.updated) == (0, 7)
    assert [paper.id for paper in library.papers()] == [paper.id for paper in before]
    assert sum(paper.truncated for paper in library.papers()) == 4
    assert remove_import(library, report.import_id) == 0
    assert list(library.papers()) == before


def test_two_exports_of_the_same_search_merge(library, shared_data):
    first, second = add_files(library, [shared_data / "exports/wos-2.txt", shared_data / "exports/wos-3.txt"]).files
    assert (first.added, second.added, len(library)) == (24, 0, 24)


def test_every_record_is_accounted_for(library):
    report = add(
        library, MOSS, MOSS, Failure("line 3", "broken"), Record("b", "No text yet"), replace(MOSS, venue="Walls")
    )
    outcomes = (report.added, report.duplicates, len(report.failed), report.no_abstract, report.updated)
    assert (report.records, outcomes) == (5, (1, 1, 1, 1, 1))


@pytest.mark.parametrize(
    ("second", "papers"),
    [
        (Record("b", "Moss on walls", TEXT[:120], doi="https://doi.org/10.1000/MOSS"), 1),
        (Record("b", "WHERE MOSS GROWS ON WALLS.", OTHER, ("A. Author",), 2020), 1),
        (Record("b", None, TEXT.replace("old", "older")), 1),
        (Record("a", "Which flowers bees prefer", OTHER), 2),  # a citation key is no identity
        (Record("b", "Which flowers bees prefer", OTHER, doi="10.1000/moss"), 2),  # a supplement's DOI
        (replace(MOSS, doi="10.1000/other"), 2),
        (replace(MOSS, doi="10.48550/arXiv.2001.00001"), 1),  # its preprint
        (Record("b", MOSS.title, OTHER, year=2020), 2),
        (Record("b", None, TEXT.replace("240", "950")), 2),  # a sister study
    ],
)
def test_what_is_the_same_paper(library, second, papers):
    add(library, MOSS, second)
    assert len(library) == papers


def test_a_bare_record_does_not_join_the_abstracts_of_a_supplement(library):
    supplement = [MOSS, Record("b", "Which flowers bees prefer", OTHER, doi=MOSS.doi)]
    add(library, *supplement, Record("c", "Welcome address", doi=MOSS.doi), Record("d", doi=MOSS.doi))
    assert [paper.abstract for paper in library.papers()] == [TEXT, OTHER]


def test_two_editorials_stay_two(library):
    add(library, Record("a", "Editorial", TEXT, year=2020), Record("b", "Editorial", OTHER, year=2020))
    assert len(library) == 2


def test_a_record_becomes_a_paper_when_its_abstract_arrives(library):
    add(library, replace(MOSS, abstract="[No abstract available]", venue="Walls"))
    assert (len(library), library.catalog.count(has_abstract=False)) == (0, 1)
    assert add(library, Record("b", None, TEXT, doi="10.1000/moss"), name="later").added == 1
    (paper,) = library.papers()
    assert (paper.title, paper.venue, paper.source_ids) == (MOSS.title, "Walls", ("a", "b"))


def test_a_merge_keeps_the_old_id_and_is_undone_with_its_import(library):
    add(library, MOSS, Record("b", "Bryophytes of masonry", OTHER, arxiv_id="2001.00001"))
    ids = [paper.id for paper in library.papers()]
    bridge = add(library, Record("c", doi="10.1000/moss", arxiv_id="2001.00001v2"), name="bridge")
    assert len(library) == 1
    assert library.paper(ids[1]).id == ids[0]
    remove_import(library, bridge.import_id)
    assert [paper.id for paper in library.papers()] == ids


def test_next_weeks_export_embeds_only_what_is_new(library, embedded):
    add(library, MOSS)
    embedded.clear()
    report = add(library, replace(MOSS, venue="Walls"), Record("b", "Bees", OTHER))
    assert embedded == [f"Bees\n{OTHER}"]
    assert len(library.catalog.brought_by(report.import_id)) == 2
    assert add(library, Record("b", "Bees", OTHER)).import_id == report.import_id
    assert len(library.catalog.imports()) == 2


def test_the_first_own_import_removes_the_sample_and_says_so(library):
    add_feeds(library, [sample_feed()])
    add(library, Failure("line 1", "broken"))
    assert len(library) == 13
    assert "sample was removed" in add(library, MOSS).notes[0]
    assert [paper.title for paper in library.papers()] == [MOSS.title]


def test_a_removed_paper_is_gone_from_every_index(library):
    add(library, MOSS, Record("b", "Bees", OTHER))
    moss = search(library, "moss")[0].paper
    with pytest.raises(InputError, match="abstracts list"):
        remove_papers(library, [moss.id, "unknown"])
    assert remove_papers(library, [moss.id]) == 1
    query = library.embedder().vectors(["moss"])[0]
    assert len(library.vectors.search(query, 10)) == len(library.scan.search(query, 10, None)) == 1
    assert [hit.paper.title for hit in search(library, "moss")] == ["Bees"]


def test_a_rebuild_runs_no_model_unless_the_embedder_changes(library, embedded):
    add(library, MOSS, Record("b", "Bees", OTHER))
    before = list(library.papers())
    embedded.clear()
    assert rebuild(library) == 2
    assert embedded == []
    rebuild(library, "Xenova/all-MiniLM-L6-v2")
    assert library.embedder().name == "Xenova/all-MiniLM-L6-v2"
    assert list(library.papers()) == before
    assert search(library, "pollinators and petals")[0].paper.title == "Bees"


def test_filters_and_flags(library):
    add(library, MOSS, Record("b", "RETRACTED: Bees and blue", OTHER, ("Writer, Bé", "Other, C."), 2024))

    def years(**only):
        return [hit.paper.year for hit in search(library, "moss on walls", filter=Filter(**only))]

    assert years(year_from=2021) == years(author="be writer") == years(author="Writer, B") == [2024]
    assert years(year_to=2020) == [2020]
    assert years(author="Writer Other") == years(papers=()) == []
    assert "retracted" in ask(library, "How many hives were in the field trial?").text
