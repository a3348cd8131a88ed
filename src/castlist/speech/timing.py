"""Whisper's timed words to captions, a sentence each."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from castlist.cues import Caption
from castlist.sentences import split_sentences

_SOUND = re.compile(r"\[[^\]]*\]?|\([^)]*\)?|\*[^*]*\*|[♪♫]+[^♪♫]*[♪♫]*")
_LONGEST_WORD = 0.6  # Seconds. One that seems longer has taken in the pause beside it.
_SHORTEST = 0.2


class Word(NamedTuple):
    text: str
    start: float
    end: float
    phrase: float  # When Whisper says that its phrase begins.


def spoken(words: Sequence[str]) -> list[str]:
    """Each word, or nothing if it names a sound or is sung."""
    said = _SOUND.sub(lambda found: " " * found[0].count(" "), " ".join(words))
    return said.split(" ") if words else []


def captions_of(words: Sequence[Word], offset: float) -> list[Caption]:
    texts = spoken([word.text for word in words])
    said = [word._replace(text=text) for word, text in zip(words, texts, strict=True) if text]
    captions = []
    for own in _sentences(said):
        text = " ".join(word.text for word in own)
        if any(map(str.isalnum, text)):
            start = max(own[0].start, own[0].end - _LONGEST_WORD)
            end = min(own[-1].end, max(own[-1].start, start) + 2 * _LONGEST_WORD)
            end = max(end, start + _SHORTEST)
            captions.append(Caption(round(offset + start, 2), round(offset + end, 2), [text], None))
    return captions


def _sentences(words: Sequence[Word]) -> Iterator[list[Word]]:
    """None is longer than a phrase, for Whisper sometimes writes no punctuation."""
    for _, group in groupby(words, lambda word: word.phrase):
        phrase, at = list(group), 0
        for sentence in split_sentences(" ".join(word.text for word in phrase)):
            yield phrase[at : (at := at + len(sentence.split()))]
