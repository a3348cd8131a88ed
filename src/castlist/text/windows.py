"""Words to the encoder's inputs, a window at a time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from castlist.text.lexicon import PLACEHOLDERS, Sort
from castlist.text.passage import Passage

WINDOW = 224  # Word pieces that one window adds.
CONTEXT = 64  # Word pieces before them, read again.
MARKS = 12  # Six shapes, narrated or spoken.
INPUTS = ("pieces", "marks", "firsts")  # The parts of a window that the encoder takes.
_MAX_PIECES = 6
# The encoder has never seen a placeholder. It reads a name, and the shape says that it is a mask.
_STAND_INS = {Sort.MALE_PLACEHOLDER: "john", Sort.FEMALE_PLACEHOLDER: "mary"}


class Token(NamedTuple):
    """A word as the uncased encoder reads it. `mark` gives back its case and voice."""

    pieces: tuple[int, ...]
    mark: int


class Window(NamedTuple):
    """`firsts` indexes the first piece of each word from `start` to `end` of the passage."""

    pieces: NDArray[np.int64]
    marks: NDArray[np.int64]
    firsts: NDArray[np.int64]
    start: int
    end: int


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._open, self._close, self._unknown = (
            Token((tokenizer.token_to_id(name) or 0,), 0) for name in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._token = lru_cache(maxsize=1 << 16)(self._read_word)

    def rank(self, word: str) -> int | None:
        """Whole words are numbered from the commonest."""
        return self._tokenizer.token_to_id(word)

    def tokens(self, passage: Passage) -> list[Token]:
        return [
            self._token(word, voice > 0)
            for word, voice in zip(passage.words, passage.voices, strict=True)
        ]

    def windows(
        self,
        passage: Passage,
        before: Sequence[Token] = (),
        size: int = WINDOW,
        context: int = CONTEXT,
    ) -> Iterator[Window]:
        """Cover the passage, ending each window with a sentence if one ends in its second half."""
        tokens = [*before, *self.tokens(passage)]
        totals = np.cumsum([0, *(len(token.pieces) for token in tokens)])
        stops = np.flatnonzero(np.diff(passage.sentences)) + 1 + len(before)
        start = len(before)
        while start < len(tokens):
            end = int(np.searchsorted(totals, totals[start] + size, "right")) - 1
            whole = stops[(stops > (start + end) // 2) & (stops <= end)]
            if end < len(tokens) and whole.size:
                end = int(whole[-1])
            first = int(np.searchsorted(totals, totals[start] - context))
            read = [self._open, *tokens[first:end], self._close]
            yield Window(
                np.array([piece for token in read for piece in token.pieces], np.int64),
                np.array([token.mark for token in read for _ in token.pieces], np.int64),
                (totals[start:end] - totals[first] + 1).astype(np.int64),
                start - len(before),
                end - len(before),
            )
            start = end

    def _read_word(self, word: str, spoken: bool) -> Token:
        lowered = word.lower()
        if lowered in PLACEHOLDERS:
            shape, lowered = 4, _STAND_INS[PLACEHOLDERS[lowered]]
        elif word.isupper() and len(word) > 1:
            shape = 3
        else:
            shape = 2 if word[0].isupper() else 1
        pieces = self._tokenizer.encode(lowered, add_special_tokens=False).ids[:_MAX_PIECES]
        return Token(tuple(pieces) or self._unknown.pieces, shape + spoken * MARKS // 2)
