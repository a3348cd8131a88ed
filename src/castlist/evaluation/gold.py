"""Stages that answer from the labels, to show where accuracy is lost."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from castlist.cast import Cast, Mention
from castlist.evaluation.reference import Reference
from castlist.pipeline import Pipeline
from castlist.stages import Constraints, Figure, Reading, Sighting, TextStage, VisionStage
from castlist.story import Story

Gold = Literal["mentions", "chains", "boxes", "identities", "grounding"]


def with_gold(pipeline: Pipeline, reference: Reference, gold: Collection[Gold]) -> Pipeline:
    """Each kind of gold input includes the one before it in its stage; "grounding" includes all."""
    cast = reference.cast
    if "grounding" in gold:
        return replace(pipeline, text=GivenChains(cast), vision=_Sizes(cast), grounding=_Cast(cast))
    if "chains" in gold:
        pipeline = replace(pipeline, text=GivenChains(cast))
    elif "mentions" in gold:
        pipeline = replace(pipeline, text=_Mentions(pipeline.text, cast))
    if {"boxes", "identities"} & set(gold):
        pipeline = replace(pipeline, vision=_Boxes(pipeline.vision, cast, "identities" in gold))
    return pipeline


@dataclass(frozen=True)
class GivenChains:
    """The chains of a cast that was labelled, or made by another resolver."""

    cast: Cast

    def read(
        self, story: Story, constraints: Constraints, given: Sequence[Mention] | None = None
    ) -> Reading:
        # In order of first mention, since the cast's own order would give its ratings away.
        told = sorted(
            (one for one in self.cast.characters if one.mentions), key=lambda c: c.mentions
        )
        ids = {character.id for character in told}
        return Reading(
            [
                replace(one, appearances=(), members=tuple(m for m in one.members if m in ids))
                for one in told
            ]
        )


@dataclass(frozen=True)
class _Mentions:
    linker: TextStage
    cast: Cast

    def read(
        self, story: Story, constraints: Constraints, given: Sequence[Mention] | None = None
    ) -> Reading:
        mentions = [mention for one in self.cast.characters for mention in one.mentions]
        return self.linker.read(story, constraints, mentions)


@dataclass(frozen=True)
class _Boxes:
    vision: VisionStage
    cast: Cast
    with_identities: bool

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        identities = {
            Figure(one.segment, one.xyxy, character.kind, character.kind): one.identity
            for character in self.cast.characters
            for one in character.appearances
        }
        sighting = self.vision.see(story, sorted(identities, key=lambda f: (f.segment, f.xyxy)))
        if not self.with_identities:
            return sighting
        names = [identities[figure] for figure in sighting.figures]
        return replace(sighting, identities=[names.index(name) for name in names])


@dataclass(frozen=True)
class _Sizes:
    cast: Cast

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        sizes = {number: one.size for number, one in enumerate(self.cast.segments) if one.size}
        return Sighting(sizes, [], {}, lambda *_: np.zeros((0, 0), np.float32))


@dataclass(frozen=True)
class _Cast:
    cast: Cast

    def ground(self, cast: Cast, sighting: Sighting, constraints: Constraints) -> Cast:
        gold = {character.id: character for character in self.cast.characters}
        told = [replace(one, appearances=gold.pop(one.id).appearances) for one in cast.characters]
        shown = [replace(gold[key], mentions=(), members=()) for key in sorted(gold)]
        return replace(cast, characters=(*told, *(one for one in shown if one.appearances)))
