"""Head words by rule, for corpora that mark only where a mention begins and ends."""

from collections import Counter
from collections.abc import Iterable

from castlist.text.lexicon import DETERMINERS, PRONOUNS, word_set

Span = tuple[int, int]

_AFTER_THE_HEAD = word_set(
    "of in with who whom whose which that where at on from to by for as about near like than "
    "without under among upon over into behind beyond around whence named called ( -- ; : i he "
    "she they we you"
)


def common_nouns(phrases: Iterable[list[str]]) -> frozenset[str]:
    """The words that end short phrases at least as often as they stand inside them."""
    last: Counter[str] = Counter()
    inner: Counter[str] = Counter()
    for words in phrases:
        if len(words) <= 3 and not _AFTER_THE_HEAD & set(words[1:]):
            last[words[-1]] += 1
            inner.update(words[:-1])
    return frozenset(word for word in last if last[word] * 2 >= inner[word] and word.isalpha())


def find_heads(words: list[str], spans: Iterable[Span], nouns: frozenset[str]) -> dict[Span, int]:
    """Give each span a head of its own, inner spans first. A span left with none is left out."""
    heads: dict[Span, int] = {}
    taken: set[int] = set()
    for start, end in sorted(set(spans), key=lambda span: span[1] - span[0]):
        inner = [span for span in heads if start <= span[0] and span[1] <= end]
        nested = {place for span in inner for place in range(*span)}
        free = [place for place in range(start, end) if place not in taken]
        outer = [place for place in free if place not in nested] or free
        if outer:
            heads[start, end] = _head(words, outer, start, nouns, {span[1] for span in inner})
            taken.add(heads[start, end])
    return heads


def _head(
    words: list[str], places: list[int], start: int, nouns: frozenset[str], inner_ends: set[int]
) -> int:
    core: list[int] = []
    for place in places:
        word = words[place]
        after_noun = bool(core) and words[core[-1]] in nouns
        if word in ("and", "or") and (after_noun or inner_ends & {place, place - 1}):
            return place
        if place > start and (word in _AFTER_THE_HEAD or (after_noun and word in (",", "the"))):
            if core:
                break
        elif word[0].isalnum() or word in PRONOUNS:
            core.append(place)
    known = [place for place in core if words[place] in nouns and words[place] not in DETERMINERS]
    trailing = bool(known) and any(
        words[place].endswith(("ing", "ed")) for place in core if place == known[-1] + 1
    )
    return known[-1] if trailing else (core or places)[-1]
