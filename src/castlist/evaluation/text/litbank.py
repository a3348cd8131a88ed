"""LitBank (Bamman, Lewke and Mansoor 2020): all six entity types, exact spans, singletons kept."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from castlist.cast import Mention
from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Scores, Tally
from castlist.evaluation.tables import Table
from castlist.evaluation.text.coreference import COLUMNS, conll_row, coreference_scores
from castlist.readers.files import read_text
from castlist.stages import Constraints, Reading, TextStage
from castlist.story import Segment, Story
from castlist.text.heads import Span, common_nouns, find_heads
from castlist.text.lexicon import PRONOUNS

_PREDICATE = re.compile(
    r"(?:,| ?--|(?: \w+)? ?(?:is|was|am|are|were|been|['’]s|['’]m)(?: \w+){0,2}) "
)
_LAYERS = {"coref": ("MENTION", "COREF"), "quotations": ("QUOTE", "ATTRIB")}


class Record(NamedTuple):
    span: Span  # In tokens.
    chain: str | None
    row: list[str]


class Layer(NamedTuple):
    sentences: list[list[str]]
    records: list[Record]

    @property
    def tokens(self) -> list[str]:
        return [token for sentence in self.sentences for token in sentence]


def documents(folder: Path, part: str) -> list[str]:
    """Of fold 0."""
    return [Path(name).stem for name in read_text(folder / f"splits/0/{part}.ids").split()]


def read_layer(folder: Path, layer: str, name: str) -> Layer:
    record, link = _LAYERS[layer]
    lines = read_text(folder / layer / f"{name}.txt").rstrip().splitlines()
    sentences = [line.split(" ") for line in lines]
    starts = list(accumulate(map(len, sentences), initial=0))
    rows = [line.split("\t") for line in read_text(folder / layer / f"{name}.ann").splitlines()]
    chains = {row[1]: row[2] for row in rows if row[0] == link}
    records = [
        Record((starts[first] + start, starts[last] + end + 1), chains.get(row[1]), row)
        for row in rows
        if row[0] == record
        for first, start, last, end in [map(int, row[2:6])]
    ]
    return Layer(sentences, records)


def litbank_tables(reader: TextStage, folder: Path, part: str) -> list[Table]:
    names = documents(folder, part)
    layers = [read_layer(folder, "coref", name) for name in names]
    nouns = common_nouns(one.row[6].lower().split() for layer in layers for one in layer.records)
    scores: dict[str, list[tuple[str, Scores]]] = defaultdict(list)
    for name, layer in zip(names, layers, strict=True):
        story, spans = _typed(layer.sentences)
        gold: dict[object, set[Hashable]] = defaultdict(set)
        for (start, end), chain, _ in layer.records:
            gold[chain or (start, end)].add((spans[start][0], spans[end - 1][1]))
        words = [token.lower() for token in layer.tokens]
        heads = find_heads(words, [record.span for record in layer.records], nouns)
        given = [Mention(spans[a][0], spans[b - 1][1], spans[at]) for (a, b), at in heads.items()]
        for row, mentions in (("Predicted mentions", None), ("Gold mentions", given)):
            reading = reader.read(story, Constraints(), mentions)
            found = _chains(reading, story.text)
            own = coreference_scores([set(one) for one in found.values()], list(gold.values()))
            quotes = read_layer(folder, "quotations", name).records
            right = list(_speakers(reading, found, gold, quotes, spans))
            scores[row].append((name, own | {"speakers": Tally.rate(sum(right), len(right))}))
    rows = {
        row: [*conll_row(own), Bootstrap(own).estimate("speakers", "recall")]
        for row, own in scores.items()
    }
    return [Table(f"LitBank, fold 0, {part}", [*COLUMNS, "Speaker accuracy"], dict(rows))]


def _chains(reading: Reading, text: str) -> dict[str, set[Span]]:
    """In LitBank's convention, the "a soldier" of "he was a soldier" is in no chain."""
    chains = defaultdict(set)
    for character in reading.characters:
        mentions = character.mentions
        for last, mention in pairwise([*mentions[:1], *mentions]):
            gap = text[last.end : min(mention.start, last.end + 40)]
            apart = _PREDICATE.fullmatch(gap) and text[slice(*mention.head)].islower()
            apart = apart and text[slice(*mention.head)] not in PRONOUNS
            chains[f"{mention}" if apart else character.id].add((mention.start, mention.end))
    return chains


def _speakers(
    reading: Reading,
    found: dict[str, set[Span]],
    gold: dict[object, set[Hashable]],
    quotes: Sequence[Record],
    spans: Sequence[Span],
) -> Iterator[bool]:
    """A speaker is right if more of their mentions are in the labelled chain than in any other."""
    for (start, _), chain, _ in quotes:
        place = spans[min(start + 1, len(spans) - 1)][0]
        said = next((q.character for q in reading.quotations if q.start <= place < q.end), None)
        own = found.get(said or "")
        yield bool(own and max(gold, key=lambda key: len(gold[key] & own)) == chain)


def _typed(sentences: Sequence[Sequence[str]]) -> tuple[Story, list[Span]]:
    """The tokens as they were typed, and the place of each. The paragraphs are lost."""
    text, spans, segments = "", list[Span](), []
    quoted, tight = {'"': False, "'": False}, True
    for sentence in sentences:
        first = len(spans)
        for token in sentence:
            before = text[-1:]
            closes = token in ("”", "’", ")") or quoted.get(token, False)
            closes = closes or (token == "'" and before == "s")
            if token in quoted:
                quoted[token] = not closes
            attached = (
                token[:1] in ",.;:!?"
                or (len(token) > 1 and token[0] in "'’")
                or token[1:] in ("'t", "’t")
            )
            text += "" if tight or closes or attached else " "
            spans.append((len(text), len(text) + len(token)))
            text += token
            tight = token in ("“", "‘", "(", *quoted) and not closes
        segments.append(Segment(text[spans[first][0] :]))
    return Story(segments, text), spans
