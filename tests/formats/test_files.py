import gzip
import io
import zipfile
from pathlib import Path

import pytest

from assistant.errors import InputError
from ingest.formats import limits, read_paths, read_text
from tests.formats.reading import FIRST, feed_from_bytes, items_of, only_failure, texts

LINE = b'{"title": "Moss", "abstract": "It grows."}\n'


def zipped(members: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_missing_or_empty_path_is_refused_before_anything_is_read(tmp_path: Path) -> None:
    (tmp_path / "good").write_bytes(LINE)
    (tmp_path / "blank").touch()
    (tmp_path / "folder").mkdir()
    for name, message in [("absent", "no file or folder"), ("blank", "is empty"), ("folder", "is empty")]:
        with pytest.raises(InputError, match=message):
            read_paths([tmp_path / "good", tmp_path / name])
    with pytest.raises(InputError, match="encoding"):
        read_paths([tmp_path / "good"], encoding="klingon")


def test_folders_and_archives_give_a_feed_for_each_file(tmp_path: Path) -> None:
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\n")
    (tmp_path / "b.zip").write_bytes(zipped({"c.gz": gzip.compress(LINE), "d/e": LINE, "__MACOSX/._e": b"\0"}))
    (tmp_path / ".hidden").write_bytes(LINE)
    pdf, *feeds = read_paths([tmp_path])
    assert "RIS, BibTeX or CSV" in only_failure(pdf)
    assert [feed.name for feed in feeds] == [f"{tmp_path / 'b.zip'}/c.gz", f"{tmp_path / 'b.zip'}/d/e"]
    assert [texts(items_of(feed)) for feed in feeds] == [[("Moss", "It grows.")]] * 2


def test_standard_input(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(LINE))))
    (feed,) = read_paths(["-"])
    assert (feed.name, texts(items_of(feed))) == ("standard input", [("Moss", "It grows.")])


def test_large_file_is_streamed(tmp_path: Path) -> None:
    feed = feed_from_bytes(tmp_path, f"{FIRST}\n".encode() * 20_000)
    assert next(feed.items).abstract == FIRST
    assert 0 < feed.fraction_read() < 0.25


def test_archive_cut_short_keeps_what_came_before(tmp_path: Path) -> None:
    lines = b"".join(b'{"title": "Paper %d"}\n' % number for number in range(20_000))
    *records, failure = feed_from_bytes(tmp_path, gzip.compress(lines)[:30_000]).items
    assert [record.title for record in records] == [f"Paper {number}" for number in range(len(records))]
    assert len(records) > 5000
    assert "cut short" in failure.reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)) * 4, "not text"),
        (b" \n\n", "empty"),
        (b"<!DOCTYPE html><html><p>Moss.</p></html>", "web page"),
        (zipped({"[Content_Types].xml": b"<a/>", "word/document.xml": b"<a/>"}), "plain text"),
        (zipped({"a": LINE})[:60], "damaged"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(LINE)))), "nested"),
        (b"[" * 100_000, "nested"),
        (b"<a><record>" + b"<b>" * 200, "nested"),
        (b"word " * 30_000, "100,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_the_cause(content: bytes, cause: str, tmp_path: Path) -> None:
    assert cause in only_failure(feed_from_bytes(tmp_path, content))


def test_size_limits(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 10_000)
    for packed in (zipped({"a": LINE * 1000}), gzip.compress(LINE * 1000)):
        assert "unpacks to more" in only_failure(feed_from_bytes(tmp_path, packed))
    assert "One record is longer" in only_failure(read_text('[{"title": "' + "x" * 200_000, "pasted"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("苔藓在阴凉处生长。Moss grows.", "gb18030"),
        ("Müller’s café — it’s “naïve”.", "cp1252"),
        ("A café in Bogotá.", "mac-roman"),
    ],
)
def test_guessed_encoding_is_reported(text: str, encoding: str, tmp_path: Path) -> None:
    feed = feed_from_bytes(tmp_path, text.encode(encoding))
    assert texts(items_of(feed)) == [(None, text)]
    assert f"read as {encoding}" in feed.notes()[0]


def test_named_encoding_wins(tmp_path: Path) -> None:
    feed = feed_from_bytes(tmp_path, "Мох растёт в тени.".encode("cp1251"), encoding="cp1251")
    assert (texts(items_of(feed)), feed.notes()) == ([(None, "Мох растёт в тени.")], ())
