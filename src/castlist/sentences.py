"""Where the sentences of a paragraph begin and end."""

import re
from collections.abc import Iterator

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr st prof capt col gen lt sgt rev jr sr mme mlle messrs mt vs".split()  # noqa: SIM905
)
_BREAK = re.compile(r"(?<![.!?…])(?P<stop>[.!?…]+)(?P<close>[\"'”’»)\]_]*)\s+")
_LAST_WORD = re.compile(r"\w*\Z")


def is_shortened(word: str) -> bool:
    """Whether a full stop after this word marks a title or an initial, and ends no sentence."""
    return word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper() and word != "I")


def split_sentences(text: str) -> Iterator[str]:
    """The sentences of a paragraph, without the space between them."""
    start = 0
    for match in _BREAK.finditer(text):
        before = _LAST_WORD.findall(text[max(match.start() - 12, 0) : match.start()])[0]
        soft = match["close"] or match["stop"] not in (".", "!", "?")  # A tag, or an ellipsis.
        runs_on = soft and text[match.end() : match.end() + 1].islower()
        if not runs_on and not (match["stop"] == "." and is_shortened(before)):
            if sentence := text[start : match.end()].strip():
                yield sentence
            start = match.end()
    if sentence := text[start:].strip():
        yield sentence
