"""Join tracks from shot to shot into individuals."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from castlist.boxes import iou
from castlist.cast import Kind
from castlist.film.tracks import Sight, Track
from castlist.grounding.identities import cluster
from castlist.stages import Floats
from castlist.vision.sizes import GIST_WIDTH

Phrases = Callable[[Sequence[str]], Floats]  # SigLIP's vector for each.

# Likeness is the mean of two cosines. Of strangers at one event, a tenth pass this.
_SAME = 0.73
_UNLIKE = 0.6  # And half of them pass this.
_BLOCK = 500  # Tracks that are joined at a time, to as many of the individuals seen longest.
_PEOPLE = ("a person", "a man", "a woman", "a person's face", "a person seen from behind")
_NOBODY = ("an object", "a blurry texture", "a hand")
_BENEFIT = 0.005  # Of the doubt, in SigLIP's cosine, that the detector gets for one sight.


@dataclass(frozen=True, eq=False)
class Individual:
    tracks: tuple[Track, ...]

    @property
    def kind(self) -> Kind:
        return self.tracks[0].kind

    @cached_property
    def sights(self) -> list[Sight]:
        return sorted(sight for track in self.tracks for sight in track.sights)

    @cached_property
    def seconds(self) -> float:
        return sum(sight.end - sight.start for sight in self.sights)

    @cached_property
    def look(self) -> Floats:
        """The product of two such means is the mean product of their tracks."""
        return np.mean([track.look for track in self.tracks], 0)

    @property
    def gist(self) -> Floats:
        return self.look[-GIST_WIDTH:]


def likeness(ones: Sequence[Floats], others: Sequence[Floats]) -> Floats:
    return np.array(ones) @ np.array(others).T / 2


def recognisable(tracks: Sequence[Track], phrases: Phrases) -> Iterator[Track]:
    """SigLIP's second opinion. The detector takes blurs for people, and people for birds."""
    for track in tracks:
        own, person, nobody = (
            (phrases(words) @ track.gist).max()
            for words in ([f"a {track.label}"], _PEOPLE, _NOBODY)
        )
        benefit = _BENEFIT * min(len(track.sights), 3) ** 1.5
        if track.kind != "person" and own + benefit >= max(person, nobody):
            yield track
        elif person + benefit >= nobody:
            yield replace(track, kind="person", label="person")


def join(tracks: Sequence[Track], cuts: Collection[float]) -> list[Individual]:
    """A block at a time, so that time and memory grow no faster than the video."""
    fresh, known = _within_shots(tracks, cuts), list[Individual]()
    for start in range(0, len(fresh), _BLOCK):
        known.sort(key=lambda one: -one.seconds)
        known[:_BLOCK] = _joined(known[:_BLOCK] + fresh[start : start + _BLOCK])
    return sorted(known, key=lambda one: one.sights[0])


def _within_shots(tracks: Sequence[Track], cuts: Collection[float]) -> list[Individual]:
    """A track goes on with one that ended in its place, if they are not plainly two people."""
    runs: list[list[Track]] = []
    ending: dict[float, list[list[Track]]] = defaultdict(list)
    for track in tracks:
        start, *_, box = track.sights[0]
        for run in () if start in cuts else ending[start]:
            last = run[-1]
            near = last.kind == track.kind and iou(last.sights[-1].xyxy, box)[0, 0] > 0.5
            if near and last.sights[-1].end == start and last.look @ track.look / 2 > _UNLIKE:
                break
        else:
            runs.append(run := [])
        run.append(track)
        ending[track.sights[-1].end].append(run)
    return [Individual(tuple(run)) for run in runs]


def _joined(ones: Sequence[Individual]) -> list[Individual]:
    kinds = np.array([one.kind for one in ones])
    apart = kinds[:, None] != kinds
    together = defaultdict(list)
    for row, one in enumerate(ones):
        for sight in one.sights:
            together[sight.time].append(row)
    for rows in together.values():
        apart[np.ix_(rows, rows)] = True
    looks = [one.look for one in ones]
    groups = defaultdict[int, list[Track]](list)
    for one, label in zip(ones, cluster(likeness(looks, looks), apart, (), _SAME), strict=True):
        groups[label] += one.tracks
    return [Individual(tuple(group)) for group in groups.values()]
