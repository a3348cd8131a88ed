"""Whether the text model can read a text at all."""

import math
import re

from castlist.errors import InputError
from castlist.story import Story
from castlist.text.windows import Vocabulary

_WORD = re.compile(r"[^\W\d_]{3,}|[\u3040-\ud7af]+")
_SAMPLES, _SAMPLE = 20, 1000
# The share of words that the encoder knows whole, in English and in other languages.
_ENGLISH, _OTHER = 0.9, 0.4
_SURE = 6  # In log odds. A few rare words must not turn a short story away.


def require_english(story: Story, vocabulary: Vocabulary) -> None:
    text = story.text
    stride = max(len(text) // _SAMPLES, _SAMPLE)
    sample = "\n".join(text[start : start + _SAMPLE] for start in range(0, len(text), stride))
    in_capitals = sum(map(str.isupper, sample)) > sum(map(str.islower, sample))
    odds = 0.0
    for word in _WORD.findall(sample):
        if word.istitle() or (word.isupper() and not in_capitals):
            continue  # Names are of any language.
        if word.isascii() and vocabulary.knows(word):
            odds += math.log(_ENGLISH / _OTHER)
        else:
            unspaced = len(word) / 2 if word[0] >= "\u3040" else 1
            odds += unspaced * math.log((1 - _ENGLISH) / (1 - _OTHER))
    if odds < -_SURE:
        cause = "the text is not in English, and castlist finds characters in English only"
        raise InputError(story.source, cause, "Give a translation, or the pictures alone")
