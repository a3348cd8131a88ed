"""Look at each photo once, however many stories use it and in whatever order."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from castlist.pictures import load_picture, picture_size
from castlist.runtime.hashes import sha256
from castlist.stages import GIST, Figure, Floats, Sighting, VisionStage
from castlist.story import Picture, Story
from castlist.vision.phrases import PhraseMatcher
from castlist.vision.sizes import DESCRIBED_CROP, WORKING_SIDE


class _Seen(NamedTuple):
    size: tuple[int, int]
    figures: list[Figure]
    looks: dict[str, Floats]
    gist: Floats  # Of the whole photo.


class SharedPhotos:
    """A vision stage that remembers what another has seen."""

    def __init__(self, vision: VisionStage, matcher: PhraseMatcher) -> None:
        self._vision, self._matcher = vision, matcher
        self._keys: dict[Path | int, str] = {}
        self._seen: dict[str, _Seen] = {}

    def key(self, picture: Picture) -> str:
        """From its content, so that a copy is the same photo. It fails for most bad files."""
        source = picture if isinstance(picture, Image) else Path(picture)
        name = source if isinstance(source, Path) else id(source)
        if name not in self._keys:
            self._keys[name] = _digest(source)
        return self._keys[name]

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        if given is not None:
            return self._vision.see(story, given)
        parts = dict(zip(story.pictures, self._parts(story), strict=True))
        cues = next(iter(parts.values())).looks
        looks = {cue: np.concatenate([one.looks[cue] for one in parts.values()]) for cue in cues}
        return Sighting(
            {segment: part.size for segment, part in parts.items()},
            [replace(one, segment=at) for at, part in parts.items() for one in part.figures],
            looks,
            lambda phrases, figures: self.phrases(phrases) @ looks[GIST][list(figures)].T,
        )

    def gists(self, story: Story) -> Floats:
        return np.stack([part.gist for part in self._parts(story)])

    def phrases(self, phrases: Sequence[str]) -> Floats:
        return self._matcher.phrases([phrase.lower() for phrase in phrases])

    def forget(self, key: str) -> None:
        self._seen.pop(key, None)

    def _parts(self, story: Story) -> list[_Seen]:
        keys = [self.key(picture) for picture in story.pictures.values()]
        pictures = zip(keys, story.pictures.values(), strict=True)
        if new := {key: picture for key, picture in pictures if key not in self._seen}:
            sighting = self._vision.see(Story.from_pictures(list(new.values())))
            for segment, (key, source) in enumerate(new.items()):
                own = [n for n, one in enumerate(sighting.figures) if one.segment == segment]
                picture = load_picture(source, WORKING_SIDE)
                self._seen[key] = _Seen(
                    picture.size,
                    [sighting.figures[number] for number in own],
                    {cue: vectors[own] for cue, vectors in sighting.looks.items()},
                    self._matcher.crops([picture.crop((0, 0, *picture.size), DESCRIBED_CROP)])[0],
                )
        return [self._seen[key] for key in keys]


def _digest(source: Path | Image) -> str:
    if isinstance(source, Path):
        picture_size(source)
        return sha256(source)
    picture = load_picture(source, WORKING_SIDE)
    return hashlib.sha256(repr(picture.size).encode() + picture.image.tobytes()).hexdigest()
