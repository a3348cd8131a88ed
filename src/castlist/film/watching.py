"""One pass over a video, to its shots and tracks. An interrupted pass goes on where it stopped."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from castlist import progress
from castlist.cast import Stretch
from castlist.film.tracks import Sight, Track, follow
from castlist.media.sampling import Take, takes
from castlist.runtime.journal import Journal
from castlist.runtime.threads import side_by_side
from castlist.story import Footage
from castlist.vision.eyes import Eyes
from castlist.vision.sizes import FRAME_SIDE

_LAYOUT = 1  # Raise it whenever the same video would give other parts.


class Watched(NamedTuple):
    shots: list[Stretch]
    tracks: list[Track]  # In time order.


class _Part(NamedTuple):
    end: float
    ends_shot: bool
    tracks: list[Track]


def watch(eyes: Eyes, footage: Footage, cues: Sequence[float]) -> Watched:
    def look(take: Take) -> bytes:
        return _packed(_Part(take.beats[-1].end, take.ends_shot, follow(eyes, take)))

    journal = Journal(footage.path, f"watching {_LAYOUT} {cues}")
    parts = [_unpacked(part) for part in journal.parts()]
    with progress.task(f"Watching {footage.path.name}", footage.duration) as done:
        done(start := parts[-1].end if parts else 0.0)
        rest = takes(footage.path, footage.duration, cues, FRAME_SIDE, start)
        for part in side_by_side(look, rest):
            journal.add(part)
            parts.append(_unpacked(part))
            done(parts[-1].end)
    journal.remove()
    cuts = [0.0, *(part.end for part in parts if part.ends_shot)]
    return Watched(list(pairwise(cuts)), [track for part in parts for track in part.tracks])


def _packed(part: _Part) -> bytes:
    """A line of JSON, then the tracks' looks in half precision."""
    tracks = [(one.kind, one.label, one.sights) for one in part.tracks]
    looks = np.array([one.look for one in part.tracks], "<f2")
    return json.dumps([part.end, part.ends_shot, tracks]).encode() + b"\n" + looks.tobytes()


def _unpacked(packed: bytes) -> _Part:
    line, _, numbers = packed.partition(b"\n")
    end, ends_shot, written = json.loads(line)
    looks = np.split(np.frombuffer(numbers, "<f2").astype(np.float32), len(written) or 1)
    tracks = [
        Track(kind, label, [Sight(a, b, time, tuple(box)) for a, b, time, box in sights], look)
        for (kind, label, sights), look in zip(written, looks, strict=False)
    ]
    return _Part(end, ends_shot, tracks)
