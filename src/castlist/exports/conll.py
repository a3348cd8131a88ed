"""Chains in the twelve columns of CoNLL-2012. A chain's number is its character's rank."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from urllib.parse import quote

from castlist.cast import Cast
from castlist.exports.pieces import Pieces, writable
from castlist.text.words import Word, covering, split_words


def write(casts: Mapping[str, Cast]) -> Pieces:
    for name, cast in casts.items():
        # Readers split at spaces, end the name at a bracket, and skip a line that begins with #.
        document = re.sub(r"[\s()#%]", lambda found: quote(found[0]), writable(name))
        lines = [f"#begin document ({document}); part 000", *_lines(document, cast)]
        yield "stories.conll", "\n".join([*lines, "#end document", ""])


def _lines(document: str, cast: Cast) -> Iterator[str]:
    words = list(_words(cast))
    spans = _spans(cast, words)
    marks, inside = defaultdict[int, list[str]](list), set[int]()
    # Inner spans first: on any word they open last and close first.
    for (first, end), rank in sorted(spans.items(), key=lambda item: item[0][1] - item[0][0]):
        inside.update(range(first + 1, end))
        marks[first].insert(0, f"({rank})" if end - first == 1 else f"({rank}")
        if end - first > 1:
            marks[end - 1].append(f"{rank})")
    speakers, began = _speakers(cast, words), 0
    for at, word in enumerate(words):
        text, chains = writable(cast.text[word.start : word.end]), "|".join(marks[at]) or "-"
        yield f"{document}\t0\t{at - began}\t{text}\t-\t*\t-\t-\t-\t{speakers[at]}\t*\t{chains}"
        # A mention may not leave its sentence, so one that does joins the two.
        if at + 1 == len(words) or (words[at + 1].segment != word.segment and at + 1 not in inside):
            began = at + 1
            yield ""


def _words(cast: Cast) -> Iterator[Word]:
    """castlist's own words, cut wherever a mention begins or ends."""
    mentions = (mention for one in cast.characters for mention in one.mentions)
    cuts = {place for one in mentions for place in (one.start, one.end)}
    cuts |= {place for one in cast.segments for place in (one.start, one.end)}
    for start, end in pairwise(sorted(cuts)):
        for word in split_words(cast.text[start:end], cast.segment_at(start)):
            yield word._replace(start=start + word.start, end=start + word.end)


def _spans(cast: Cast, words: list[Word]) -> dict[tuple[int, int], int]:
    """Ranks by range of words, less the two things that the brackets cannot say.

    A span has one chain, and two spans of a chain nest or lie apart.
    """
    spans: dict[tuple[int, int], int] = {}
    for rank, character in enumerate(cast.characters, 1):
        ends: list[int] = []
        own = {covering(words, one.start, one.end) for one in character.mentions}
        for first, end in sorted(own, key=lambda span: (span[0], -span[1])):
            ends = [one for one in ends if one > first]
            if first < end <= min(ends, default=end) and (first, end) not in spans:
                spans[first, end] = rank
                ends.append(end)
    return spans


def _speakers(cast: Cast, words: list[Word]) -> list[str]:
    """For each word, who speaks its innermost quotation, or else its segment's label."""
    names = {one.id: one.name for one in cast.characters}
    speakers = [cast.segments[word.segment].speaker for word in words]
    for quotation in sorted(cast.quotations, key=lambda one: (one.start, -one.end)):
        first, end = covering(words, quotation.start, quotation.end)
        speakers[first:end] = [names.get(quotation.character or "")] * (end - first)
    return ["_".join(writable(one or "").split()) or "-" for one in speakers]
