"""The built-in sample: model-written summaries of 13 arXiv abstracts, so that a new library has something to ask."""

from importlib.resources import files

from ingest.records import Feed, Record

SAMPLE_FORMAT = "sample"
SAMPLE_QUESTIONS = (
    "Which GPUs was FlashSampling tested on?",
    "Which papers are about quantization?",
    "How do TwinQuant and SPEAR differ?",
    "What does epilogue mean here?",
)


def sample_feed() -> Feed:
    summaries = files("ingest").joinpath("sample.txt").read_text(encoding="utf-8").strip().split("\n\n")
    records = (Record(f"sample-{number}", abstract=text, sample=True) for number, text in enumerate(summaries, 1))
    return Feed("built-in sample", SAMPLE_FORMAT, records)
