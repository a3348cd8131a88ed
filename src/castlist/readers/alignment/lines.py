"""Which line of a script each stretch of heard words is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from castlist.readers.alignment.words import Word

_SHARE = 0.4  # Of a line's words, or of its subtitle's, that must be the other's.
_ADDED = 4  # Words that an actor may add to either end of a line.
_ALIKE = 0.45  # By their letters, for lines that have little but their place in common.
_NEAR = 4  # Lines between two that are heard, among which such a line is looked for.


@dataclass
class Take:
    """One saying of a line: the heard words from `start` to `stop`."""

    line: int
    start: int
    stop: int
    shared: int = 0  # Words.
    head: int = 0  # Words of the line before the first that is shared,
    tail: int = 0  # and after the last.


def find_takes(
    heard: Sequence[Word], written: Sequence[Word], pairs: Sequence[tuple[int, int]]
) -> list[Take]:
    """In the order heard. They do not overlap."""
    sentences, lines = _spans(heard), _spans(written)
    takes = []
    for own in _by_line(pairs, written):
        (start, first), (end, last) = own[0], own[-1]
        line = lines[written[first].sentence]
        said = sentences[heard[end].sentence].stop - sentences[heard[start].sentence].start
        if len(own) >= _SHARE * len(line) or (len(own) > 1 and len(own) > _SHARE * said):
            edges = first - line.start, line.stop - 1 - last
            takes.append(Take(written[first].sentence, start, end + 1, len(own), *edges))
    takes += [
        take
        for before, after in pairwise(takes)
        for take in _reworded(before, after, heard, written, sentences, lines)
    ]
    takes.sort(key=lambda take: take.start)
    _widen(takes, heard, sentences)
    return takes


def _spans(words: Sequence[Word]) -> dict[int, range]:
    counts = Counter(word.sentence for word in words)
    return {
        word.sentence: range(place, place + counts[word.sentence])
        for place, word in enumerate(words)
        if word.opens
    }


def _by_line(
    pairs: Sequence[tuple[int, int]], written: Sequence[Word]
) -> Iterator[list[tuple[int, int]]]:
    """A line that is begun again is another take."""
    for _, group in groupby(pairs, lambda pair: written[pair[1]].sentence):
        own: list[tuple[int, int]] = []
        for pair in group:
            if own and pair[1] <= own[-1][1]:
                yield own
                own = []
            own.append(pair)
        yield own


def _reworded(
    before: Take,
    after: Take,
    heard: Sequence[Word],
    written: Sequence[Word],
    sentences: dict[int, range],
    lines: dict[int, range],
) -> Iterator[Take]:
    """Sentences between two takes that are spelt much like the lines between them."""
    if not 1 < after.line - before.line <= _NEAR + 1:
        return
    free = [line for line in range(before.line + 1, after.line) if line in lines]
    for number in range(heard[before.stop - 1].sentence + 1, heard[after.start].sentence):
        if free and (span := sentences.get(number)):
            said = _spelt(heard, span)
            alike, line = max(
                (SequenceMatcher(None, said, _spelt(written, lines[line])).ratio(), line)
                for line in free
            )
            if alike >= _ALIKE:
                yield Take(line, span.start, span.stop)
                free = [other for other in free if other > line]


def _spelt(words: Sequence[Word], span: range) -> str:
    return " ".join(words[place].key for place in span)


def _widen(takes: Sequence[Take], heard: Sequence[Word], sentences: dict[int, range]) -> None:
    """Give each take the rest of its sentences, unless that is long enough to be another line."""
    for before, after in pairwise([None, *takes, None]):
        start, stop = before.stop if before else 0, after.start if after else len(heard)
        end = min(sentences[heard[start - 1].sentence].stop, stop) if before else start
        begin = max(sentences[heard[stop].sentence].start, start) if after else stop
        if before and after and begin < end:
            if stop - start <= before.tail + after.head + _ADDED:
                share = (before.tail + 0.1) / (before.tail + after.head + 0.2)
                before.stop = after.start = start + round(share * (stop - start))
            continue
        if before and end - start <= before.tail + _ADDED:
            before.stop = end
        if after and stop - begin <= after.head + _ADDED:
            after.start = begin
