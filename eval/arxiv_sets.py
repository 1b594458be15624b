"""Six sets of model-written questions, each on 400 look-alike arXiv papers. The papers are kept by id only."""

import gzip
import json
import shutil
from pathlib import Path

from assistant.errors import InputError

QUESTIONS = Path(__file__).with_name("questions")
FITTED_ON = ("robots", "astronomy", "medical", "speech")
HELD_OUT = ("security", "materials")


def write_sets(records: Path, target: Path) -> None:
    """`records` is a folder of gzipped JSON Lines with arXiv's metadata. Each set becomes a folder in `target`."""
    wanted = {name: (QUESTIONS / name / "arxiv-ids.txt").read_text().split() for name in FITTED_ON + HELD_OUT}
    needed = {id_ for ids in wanted.values() for id_ in ids}
    lines: dict[str, str] = {}
    for part in sorted(records.glob("*.jsonl.gz")):
        with gzip.open(part, "rt", encoding="utf-8") as file:
            lines |= {id_: line for line in file if (id_ := json.loads(line)["id"]) in needed}
    if missing := needed - lines.keys():
        raise InputError(
            f"{records} lacks {len(missing)} of the papers, such as arXiv:{min(missing)}. Add their records."
        )
    for name, ids in wanted.items():
        shutil.copytree(QUESTIONS / name, target / name, dirs_exist_ok=True)
        (target / name / "papers.jsonl").write_text("".join(lines[id_] for id_ in ids), encoding="utf-8")
