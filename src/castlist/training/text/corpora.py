"""The four training corpora, read from their publishers' layouts into examples."""

import json
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from castlist.evaluation.reference import Reference
from castlist.evaluation.text.litbank import Layer, documents, read_layer
from castlist.evaluation.text.pronouns import gap_rows
from castlist.evaluation.vist_character import read_references
from castlist.text.heads import Span, common_nouns, find_heads
from castlist.text.labels import KINDS, NUMBERS
from castlist.text.lexicon import (
    ANIMALS,
    DETERMINERS,
    PLACEHOLDERS,
    PRONOUNS,
    Sort,
    sort_of,
    word_set,
)
from castlist.text.passage import Passage, Phrase, Turn
from castlist.text.words import covering, split_words
from castlist.training.text.example import UNKNOWN, Example, Label

_LITBANK_KINDS = {"PER": 0, "VEH": 2, "FAC": 3, "LOC": 4, "GPE": 5, "ORG": 6}
_SINGULAR = (Sort.ME, Sort.HE, Sort.SHE)
# LitBank leaves animals unlabelled, which must not teach that they are no characters.
_ANIMALS = ANIMALS | {f"{animal}s" for animal in ANIMALS}
_ANIMALS |= word_set("it its itself beast animal animals creature")


def vist_parts(path: Path) -> tuple[list[Reference], list[Reference]]:
    """The stories to train on, and those of one album in twelve, kept for choosing settings."""
    parts: tuple[list[Reference], list[Reference]] = [], []
    for story in read_references(path):
        parts[zlib.crc32(story.id.rsplit("-", 1)[0].encode()) % 12 == 0].append(story)
    return parts


def vist(story: Reference) -> Example:
    words = list(split_words(story.cast.text))
    lowered = [word.text.lower() for word in words]
    characters = story.cast.characters
    labels = {}
    for character in characters:
        for mention in character.mentions:
            start, end = covering(words, mention.start, mention.end)
            head = covering(words, *mention.head)[1] - 1
            common = lowered[head] in PRONOUNS or lowered[start] in DETERMINERS
            name = 0 if common or character.number != "single" else UNKNOWN
            labels[head] = Label(
                Phrase(start, end, head),
                character.id,
                character=1,
                name=1 if lowered[head] in PLACEHOLDERS else name,
                kind=KINDS.index(character.kind),
                number=NUMBERS.index(character.number),
            )
    return Example(
        Passage([word.text for word in words]),
        list(labels.values()),
        complete=(True, False),
        ratings={character.id: character.importance for character in characters},
        members={one.id: list(one.members) for one in characters if one.number != "single"},
    )


def litbank(folder: Path) -> list[Example]:
    """The training part of fold 0, less Alice, whose whole text is a test of speakers."""
    names = [name for name in documents(folder, "train") if "alice" not in name]
    layers = [read_layer(folder, "coref", name) for name in names]
    nouns = common_nouns(one.row[6].lower().split() for layer in layers for one in layer.records)
    return [
        _litbank_document(layer, read_layer(folder, "quotations", name), nouns)
        for name, layer in zip(names, layers, strict=True)
    ]


