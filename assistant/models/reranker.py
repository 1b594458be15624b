"""How well does a text answer a question?"""

from collections.abc import Sequence

from assistant.models.runtime import load_model

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_WINDOW = 320  # tokens: most of an abstract, at little more than half the cost of the full 512
_ENDINGS = {"s", "es", "ed", "d", "ing", "ly", "er", "r", "ers", "est", "ness", "ment", "ive", "al", "able", "ity"}


def relevance(question: str, texts: Sequence[str]) -> list[float]:
    """Logits from about -11 (unrelated) to 10."""
    model = load_model(RERANKER)
    return [float(logits.item()) for logits in model.run([model.tokens((question, text), _WINDOW) for text in texts])]


def is_everyday_word(word: str) -> bool:
    """The model's vocabulary of about 20,000 whole words doubles as a dictionary of common English."""
    pieces = load_model(RERANKER).tokenizer.tokenize(word, add_special_tokens=False, padding=None)
    return 0 < len(pieces) <= 3 and pieces[0] != "[UNK]" and all(p.removeprefix("##") in _ENDINGS for p in pieces[1:])


def everyday_words() -> list[str]:
    return [word for word in load_model(RERANKER).tokenizer.get_vocab() if word.isalpha()]
