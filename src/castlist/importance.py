"""How much each character matters, from 1 to 5, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from castlist.boxes import Matrix, areas
from castlist.cast import Cast, Character
from castlist.timing import clock, on_screen, seconds
from castlist.weights import Features, Weights, shipped, weighted

_SHORT_STORY = 80  # Mentions. The weights were fitted on far fewer; past this, counts take over.
_FEW_WORDS = 10  # Mentions and lines.


@dataclass(frozen=True)
class Ranker:
    text: Weights = field(default_factory=lambda: shipped("importance"))
    pictures: Weights = field(default_factory=lambda: shipped("grounding")["importance"])

    def rate(self, cast: Cast, salience: Mapping[str, float]) -> Cast:
        if not cast.characters:
            return cast
        counts, seen = _counts(cast), presence(cast)
        ratings = 1 + 4 * seen / max(seen.max(), 1e-9)
        if cast.video:
            ratings = _video_ratings(cast, counts)
        elif counts.any():
            told = self.from_text(cast, salience) + weighted(picture_features(cast), self.pictures)
            ratings = np.where(counts > 0, told, 1 + 1.5 * seen)
        lines = cast.lines_spoken()
        pictures = sum(segment.size is not None for segment in cast.segments)
        wording = salience if counts.sum() < 2 * _SHORT_STORY else {}
        rated = [
            replace(
                one,
                importance=round(float(np.clip(ratings[row], 1, 5)), 2),
                reasons=tuple(_reasons(cast, one, lines[one.id], wording.get(one.id, 0), pictures)),
            )
            for row in np.argsort(-ratings, kind="stable")
            for one in [cast.characters[row]]
        ]
        return replace(cast, characters=tuple(rated))

    def from_text(self, cast: Cast, salience: Mapping[str, float]) -> Matrix:
        counts = _counts(cast)
        trust = 1 / (1 + (counts.sum() / _SHORT_STORY) ** 2)
        fitted = weighted(text_features(cast, salience), self.text)
        return trust * fitted + (1 - trust) * (1 + 4 * np.sqrt(counts / counts.max()))


def _video_ratings(cast: Cast, counts: Matrix) -> Matrix:
    """Screen time and words count alike, once there are enough words to go by."""
    seen = np.array([seconds(on_screen(one)) for one in cast.characters])
    weights = seen / max(seen.max(), 1e-9) + counts / max(counts.max(), _FEW_WORDS)
    return 1 + 4 * np.sqrt(weights / max(weights.max(), 1e-9))


def text_features(cast: Cast, salience: Mapping[str, float]) -> Features:
    counts = _counts(cast)
    return {
        "frequency": np.sqrt(counts / counts.max()),
        "share": counts / counts.sum(),
        "salience": [salience.get(character.id, 0) for character in cast.characters],
    }


def picture_features(cast: Cast) -> Features:
    return {"presence": presence(cast)}


def presence(cast: Cast) -> Matrix:
    """The share of the pictures that a character is in, each weighted by their size there."""
    pictures = sum(segment.size is not None for segment in cast.segments)
    largest = np.zeros((len(cast.characters), len(cast.segments) if pictures else 0))
    for row, character in zip(largest, cast.characters, strict=True):
        for one in character.appearances:
            if size := cast.segments[one.segment].size:
                row[one.segment] = max(row[one.segment], areas(one.xyxy)[0] / np.prod(size))
    shares: Matrix = np.minimum(largest / 0.4, 1) ** 0.35
    return shares.sum(1) / max(pictures, 1)


def _counts(cast: Cast) -> Matrix:
    return np.array([len(one.mentions) + len(one.speaks) for one in cast.characters], float)


def _reasons(
    cast: Cast, character: Character, lines: int, wording: float, pictures: int
) -> Iterator[str]:
    if character.narrator:
        yield "tells the story"
    if times := len(character.mentions):
        often = {1: "once", 2: "twice"}.get(times, f"{times} times")
        yield f"mentioned {often}"
    elif cast.text:
        yield "never mentioned"
    if lines:
        yield f"speaks {lines} lines" if lines > 1 else "speaks once"
    if abs(wording) >= 1:
        yield "written as central" if wording > 0 else "written as incidental"
    if cast.video:
        seen = seconds(on_screen(character))
        yield f"{clock(max(seen + 0.5, 1))} on screen" if seen else "not found on screen"
    elif shown := len({appearance.segment for appearance in character.appearances}):
        yield f"in {shown} of {pictures} pictures" if pictures > 1 else "in the picture"
    elif pictures:
        yield "not pictured"
