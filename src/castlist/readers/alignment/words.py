"""Which word of a script each heard word is: a local alignment that may jump.

It is Smith and Waterman's, with a fixed price for going on anywhere else in the script, since
films drop scenes and change their order. Only pairs of equal words are remembered.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_IN_FULL = {
    r"^can'?n?[o']t$": "can not",
    r"^won't$": "will not",
    r"n't$": " not",
    r"'re$": " are",
    r"'m$": " am",
    r"'ll$": " will",
    r"'ve$": " have",
    r"^gonna$": "going to",
    r"^wanna$": "want to",
    r"^gotta$": "got to",
    r"^(?:yeah|yep|yup)$": "yes",
    r"^ok$": "okay",
    r"'": " ",
}
_SHORTENED = re.compile("|".join(f"({pattern})" for pattern in _IN_FULL))
_STEM = 6  # Letters that are compared.
_COMMONEST = 3_000  # Uses in a script, beyond which a word tells nothing and costs much.

# Scores, in tenths of a nat. A pair of equal words gains more the rarer the word is.
_MOST, _LEAST = 45, 10
_RUNS_ON = 15  # For following the pair before with no word between.
_EDGE = 10  # For opening a sentence on both sides, and for closing one.
_UNHEARD, _UNWRITTEN = 3, 5  # For each word passed over.
_JUMP = 250
_PAIR = 1 << 32  # A score and the number of the pair that made it are one integer.


class Word(NamedTuple):
    key: str
    sentence: int
    at: int  # In the sentence's text.
    opens: bool
    closes: bool


def words_of(sentences: Sequence[str]) -> list[Word]:
    """Case, punctuation and contractions are the subtitler's choice, so they are ignored."""
    words = []
    for number, sentence in enumerate(sentences):
        own = [(key, one.start()) for one in _WORD.finditer(sentence) for key in _keys(one[0])]
        words += [
            Word(key, number, at, place == 0, place == len(own) - 1)
            for place, (key, at) in enumerate(own)
        ]
    return words


def _keys(word: str) -> list[str]:
    forms = list(_IN_FULL.values())
    plain = word.casefold().replace("’", "'")
    full = _SHORTENED.sub(lambda found: forms[(found.lastindex or 1) - 1], plain)
    return [part[:_STEM] for part in full.split()]


def same_words(heard: Sequence[Word], written: Sequence[Word]) -> list[tuple[int, int]]:
    """Pairs of places in `heard` and `written`, in the order heard."""
    uses = defaultdict(list)
    for place, word in enumerate(written):
        uses[word.key].append(place)
    places = {key: np.array(own) for key, own in uses.items() if len(own) <= _COMMONEST}
    opens, closes = np.array([(word.opens, word.closes) for word in written]).T

    # The best path that ends before each written word, with the price of getting there added back,
    # so that passing over words on either side leaves the array as it is.
    before = np.full(len(written) + 1, -_JUMP * _PAIR)
    last = np.full(len(written) + 1, -_JUMP * _PAIR)  # The paths that end at the last heard word.
    nowhere = ended = np.zeros(0, np.intp)
    best, count, firsts, parents = 0, 1, [], []
    for row, word in enumerate(heard):
        found = places.get(word.key, nowhere)
        price = (_UNHEARD * found + _UNWRITTEN * row) * _PAIR
        paths = np.maximum(before[found] - price, last[found] + _RUNS_ON * _PAIR)
        paths = np.maximum(paths, max(best - _JUMP * _PAIR, 0))
        rarity = 10 * log((len(written) + 2_000) / 20 / max(len(found), 1))
        gain = round(min(max(rarity, _LEAST), _MOST))
        gains = gain + _EDGE * (opens[found] * word.opens) + _EDGE * (closes[found] * word.closes)
        firsts.append(count)
        parents.append((paths % _PAIR).astype(np.uint32))
        paths = (paths // _PAIR + gains) * _PAIR + count + np.arange(len(found))
        count += len(found)
        last[ended] = -_JUMP * _PAIR
        last[ended := found + 1] = paths
        if len(found):
            best = max(best, int(paths.max()))
            onward = paths + price + (_UNHEARD + _UNWRITTEN) * _PAIR
            before[ended] = np.maximum(before[ended], onward)
            np.maximum.accumulate(before, out=before)

    pairs, pair, starts = [], best % _PAIR, np.array(firsts)
    while pair:
        row = int(starts.searchsorted(pair, "right")) - 1
        pairs.append((row, int(places[heard[row].key][pair - firsts[row]])))
        pair = int(parents[row][pair - firsts[row]])
    return pairs[::-1]
