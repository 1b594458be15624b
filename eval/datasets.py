"""What an evaluation runs on: papers, and questions, statements or judged queries about them."""

import io
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from assistant.errors import InputError
from assistant.settings import APP_NAME, environment
from eval.arxiv_sets import QUESTIONS
from eval.cases import Claim, Question, read_claims, read_questions, read_rows

_SCIFACT = "https://public.ukp.informatik.tu-darmstadt.de/thakur/BEIR/datasets/scifact.zip"
_BEIR_FILES = ("corpus.jsonl", "queries.jsonl", "qrels/test.tsv")


@dataclass(frozen=True)
class Query:
    id: str
    text: str
    gains: dict[str, int]  # by the name of a paper


@dataclass(frozen=True)
class Collection:
    name: str
    papers: Path | None = None  # None: the sample, or the user's own library
    own_library: bool = False
    questions: list[Question] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    judged: list[Query] = field(default_factory=list)

    @property
    def queries(self) -> list[Query]:
        """A question that stands alone and names its papers tests retrieval too."""
        asked = [question for question in self.questions if question.papers and not question.history]
        return self.judged or [
            Query(f"{at} {q.id}", q.question, dict.fromkeys(q.papers, 1)) for at, q in enumerate(asked)
        ]


def load_collection(source: str | None) -> Collection:
    if source is None:
        return _question_folder("the built-in sample", QUESTIONS / "sample", None)
    path = Path(source).expanduser()
    if source == "scifact" and not path.exists():
        path = _downloaded_scifact()
    if path.is_file():
        return Collection(path.name, own_library=True, questions=read_questions(path))
    if (path / "corpus.jsonl").exists():
        return _beir(path)
    papers = next(iter(sorted(path.glob("papers.*"))), None)
    if papers is None:
        raise InputError(
            f"{source} is nothing to evaluate on. Give a file of questions, a folder with papers.* and "
            "questions.jsonl, a BEIR folder, or the word scifact."
        )
    return _question_folder(path.resolve().name, path, papers)


def _question_folder(name: str, folder: Path, papers: Path | None) -> Collection:
    questions, statements = folder / "questions.jsonl", folder / "statements.jsonl"
    claims = read_claims(statements) if statements.exists() else []
    return Collection(
        name, papers, questions=read_questions(questions) if questions.exists() or not claims else [], claims=claims
    )


def _beir(folder: Path) -> Collection:
    gains: dict[str, dict[str, int]] = defaultdict(dict)
    try:
        texts = {str(row["_id"]): row["text"] for _, row in read_rows(folder / "queries.jsonl")}
        for line in (folder / "qrels/test.tsv").read_text(encoding="utf-8").strip().splitlines()[1:]:
            query, paper, gain = line.split("\t")
            gains[query][paper] = int(gain)
        judged = [Query(query, texts[query], papers) for query, papers in gains.items()]
    except (OSError, KeyError, ValueError) as error:
        raise InputError(f"{folder} is not a whole BEIR set ({error}). It needs {', '.join(_BEIR_FILES)}.") from error
    return Collection(folder.resolve().name, folder / "corpus.jsonl", judged=judged)


def _downloaded_scifact() -> Path:
    import httpx

    folder = user_cache_path(APP_NAME, appauthor=False) / "scifact"
    if all((folder / name).exists() for name in _BEIR_FILES):
        return folder
    url = environment().get("ABSTRACTS_SCIFACT_URL", _SCIFACT)
    try:
        archive = zipfile.ZipFile(
            io.BytesIO(httpx.get(url, follow_redirects=True, timeout=60).raise_for_status().content)
        )
        contents = {name: archive.read(f"scifact/{name}") for name in _BEIR_FILES}
    except (httpx.HTTPError, zipfile.BadZipFile, KeyError) as error:
        raise InputError(
            f"SciFact could not be downloaded ({type(error).__name__}). Check the network, or unpack {url} yourself "
            "and give its folder."
        ) from error
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
