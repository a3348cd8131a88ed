"""What the text model reads in each epoch, and in which batches."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from castlist.text.labels import CHARACTER_KINDS
from castlist.text.windows import CONTEXT, WINDOW, Vocabulary, Window
from castlist.training.text import augment, corpora
from castlist.training.text.example import Example
from castlist.training.text.generated import generate

Batch = list[tuple[Example, list[Window]]]

_STORIES_A_BATCH = 12
_SENTENCE = 24  # A window this short imitates reading one segment at a time.


@dataclass(frozen=True)
class Schedule:
    stories: list[Example]
    novels: list[Example]
    scenes: list[Example]
    pronouns: list[Example]
    names: augment.Names
    vocabulary: Vocabulary

    @classmethod
    def read(cls, data: Path, vocabulary: Vocabulary) -> "Schedule":
        novels = corpora.litbank(data / "litbank")
        pronouns = list(corpora.gap(data / "gap/gap-development.tsv"))
        return cls(
            list(map(corpora.vist, corpora.vist_parts(data / "vist-text/train.json")[0])),
            novels,
            list(corpora.friends(data / "friends/character-identification-dev.json")),
            pronouns,
            augment.Names.collect([*novels, *pronouns]),
            vocabulary,
        )

    def epoch(self, number: int) -> list[Batch]:
        """Every novel, most short stories, some of the scenes and of GAP, and new plain ones."""
        rng = random.Random(number)
        stories = [
            self._respelled(story, rng)
            for place, story in enumerate(self.stories)
            if (place + number) % 4
        ]
        plain = [generate(self.names, rng, rng.randint(3, 12)) for _ in range(len(stories) // 5)]
        plain = [augment.lower_cased(one) if rng.random() < 0.15 else one for one in plain]
        sagas = [generate(self.names, rng, 110) for _ in range(len(stories) // 200)]
        batches = [
            *self._short(stories + plain, rng),
            *([self._read(saga, WINDOW)] for saga in sagas),
            *self._short(self.pronouns[number % 4 :: 4], rng),
            *(batch for novel in self.novels for batch in self._long(novel, rng)),
            *(batch for scene in self.scenes[number % 3 :: 3] for batch in self._long(scene, rng)),
        ]
        rng.shuffle(batches)
        return batches

    def _respelled(self, story: Example, rng: random.Random) -> Example:
        if rng.random() < 0.3:
            story = augment.other_gender(story)
        if rng.random() < 0.12:
            story = augment.with_an_animal(story, rng)
        if rng.random() < 0.75:
            story = augment.named(story, self.names, rng)
        return augment.as_typed(story, rng) if rng.random() < 0.7 else augment.lower_cased(story)

    def _short(self, examples: list[Example], rng: random.Random) -> Iterator[Batch]:
        ordered = sorted(examples, key=lambda e: len(e.passage.words) * rng.uniform(0.93, 1.07))
        for start in range(0, len(ordered), _STORIES_A_BATCH):
            size = _SENTENCE if rng.random() < 0.05 else WINDOW
            yield [
                self._read(example, size) for example in ordered[start : start + _STORIES_A_BATCH]
            ]

    def _long(self, example: Example, rng: random.Random) -> Iterator[Batch]:
        sentences, length = example.passage.sentences, len(example.passage.words)
        start = 0
        while start < length:
            end = start + rng.choice((550, 750, 1100, 1100, 2400))
            end = length if end + 250 > length else sentences.index(sentences[end])
            end = max(end, min(start + 100, length))
            excerpt = example.excerpt(start, end)
            if rng.random() < 0.6:
                excerpt = augment.renamed(excerpt, self.names, rng)
            if rng.random() < 0.15:
                excerpt = augment.as_a_screenplay(excerpt)
            if rng.random() < 0.7:
                excerpt = augment.as_a_script(excerpt, rng)
            if rng.random() < 0.08:
                excerpt = augment.lower_cased(excerpt)
            elif rng.random() < 0.02:
                excerpt = excerpt.rewritten(lambda _, word: [word.upper()])
            if rng.random() < 0.3:
                # A cast is linked with no places in memory.
                labels = [
                    label if label.kind < len(CHARACTER_KINDS) else replace(label, chain=None)
                    for label in excerpt.labels
                ]
                excerpt = replace(excerpt, labels=labels)
            size = 2 * _SENTENCE if rng.random() < 0.04 else rng.randint(WINDOW - 64, WINDOW)
            yield [self._read(excerpt, size, rng.choice((CONTEXT // 4, CONTEXT // 2, CONTEXT)))]
            start = end

    def _read(
        self, example: Example, size: int, context: int = CONTEXT
    ) -> tuple[Example, list[Window]]:
        return example, list(self.vocabulary.windows(example.passage, (), size, context))
