import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.formats import read_paths, read_text
from ingest.records import Failure, Record
from tests.formats.reading import feed_from_bytes, from_text, items_of, only_failure, texts
from tests.formats.samples import ABSTRACT, DOI, SAMPLES, TITLE

each_sample = pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)


@each_sample
def test_reads_every_field(text: str) -> None:
    (record,) = from_text(text)
    assert isinstance(record, Record)
    assert (record.title, record.abstract, record.year, record.doi) == (TITLE, ABSTRACT, 2020, DOI)
    assert [re.search("Author|Writer", name)[0] for name in record.authors] == ["Author", "Writer"]


@each_sample
def test_encodings_and_line_ends_change_nothing(text: str, tmp_path: Path) -> None:
    expected = from_text(text)
    for encoding, line_end in [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")]:
        assert items_of(feed_from_bytes(tmp_path, text.replace("\n", line_end).encode(encoding))) == expected


@each_sample
def test_files_joined_end_to_end_give_both_records(text: str) -> None:
    assert texts(from_text(f"{text}\n\ufeff{text}")).count((TITLE, ABSTRACT)) == 2


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(list(SAMPLES.values())), st.data())
def test_damage_never_raises_or_passes_in_silence(text: str, data: st.DataObject) -> None:
    start = data.draw(st.integers(1, len(text)))
    end = data.draw(st.integers(start, min(len(text), start + 40)) | st.just(len(text)))
    inserted = data.draw(st.text('{}[]<>"\\,;:@%&\n\t a0', max_size=4))
    assert from_text(text[:start] + inserted + text[end:])


def test_real_exports(shared_data: Path) -> None:
    def words(text: str | None) -> str:
        return " ".join(re.findall(r"\w+", (text or "").casefold()))

    for name, expected in json.loads((shared_data / "exports/expected.json").read_text(encoding="utf-8")).items():
        (feed,) = read_paths([shared_data / "exports" / name])
        records, probe = items_of(feed), expected["probe"]
        assert [type(record) for record in records] == [Record] * expected["records"], name
        assert sum(bool(record.abstract) for record in records) == expected["with_abstract"], name
        found = next(record for record in records if words(record.title) == words(probe["title"]))
        assert words(probe["abstract_has"]) in words(found.abstract), name
        assert (found.year, found.doi) == (probe["year"] or found.year, probe["doi"]), name


def test_ris_without_er_and_with_two_abstract_fields() -> None:
    text = "TY  - JOUR\nTI  - One\nAB  - First part\ngoes on.\nAB  - Second part.\n\n2.\nTY  - JOUR\nTI  - Two\n"
    assert texts(from_text(text)) == [("One", "First part goes on. Second part."), ("Two", None)]


def test_accession_number_is_a_pmid_only_from_pubmed() -> None:
    records = from_text("TY  - JOUR\nTI  - A\nAN  - 77\nDB  - PubMed\nER  -\nTY  - JOUR\nTI  - B\nAN  - 77\nER  -\n")
    assert [record.pmid for record in records] == ["77", None]


def test_bibtex_escaped_by_a_reference_manager() -> None:
    abstract = (
        r"{\textless}i{\textgreater}E. coli{\textless}/i{\textgreater} has \${\textbackslash}alpha\$ at 5\% for \$5"
    )
    entry = f"@misc{{k, title = {{{{DNA}} of \\emph{{{{E}}. coli}}, 10--20}}, abstract = {{{abstract}}}}}"
    assert texts(from_text(entry)) == [("DNA of E. coli, 10–20", "E. coli has α at 5% for $5")]


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ('{"title": "A"}\n{"title": "B\n{"title": "C"}\n', "line 2"),
        ('[{"title": "A"}, 7, {"title": "C"}]', "record 2"),
        ("@misc{k, title={A}}\n@misc{k, title={B,\n@misc{k, title={C}}\n", "line 2"),
        ('title,abstract\nA,"x, y"\nB,"never closed\nC,"z, w"\n', "line 3"),
        ("title,abstract\nA,x\nB,has a comma, but no quotes\nC,z\n", "line 3"),
        ("TY  - JOUR\nTI  - A\nER  -\nTY  - JOUR\nER  -\nTY  - JOUR\nTI  - C\nER  -\n", "line 4"),
        ("<a><item><title>A</title></item><item><title>B</item><item><title>C</title></item></a>", "record 2"),
    ],
)
def test_one_bad_record_stops_no_other(text: str, where: str) -> None:
    first, failure, last = from_text(text)
    assert isinstance(failure, Failure)
    assert (first.title, failure.where, last.title) == ("A", where, "C")


def test_json_cut_short_keeps_what_came_before() -> None:
    first, failure = from_text('[\n{"title": "A"},\n{"title": "B')
    assert first.title == "A"
    assert (failure.where, "line 3" in failure.reason) == ("after record 1", True)


@pytest.mark.parametrize(
    "text",
    [
        "PMID- 1\nTI  - A\nPT  - Retracted Publication\n",
        '{"title": "A", "is_retracted": true}',
        '{"title": "A", "updated-by": [{"type": "retraction"}]}',
        "Title,Abstract,Document Type\nA,B,Article; Retracted Publication\n",
    ],
)
def test_retraction_is_taken_from_the_record(text: str) -> None:
    assert [record.retracted for record in from_text(text)] == [True]


def test_xml_entities_are_refused() -> None:
    text = '<!DOCTYPE a [<!ENTITY e "x">]><a><record><title>&e;</title></record></a>'
    assert "entities" in only_failure(read_text(text, "pasted"))


@pytest.mark.parametrize("record", ['{"title": "%s"},\n', "<item><!-- <item> --><title>%s</title></item>"])
def test_records_survive_the_seams_between_chunks(record: str) -> None:
    titles = [f"Café {number} " + "é" * (number % 50 + 1) for number in range(6000)]
    body = "".join(record % title for title in titles)
    assert [item.title for item in from_text(f"[{body}]" if body[0] == "{" else f"<a>{body}</a>")] == titles
