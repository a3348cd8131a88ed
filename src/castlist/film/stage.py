"""The film stage: watch a video, and give the characters their appearances and lines."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from castlist.boxes import areas
from castlist.cast import Appearance, Cast, CastSegment, Character, Video
from castlist.film.calls import find_calls
from castlist.film.individuals import Individual, Phrases, join, recognisable
from castlist.film.naming import name_individuals
from castlist.film.portraits import portrayed, with_portrayed
from castlist.film.screen import Screen, facing
from castlist.film.speakers import with_speakers
from castlist.film.tracks import Sight, look_at_portrait
from castlist.pictures import load_picture
from castlist.story import Footage
from castlist.timing import spoken_times
from castlist.vision.eyes import Eyes
from castlist.vision.sizes import FRAME_SIDE

# Someone without a name is background unless they once fill this share of the frame,
_LARGE = {"person": 0.05, "animal": 0.05, "vehicle": 0.1}
_SEEN, _LONG = 1 / 80, 8.0  # and face us for this share of the video or for so many seconds.
_GLIMPSE = 1.0  # Seconds that are too few in any video but the shortest.


@dataclass(frozen=True)
class Viewer:
    eyes: Eyes

    def watch(self, cast: Cast, footage: Footage) -> Cast:
        from castlist.film.watching import watch  # FFmpeg loads only for a video.

        eyes, phrases = self.eyes, self.eyes.matcher.phrases
        eyes.open(phrases=True)
        portraits = [
            (name, look_at_portrait(eyes, load_picture(file, FRAME_SIDE)))
            for name, file in footage.portraits
        ]
        cues = sorted({segment.time[0] for segment in cast.segments if segment.time})
        shots, tracks = watch(eyes, footage, cues)
        cast = replace(
            cast,
            segments=cast.segments or tuple(CastSegment(0, 0, time=shot) for shot in shots),
            video=Video(footage.path.name, footage.duration, footage.size, tuple(shots)),
        )
        individuals = join(list(recognisable(tracks, phrases)), {start for start, _ in shots})
        cast, owners = with_portrayed(cast, portrayed(individuals, portraits))
        calls, screen = find_calls(cast), Screen(individuals, footage.size, phrases)
        owners = name_individuals(cast, calls, screen, phrases, owners)
        unnamed = _unnamed([one for one in individuals if one not in owners], footage, phrases)
        owners |= {one: character.id for one, character in unnamed.items()}
        cast = replace(cast, characters=(*cast.characters, *unnamed.values()))
        return with_speakers(_with_appearances(cast, owners), calls, screen, owners)


def _unnamed(
    individuals: Sequence[Individual], footage: Footage, phrases: Phrases
) -> dict[Individual, Character]:
    characters, seen = dict[Individual, Character](), Counter[str]()
    for one in sorted(individuals, key=lambda one: -one.seconds):
        largest = areas([sight.xyxy for sight in one.sights]).max() / np.prod(footage.size)
        faces = max(facing(track, phrases) for track in one.tracks) if one.kind == "person" else 1
        seen_long = one.seconds * faces >= min(_SEEN * footage.duration, _LONG)
        glimpsed = one.seconds < min(_GLIMPSE, footage.duration / 2)
        if largest >= _LARGE[one.kind] and seen_long and not glimpsed:
            noun = Counter(track.label for track in one.tracks).most_common(1)[0][0]
            seen[noun] += 1
            name = f"Unnamed {noun} {seen[noun]}"
            characters[one] = Character(f"f{len(characters)}", name, kind=one.kind)
    return characters


def _with_appearances(cast: Cast, owners: Mapping[Individual, str]) -> Cast:
    """An appearance goes with the last segment that has begun, or with the first."""
    starts = list(accumulate((start for start, _ in spoken_times(cast)), max))
    found = defaultdict[str, list[Sight]](list)
    for one, key in owners.items():
        found[key] += one.sights
    characters = (
        replace(
            one,
            appearances=tuple(
                Appearance(max(bisect_right(starts, time) - 1, 0), box, one.id, time, (start, end))
                for start, end, time, box in sorted(found[one.id])
            ),
        )
        for one in cast.characters
    )
    return replace(cast, characters=tuple(characters))
