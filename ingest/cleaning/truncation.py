"""Tells an abstract that was cut off from one whose author left out the last full stop."""

import re

_ELLIPSIS = re.compile(r"(?:(?:…|\. ?\. ?\.)[\])]?|\(ABSTRACT TRUNCATED[^)]*\)\.?)$", re.I)
_FINISHED = re.compile(r"(?:[.!?。！？][\"'”’)\]}]*|(?:https?://|www\.)\S+|\w\.(?:com|org|io|net|edu|ai|co)\b\S*)$")
_UNFINISHED = re.compile(
    r"(?:[,;:(\[=<×–—-]|, \w+ing|\b(?:An?|The|We|Our|In|This|These)| (?:[a-z]|an|the|and|or|but|nor|of|in|on|at|to|by"
    r"|as|for|from|with|without|into|onto|over|under|near|between|among|across|through|during|against|within|via|per|than"
    r"|that|which|whose|who|where|when|while|whether|because|although|if|is|are|was|were|be|been|has|have|had|can|could"
    r"|may|might|will|would|should|we|our|its|their|these|those|such|both|each|also|not|very|using|including))$"
)
# Letters in which a whole English word hardly ever ends.
_BROKEN_WORD = re.compile(r" [a-z]*(?:[jqv]|iz|[bcdfgpt]r|[bcfgpt]l|[nr]c|[st]io|[a-z]{2}[cft]i|[qst]u|[a-z]{2}ica)$")
_ENDINGS = re.compile(
    r"e?s|e?d|ing|[bdglmnprt](?:ing|ed)|ly|al|ally|e?rs?|ments?|ness|ity|ions?|ations?|ive|ic|able|ized?"
)
_USUAL_CUTS = (200, 250, 256, 300, 400, 500, 512, 1000, 1024, 1200, 1500, 2000, 2048, 4000)


def is_truncated(abstract: str) -> bool:
    """It stops in mid-sentence or ends in an ellipsis. A closing URL or a missing full stop alone is not that."""
    tail = abstract[-200:]
    if _ELLIPSIS.search(tail):
        return True
    if not tail or _FINISHED.search(tail):
        return False
    return bool(
        _UNFINISHED.search(tail)
        or _BROKEN_WORD.search(tail)
        or tail.rfind("(") > tail.rfind(")")
        or _has_round_length(abstract)
        or _ends_in_part_of_a_word(abstract)
    )


def _has_round_length(abstract: str) -> bool:
    """Search pages and databases cut at a round number of characters; cleaning may have taken a few more."""
    return any(0.992 * size <= len(abstract) <= size for size in _USUAL_CUTS)


def _ends_in_part_of_a_word(abstract: str) -> bool:
    *words, last = abstract.lower().split()
    known = {word.strip(".,;:()") for word in words}
    rests = [word[len(last) :] for word in known if word.startswith(last) and word.isalpha()]
    return bool(rests) and not any(not rest or _ENDINGS.fullmatch(rest) for rest in rests)
