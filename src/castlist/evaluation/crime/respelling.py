"""The same cases under other names, and as their scripts spell them."""

import ast
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nicknames import NickNamer

from castlist.cases import Case, Sentence, word_starts
from castlist.readers.table import read_records
from castlist.story import Segment
from castlist.text.lexicon import PRONOUNS, TITLES, word_set

_NOT_NAMES = PRONOUNS.keys() | TITLES | word_set("who someone somebody one two both man woman")
_SPEECH = re.compile(r"\s*\[\[(.*?)\]\](.*)")


def renamed(cases: Sequence[Case]) -> list[Case]:
    """A name is a word that is labelled as a person, or a speaker, and never follows "the"."""
    text = " ".join(one.segment.text for case in cases for one in case.sentences)
    common = set(re.findall(r"\b(?:the|an?|his|her|my|your) (?=(\S+))", text))
    pool = sorted(name for name in NickNamer().nickname_lookup if name.isalpha() and len(name) > 3)
    return [
        _renamed(case, common, random.Random(case.episode).sample(pool, len(pool)))
        for case in cases
    ]


def _renamed(case: Case, common: set[str], pool: list[str]) -> Case:
    speakers = {one.segment.speaker or "" for one in case.sentences} - {""}
    people = {
        word
        for segment, _, marked, *_ in case.sentences
        for words in [segment.text.split(" ")]
        for word, start in zip(words, word_starts(words), strict=False)
        if start in marked and word.isalpha() and len(word) > 2
    }
    # "The Collins house" must not hide that "collins" ends "tinacollins".
    names = {word for word in speakers | people if word not in common | _NOT_NAMES}
    new: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        if name not in new:
            first, last = pool.pop(), pool.pop()
            new[name] = first + last if len(name) > 8 else first
            for part in sorted(people - new.keys() - _NOT_NAMES):
                if len(name) > len(part) + 2 and (name.startswith(part) or name.endswith(part)):
                    new[name], new[part] = first + last, first if name.startswith(part) else last
    sentences = []
    for sentence in case.sentences:
        old = sentence.segment.text.split(" ")
        words = [new.get(word, word) for word in old]
        moved = dict(zip(word_starts(old), word_starts(words), strict=True))
        speaker = new.get(sentence.segment.speaker or "", sentence.segment.speaker)
        segment = replace(sentence.segment, text=" ".join(words), speaker=speaker)
        places = (frozenset(moved[at] for at in own) for own in sentence[1:4])
        marked, anyone, suspected = places
        sentences.append(Sentence(segment, marked, anyone, suspected, *sentence[4:]))
    return replace(case, sentences=sentences)


def as_written(path: Path) -> list[Segment]:
    """An episode from the corpus's file of scenes, which keeps capitals and punctuation."""
    segments = []
    for row in read_records(path):
        for line in ast.literal_eval(row["scene_text"]):
            speech = _SPEECH.fullmatch(line)
            text, speaker = (speech[2], speech[1].replace("_", " ")) if speech else (line, None)
            segments.append(Segment(text.strip(" ()"), speaker=speaker, scene=row["scene_id"]))
    return segments
