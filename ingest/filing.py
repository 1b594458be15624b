"""Filing records under papers, inside a transaction of the catalog."""

from enum import StrEnum
from functools import lru_cache
from typing import Any

from assistant.library import Library
from assistant.library.editing import Edit, RecordData, record_digest
from assistant.papers import Paper, Passage
from ingest.chunking import passages
from ingest.cleaning import clean_record
from ingest.duplicates import are_strangers, belongs, identities, merged_paper
from ingest.records import Record

_REMEMBERED = 1024  # a transaction runs twice when it needs new vectors


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    DUPLICATE = "duplicates"
    NO_ABSTRACT = "no_abstract"


def stored_form(record: Record) -> RecordData:
    """Empty fields are left out, so a field added later does not change a record's digest."""
    return {name: value for name, value in vars(record).items() if value}


class Filing:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._cleaned = lru_cache(_REMEMBERED)(clean_record)
        self._derived = lru_cache(_REMEMBERED)(self._derive)

    def file(self, edit: Edit, import_id: int, record: Record) -> Outcome:
        data = stored_form(record)
        if (record_id := edit.find_record(record_digest(data))) is None:
            record_id, outcome = self._file_new(edit, data, self._cleaned(record))
        else:  # not cleaned again, which would be half the time of a repeated import
            outcome = Outcome.NO_ABSTRACT if Outcome.NO_ABSTRACT in edit.outcomes_of(record_id) else Outcome.DUPLICATE
        edit.link(import_id, record_id, outcome)
        return outcome

    def _file_new(self, edit: Edit, data: RecordData, cleaned: Record) -> tuple[int, Outcome]:
        number, group = self._home(edit, cleaned) or (edit.new_paper(data), [])
        before = edit.paper(number)
        record_id = edit.add_record(number, data)
        after = self._save(edit, number, [*group, cleaned])
        if not cleaned.abstract:
            return record_id, Outcome.NO_ABSTRACT
        if before is None or not before.abstract:
            return record_id, Outcome.ADDED
        return record_id, Outcome.UPDATED if _content(before) != _content(after) else Outcome.DUPLICATE

    def refile(self, edit: Edit, number: int) -> None:
        """Derive a paper afresh from its records. It may be gone, or fall apart if what joined them is."""
        stored = edit.records_of(number)
        groups: list[dict[int, Record]] = []
        for record_id, data in stored.items():
            record = self._restored(data)
            homes = self._compatible(record, {at: list(group.values()) for at, group in enumerate(groups)})
            joined = {key: value for at in homes for key, value in groups[at].items()} | {record_id: record}
            groups = [group for at, group in enumerate(groups) if at not in homes] + [dict(sorted(joined.items()))]
        if not groups:
            edit.delete_paper(number)
        for at, group in enumerate(sorted(groups, key=min)):
            home = edit.new_paper(stored[min(group)], split_from=number) if at else number
            edit.move_records(group, home)
            self._save(edit, home, list(group.values()))

    def _home(self, edit: Edit, record: Record) -> tuple[int, list[Record]] | None:
        """The paper that the record belongs to, and its records. Papers that it proves to be one are merged."""
        groups = {number: self._group(edit, number) for number in edit.candidates(identities(record))}
        if not (homes := self._compatible(record, groups)):
            return None
        for other in homes[1:]:
            edit.merge_paper(other, into=homes[0])
        return homes[0], self._group(edit, homes[0])

    @staticmethod
    def _compatible(record: Record, groups: dict[int, list[Record]]) -> list[int]:
        homes: list[int] = []
        joined = [record]
        for key, group in groups.items():
            fits = not homes or (any(belongs(other, joined) for other in group) and not are_strangers(group, joined))
            if fits and belongs(record, group):
                homes.append(key)
                joined += group
        return homes

    def _group(self, edit: Edit, number: int) -> list[Record]:
        return [self._restored(data) for data in edit.records_of(number).values()]

    def _restored(self, data: RecordData) -> Record:
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in data.items()}
        return self._cleaned(Record(**fields))

    def _save(self, edit: Edit, number: int, group: list[Record]) -> Paper:
        paper, keys, chunks = self._derived(tuple(group), edit.embedder)
        edit.save_paper(number, paper, keys, chunks)
        return paper

    def _derive(self, group: tuple[Record, ...], embedder_name: str) -> tuple[Paper, list[str], tuple[Passage, ...]]:
        paper = merged_paper(group)
        keys = [key for record in group for key in identities(record)]
        if not paper.abstract:
            return paper, keys, ()
        embedder = self._library.embedder(embedder_name)
        return paper, keys, passages(paper.title, paper.abstract, embedder.count_tokens, embedder.window)


def _content(paper: Paper) -> dict[str, object]:
    return vars(paper) | {"id": None, "source_ids": None}
