import json
import os
import random
import subprocess
import sys

from ingest.job import add_feeds
from ingest.records import Feed

COMMAND = [sys.executable, "-m", "ui.cli"]
WORDS = "river basalt lantern orchard turbine meadow glacier copper sparrow harbour violet quarry tunnel ember willow"


def abstracts(folder, *arguments, env=None, **options):
    command = [*COMMAND, *map(str, arguments), "--library", str(folder)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), timeout=300, **options)


def abstracts_json(folder, *arguments, **options):
    done = abstracts(folder, *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def add(library, *records, name="export"):
    return add_feeds(library, [Feed(name, "test", iter(records))]).files[0]


def write_papers(path, count, first=0):
    """Short, distinct papers: number N is the only one with the word siteN."""
    with path.open("w") as file:
        for number in range(first, first + count):
            words = " ".join(random.Random(number).choices(WORDS.split(), k=12))
            row = {
                "id": f"p{number}",
                "title": f"Survey of site{number}",
                "abstract": f"At site{number} we found {words}.",
            }
            print(json.dumps(row), file=file)
    return path
