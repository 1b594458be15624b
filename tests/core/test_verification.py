import pytest

from assistant import verify
from assistant.verification.figures import figures, same_amount
from ingest.records import Record
from tests.helpers import add

ABSTRACT = (
    "We present MossNet, a model that counts moss on walls. MossNet is 4x faster than LichenNet and up to 2.5x faster "
    "than manual counting. It lowers memory use by 30%, and it raises accuracy by 12%. It was tested on 1,200 photos "
    "from an RTX 4090 workstation. MossNet needs no labelled data."
)


@pytest.mark.parametrize(
    ("claimed", "stated", "same"),
    [
        ("2.5 times", "2.5×", True),
        ("fourfold", "4x", True),
        ("30 percent", "30%", True),
        ("twice", "2.0x", True),
        ("1.2 million", "1,200,000", True),
        ("7 billion", "7B", True),
        ("0.75", "0·75", True),
        ("10^6", "10⁶", True),
        ("12,000", "12 000", True),
        ("10⁹", "10⁶", False),
        ("7 million", "7", False),
        ("30%", "30x", False),
        ("2.5x", "2.51x", False),
        ("7 million", "7B", False),
    ],
)
def test_notations(claimed, stated, same):
    assert same_amount(figures(claimed)[0], figures(stated)[0]) is same


@pytest.mark.parametrize(
    ("statement", "support"),
    [
        ("MossNet is fourfold faster than LichenNet.", "verified"),
        ("MossNet cuts memory use by 30 percent.", "verified"),
        ("MossNet is 2.5x faster than manual counting.", "unverified"),  # only "up to"
        ("MossNet leads to a 2.5x speedup over manual counting.", "unverified"),
        ("MossNet counts moss on walls, a plant that reproduces by spores in damp weather.", "unverified"),
        ("MossNet is popular with gardeners.", "unverified"),
        ("MossNet cuts memory use by 12 percent.", "rejected"),
        ("MossNet is up to 2.5 times faster than LichenNet.", "rejected"),
        ("MossNet cuts memory use by 35%.", "rejected"),
        ("MossNet was tested on an A100.", "rejected"),
        ("MossNet needs labelled data.", "rejected"),
    ],
)
def test_verdicts(library, statement, support):
    add(library, Record("a", "MossNet: counting moss", ABSTRACT))
    verdict = verify(library, statement)
    assert verdict.support == support, verdict.reason
    assert verdict.citations
    assert all(ABSTRACT[c.start : c.end] == c.quote for c in verdict.citations)


def test_a_neighbours_figure_is_rejected(epilogue):
    verdict = verify(epilogue, "TwinQuant reaches a speedup of 2.8-4.2x.")
    assert (verdict.support, verdict.sources[0].paper.label) == ("rejected", "TwinQuant")


def test_nothing_backs_it(sample):
    verdict = verify(sample, "Penguins huddle to keep warm.")
    assert (verdict.support, verdict.citations) == ("unverified", ())


@pytest.mark.parametrize(
    "statement",
    [
        "TwinQuant is a 4-bit quantization framework. It is 2.8-4.2x faster than bf16.",
        "Unlike SPEAR, TwinQuant is about quantization.",
        "SPEAR fails, while TwinQuant is a 4-bit quantization framework.",
        "According to a trial that cured cancer, TwinQuant is a 4-bit quantization framework.",
        "A 1024px image takes 156.5 ms on one RTX 3090.",
    ],
)
def test_no_part_of_a_statement_goes_unchecked(sample, statement):
    assert verify(sample, statement).support != "verified"


def test_each_paper_backs_its_own_clause(sample):
    verdict = verify(sample, "TwinQuant is a 4-bit quantization framework, while DEMO is a benchmark for dialogue.")
    assert (verdict.support, [source.paper.label for source in verdict.sources]) == ("verified", ["TwinQuant", "DEMO"])
