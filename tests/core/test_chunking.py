from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.sentences import MAX_SENTENCE, sentence_spans, sentences
from ingest.chunking import passages

WORDS = st.sampled_from(
    ["We", "rose", "2.5×", "e.g.", "μm", "𝔸", "(p<0.05).", "Done.", "Why?", "3.", "中文。", "x" * 700]
)
TEXTS = st.lists(WORDS, min_size=1, max_size=120).map(" ".join) | st.text(min_size=1).map(lambda t: " ".join(t.split()))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, st.integers(20, 80))
def test_passages_are_whole_sentences_that_lose_nothing_and_fit(text, window):
    spans = sentence_spans(text)
    assert all(0 < end - start <= MAX_SENTENCE for start, end in spans)
    chunks = passages("A title", text, lambda part: len(part.split()), window)
    assert "".join(text[c.start : c.end] for c in chunks).replace(" ", "") == text.replace(" ", "")
    assert all(a.end <= b.start for a, b in pairwise(chunks))
    for chunk in chunks:
        assert chunk.text == f"A title\n{text[chunk.start : chunk.end]}"
        assert chunk.start in dict(spans)
        assert chunk.end in dict(spans).values()
        assert len(chunk.text.split()) <= window or (chunk.start, chunk.end) in spans


def test_abbreviations_and_decimals_do_not_end_a_sentence():
    text = "Smith et al. saw 2.5 mg (e.g. Fig. 2) in E. coli. mRNA levels rose."
    assert len(sentences("It agrees with torch._int_mm in all tests.")) == 1
    assert sentences(text) == ["Smith et al. saw 2.5 mg (e.g. Fig. 2) in E. coli.", "mRNA levels rose."]


def test_the_last_item_of_a_list_ends_with_its_sentence():
    text = "It has two parts: (1) A counter of moss. (2) A map of walls. Both were tested. They work."
    assert sentences(text)[-3:] == ["(2) A map of walls.", "Both were tested.", "They work."]
