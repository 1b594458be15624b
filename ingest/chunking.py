"""An abstract as passages: runs of whole sentences that fit the embedder's window, each with the title in front."""

from collections.abc import Callable

from assistant.papers import Passage
from assistant.sentences import sentence_spans


def passages(title: str | None, abstract: str, count_tokens: Callable[[str], int], window: int) -> tuple[Passage, ...]:
    """As few as possible, evenly filled, with no overlap: each token is embedded once, and no passage is a stub.

    A single sentence that is longer than the window stays whole; the embedder reads its beginning.
    """
    heading = title or ""
    while count_tokens(heading) > window // 3:
        heading = heading[: len(heading) * 3 // 4]
    spans = sentence_spans(abstract)
    sizes = [count_tokens(abstract[start:end]) for start, end in spans]
    room = window - count_tokens(heading)
    runs = _fill(sizes, room)
    for tighter in range(sum(sizes) // max(len(runs), 1), room, 8) if len(runs) > 1 else ():
        if len(evener := _fill(sizes, tighter)) == len(runs):
            runs = evener
            break
    bounds = [(spans[run[0]][0], spans[run[-1]][1]) for run in runs]
    return tuple(Passage(start, end, f"{heading}\n{abstract[start:end]}".lstrip()) for start, end in bounds)


def _fill(sizes: list[int], room: int) -> list[list[int]]:
    runs: list[list[int]] = []
    used = 0
    for index, size in enumerate(sizes):
        if not runs or used + size > room:
            runs.append([])
            used = 0
        runs[-1].append(index)
        used += size
    return runs
