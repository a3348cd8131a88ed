"""A published system at work on one story. It marks sentences, and knows of no suspects."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from castlist.baselines.frermann.inputs import Inputs, embed
from castlist.cases import Case
from castlist.runtime.archive import Archive
from castlist.stages import Floats
from castlist.story import Segment, Story
from castlist.verdict import Marking
from castlist.whodunit.following import sensed_alone, sensed_in
from castlist.whodunit.senses import Senses


class Published(Protocol):
    @property
    def senses(self) -> Senses: ...

    def marks(self, case: Case, inputs: Inputs) -> list[bool]: ...

    def follow(self, sentences: Iterable[tuple[Segment, Floats]]) -> Iterator[tuple[float, bool]]:
        """Each sentence's chance and mark, before the next is read."""

    def pack(self) -> Archive: ...


def follow(system: Published, model: Path, story: Story | Iterable[Segment]) -> Iterator[Marking]:
    sentences: Iterable[tuple[Segment, Floats]]
    if isinstance(story, Story):
        sentences = zip(story.segments, sensed_in(story, system.senses, model, embed), strict=True)
    else:
        sensed = sensed_alone(system.senses, model)
        sentences = ((segment, sensed) for segment in story)
    for number, (chance, marked) in enumerate(system.follow(sentences)):
        yield Marking(number, round(chance, 4), marked)