def _litbank_document(coref: Layer, quotations: Layer, nouns: frozenset[str]) -> Example:
    def read(layer: Layer) -> Iterator[tuple[Span, str | None, list[str]]]:
        at = _split_tokens(layer.tokens)[1]
        return (((at[start], at[end]), chain, row) for (start, end), chain, row in layer.records)

    words = _split_tokens(coref.tokens)[0]
    lowered = [word.lower() for word in words]
    mentions = {span: (chain, row) for span, chain, row in read(coref)}
    heads = find_heads(lowered, mentions, nouns)
    sizes = Counter(chain for chain, _ in mentions.values() if chain)
    sorts = defaultdict(set)
    for span, head in heads.items():
        sorts[mentions[span][0]].add(sort_of(lowered[head]))
    labels = []
    for span, head in heads.items():
        chain, (*_, kind, form) = mentions[span]
        character = 0 if kind not in ("PER", "VEH") else UNKNOWN
        if kind == "PER" and (form == "PROP" or sizes[chain or ""] > 1):
            character = 1
        number = UNKNOWN
        if chain and kind == "PER" and sorts[chain].intersection(_SINGULAR):
            number = 0
        elif sort_of(lowered[head]) in (Sort.WE, Sort.THEY) or lowered[head] == "and":
            number = 1
        phrase = Phrase(*span, head)
        labels.append(
            Label(phrase, chain, character, 1, int(form == "PROP"), _LITBANK_KINDS[kind], number)
        )
    turns: list[Turn] = []
    for (start, end), chain, _ in sorted(read(quotations)):
        apart = not turns or turns[-1].end <= start
        if apart and words[start] in ('"', "'") and start not in heads.values():
            turns.append(Turn(start, end))
            labels.append(Label(Phrase(start, end, start), chain, 0, 0, exact_span=False))
    return Example(Passage(words, turns), labels, complete=(True, True), doubtful=_ANIMALS)


def friends(path: Path) -> Iterator[Example]:
    """A scene each. Its labels cover head words only, and not every mention."""
    for episode in json.loads(path.read_bytes())["episodes"]:
        for scene in episode["scenes"]:
            words: list[str] = []
            turns, labels = [], []
            for utterance in scene["utterances"]:
                if len(utterance["speakers"]) != 1 or not utterance["tokens"]:
                    continue
                speaker, start = utterance["speakers"][0], len(words)
                words += [speaker.split()[0].strip("#"), ":"]
                labels.append(Label(Phrase(start, start + 1, start), speaker, exact_span=False))
                for tokens, mentions in zip(
                    utterance["tokens"], utterance["character_entities"], strict=True
                ):
                    labels += _friends_labels(tokens, mentions, len(words))
                    words += _split_tokens(tokens)[0]
                turns.append(Turn(start, len(words), 1))
            if turns:
                yield Example(Passage(words, turns), labels)


def _friends_labels(tokens: list[str], mentions: list[Any], offset: int) -> Iterator[Label]:
    at = [offset + place for place in _split_tokens(tokens)[1]]
    for start, end, *people in mentions:
        vague = any(person.startswith("#") for person in people)
        if at[start] < at[end]:
            yield Label(
                Phrase(at[start], at[end], at[end] - 1),
                None if vague else "+".join(sorted(people)),
                character=UNKNOWN if vague else 1,
                kind=0,
                number=UNKNOWN if vague or len(people) > 1 else 0,
                exact_span=False,
            )


def gap(path: Path) -> Iterator[Example]:
    """Two names and a pronoun that is one of them, cut to the sentences that hold the three."""
    for row in gap_rows(path):
        answer = next((name for name in "AB" if row[f"{name}-coref"] == "TRUE"), None)
        words = list(split_words(row["Text"]))
        labels = []
        for column, chain in (("A", "A"), ("B", "B"), ("Pronoun", answer)):
            offset = int(row[f"{column}-offset"])
            start, end = covering(words, offset, offset + len(row[column]))
            label = Label(Phrase(start, end, end - 1), chain, 1, 1, 1, 0, 0, exact_span=False)
            labels.append(replace(label, name=int(column != "Pronoun")))
        if answer and len({label.phrase.head for label in labels}) == 3:
            passage = Passage([word.text for word in words])
            sentences = passage.sentences[:-1]
            held = [sentences[place] for label in labels for place in label.phrase[::2]]
            yield Example(passage, labels).excerpt(
                bisect_left(sentences, min(held)), bisect_right(sentences, max(held))
            )


def _split_tokens(tokens: list[str]) -> tuple[list[str], list[int]]:
    """A corpus's tokens as our words, and where among those each token begins."""
    groups = [[word.text for word in split_words(token)] for token in tokens]
    return [word for group in groups for word in group], list(
        accumulate(map(len, groups), initial=0)
    )
