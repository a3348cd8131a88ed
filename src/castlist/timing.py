"""When each character of a video is on screen, and when they speak."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, pairwise

from castlist.cast import Cast, CastSegment, Character, Stretch


def with_times(cast: Cast) -> Cast:
    """It comes last, so that it holds for the characters as a user's corrections left them."""
    if not cast.video:
        return cast
    times, segments, characters = spoken_times(cast), list(cast.segments), []
    for one in cast.characters:
        seen, heard = on_screen(one), merged(times[number] for number in one.speaks)
        characters.append(
            replace(
                one,
                on_screen=seen,
                screen_time=seconds(seen),
                speaking_time=seconds(heard),
                first_appearance=seen[0][0] if seen else None,
            )
        )
        for number in one.speaks:
            if segments[number].speaker_inferred:
                segments[number] = replace(segments[number], speaker=one.name)
    segments = [one if one.speaker else replace(one, speaker_inferred=False) for one in segments]
    return replace(cast, segments=tuple(segments), characters=tuple(characters))


def on_screen(character: Character) -> tuple[Stretch, ...]:
    return merged(one.during for one in character.appearances if one.during)


def merged(stretches: Iterable[Stretch]) -> tuple[Stretch, ...]:
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif end > start:
            joined.append((start, end))
    return tuple(joined)


def seconds(stretches: Iterable[Stretch]) -> float:
    return round(sum((end - start for start, end in stretches), 0.0), 3)


def spoken_times(cast: Cast) -> list[Stretch]:
    """Each segment's own time within the video. Sentences that share a cue share it by length."""
    last = cast.video.duration if cast.video else float("inf")
    segments = cast.segments
    breaks = [n for n in range(1, len(segments)) if not _shares_a_cue(*segments[n - 1 : n + 1])]
    times: list[Stretch] = []
    for first, after in pairwise([0, *breaks, len(segments)] if segments else []):
        run = [
            (one.time or (0.0, 0.0), max(one.end - one.start, 1)) for one in segments[first:after]
        ]
        start, end = run[0][0][0], max(time[1] for time, _ in run)
        reached = list(accumulate((length for _, length in run), initial=0))
        edges = [start + (end - start) * part / reached[-1] for part in reached]
        for place, ((before, _), (following, _)) in enumerate(pairwise(run), 1):
            edges[place] = min(max(edges[place], following[0]), before[1])
        times += pairwise(round(min(max(edge, 0), last), 3) for edge in accumulate(edges, max))
    return times


def clock(time: float) -> str:
    """As a player shows it: 2:05, or 1:02:05."""
    minutes, second = divmod(int(time), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{second:02}"
        if minutes >= 60
        else f"{minutes}:{second:02}"
    )


def _shares_a_cue(before: CastSegment, segment: CastSegment) -> bool:
    """Two cues that overlap are two people talking at once, and each keeps its time."""
    if not (before.time and segment.time) or not before.time[0] <= segment.time[0] < before.time[1]:
        return False
    return (
        not segment.opens_paragraph
        or segment.time[0] == before.time[0]
        or segment.time[1] == before.time[1]
    )
