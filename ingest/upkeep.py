"""Removing papers and imports, and rebuilding a library from its records."""

from collections.abc import Callable, Sequence

from assistant.errors import NotFoundError
from assistant.library import Library
from assistant.library.editing import Edit, edit
from assistant.settings import embedder_name
from ingest.filing import Filing


def remove_papers(library: Library, ids: Sequence[str]) -> int:
    """With all their records. If one id is unknown, nothing is removed."""
    numbers = library.catalog.numbers(ids)
    library.require(id_ for id_ in ids if id_ not in numbers)

    def change(draft: Edit) -> None:
        for number in set(numbers.values()):
            draft.delete_paper(number)
        draft.drop_unused_vectors()

    edit(library, change)
    library.catch_up()
    return len(set(numbers.values()))


def require_import(library: Library, import_id: int) -> None:
    if all(known.id != import_id for known in library.catalog.imports()):
        raise NotFoundError(f"There is no import {import_id}. `abstracts imports` lists them.")


def remove_import(library: Library, import_id: int) -> int:
    """Undo an import. Papers that another import also gave stay. Returns how many papers went."""
    require_import(library, import_id)
    filing, before = Filing(library), len(library)

    def change(draft: Edit) -> None:
        for number in draft.drop_import(import_id):
            filing.refile(draft, number)
        draft.drop_unused_vectors()

    edit(library, change)
    library.catch_up()
    return max(before - len(library), 0)


def rebuild(
    library: Library, embedder: str | None = None, on_embedded: Callable[[int, int], None] | None = None
) -> int:
    """Clean and chunk every record again, embed what changed, and build both indexes anew.

    The library answers as before until the last step, and an interrupted rebuild keeps the vectors that it made.
    """
    filing = Filing(library)

    def change(draft: Edit) -> None:
        draft.begin_generation(embedder_name(embedder) if embedder else draft.embedder)
        for number in draft.all_papers():
            filing.refile(draft, number)
        draft.drop_unused_vectors()

    if embedder:
        library.embedder(embedder_name(embedder)).vectors(["test"])  # fail before anything is bound to a wrong name
    edit(library, change, on_embedded)
    library.catch_up()
    return len(library)
