"""Text to words. Typed text and treebank-tokenised text give the same words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from castlist.sentences import is_shortened

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_CLITIC = rf"(?:n't|'(?:s|m|d|ll|re|ve))(?!{_LETTER})"
_WORD = re.compile(
    rf"\[(?:fe)?male\]|{_CLITIC}|(?:(?!{_CLITIC})(?:{_LETTER}|(?<={_LETTER})['-](?={_LETTER}))){{1,60}}"
    r"|``|''|--+|\.\.\.+|[^\s_\u200b-\u200f\ufeff\ufe0f]",
    re.IGNORECASE,
)
# One character for one, so that offsets hold.
_PLAIN = str.maketrans("’‘´ʼ“”„«»‐‑", '\'\'\'\'"""""--')
_SPELLINGS = {"``": '"', "''": '"', "—": "--", "…": "..."}
STOPS = frozenset({".", "!", "?", "..."})


class Word(NamedTuple):
    """A word in plain spelling, and its place in its segment. One that we add has no length."""

    text: str
    start: int = 0
    end: int = 0
    segment: int = 0


def split_words(text: str, segment: int = 0) -> Iterator[Word]:
    for match in _WORD.finditer(text.translate(_PLAIN)):
        yield Word(_SPELLINGS.get(match[0], match[0]), *match.span(), segment)


def sentence_ends(words: list[str]) -> list[bool]:
    """For each word, whether a sentence ends with it."""
    return [
        word in STOPS and after not in STOPS and not (word == "." and is_shortened(before))
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
    ]


def covering(words: Sequence[Word], start: int, end: int) -> tuple[int, int]:
    """The range of a text's words that touch the code points `start` to `end`."""
    return (
        bisect_right(words, start, key=lambda word: word.end),
        bisect_left(words, end, key=lambda word: word.start),
    )
