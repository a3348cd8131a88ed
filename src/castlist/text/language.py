"""Whether the text model can read a text at all."""

import re
from collections import Counter

from castlist.errors import InputError
from castlist.story import Story
from castlist.text.lexicon import word_set
from castlist.text.windows import Vocabulary

_WORD = re.compile(r"[\u3040-\ud7af]{1,2}|(?<![\w'’])[^\W\d_]{2,}")
_EDGES = re.compile(r"\A\w{0,20}|\w{0,20}\Z")
_SHORT = word_set(
    "am an as at be by do go he hi if in is it me mr ms my no of oh ok on or so to up us we ah um"
)
_SAMPLES, _SAMPLE = 20, 1000
# The log odds of English that a word adds, by how well the encoder's vocabulary knows it.
_COMMON, _KNOWN, _UNKNOWN = 1.9, -0.5, -2.0
_COMMON_WORDS = 5000
_REPEATS = 2  # One odd word, however often it comes, is no language.
_SURE = 6  # A few rare words must not turn a short story away.


def require_english(story: Story, vocabulary: Vocabulary) -> None:
    text = story.text
    stride = max(len(text) // _SAMPLES, _SAMPLE)
    pieces = (text[start : start + _SAMPLE] for start in range(0, len(text), stride))
    # A piece may begin or end within a word.
    sample = text if len(text) <= _SAMPLE else " ".join(_EDGES.sub("", piece) for piece in pieces)
    in_capitals = sum(map(str.isupper, sample)) > sum(map(str.islower, sample))
    words = [  # Names are of any language.
        word.lower()
        for word in _WORD.findall(sample)
        if word.lower() in _SHORT or (not word.istitle() and (in_capitals or not word.isupper()))
    ]
    odds = [
        _odds(word, vocabulary) * min(count, _REPEATS) for word, count in Counter(words).items()
    ]
    unknown = sum(_odds(word, vocabulary) == _UNKNOWN for word in set(words))
    if sum(odds) < -_SURE and unknown * 4 > len(odds):
        cause = "the text is not in English, and castlist finds characters in English only"
        raise InputError(story.source, cause, "Give a translation, or the pictures alone")


def _odds(word: str, vocabulary: Vocabulary) -> float:
    if len(word) <= 2:
        return _COMMON / 2 if word in _SHORT else _UNKNOWN
    rank = vocabulary.rank(word)
    if rank is None:
        return _KNOWN if word.isascii() and word.endswith(("ed", "ing", "ly")) else _UNKNOWN
    return _COMMON if rank < _COMMON_WORDS else _KNOWN
