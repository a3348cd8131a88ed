"""A screenplay or transcript on the clock of a video's subtitles, as the CSI corpus was built."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from castlist.errors import InputError
from castlist.readers.alignment.clock import Span, own_times, span_of
from castlist.readers.alignment.descriptions import Descriptions, is_spoken
from castlist.readers.alignment.lines import Take, find_takes
from castlist.readers.alignment.words import Word, same_words, words_of
from castlist.story import Segment, Story

log = logging.getLogger(__name__)

_AGREEMENT = 0.25  # The share of the shorter side's words that the right script has at least.
_CHANCE = 8  # Words in a row that any long script may have, as in "What are you doing here?"

# With its line's place in the script: None if it is not there, and -1 for a description.
_Placed = tuple[int | None, Segment]


def aligned(script: Story, heard: Sequence[Segment], duration: float) -> list[Segment]:
    """The script's lines at the times when they are heard, and its descriptions between them.

    A line that is not heard is left out, as is a scene of which no line is. What is heard but not
    written stays as the subtitles have it.
    """
    heard = sorted((one for one in heard if span_of(one)[0] < duration), key=_start)
    heard = [replace(one, time=time) for one, time in zip(heard, own_times(heard), strict=True)]
    places = [place for place, one in enumerate(script.segments) if is_spoken(one)]
    written = words_of([script.segments[place].text for place in places])
    said = words_of([one.text if is_spoken(one) else "" for one in heard])
    if not written:
        remedy = "Give a screenplay or transcript that names its speakers"
        raise InputError(script.source, "no dialogue was found in this script", remedy)
    if not said:
        cause = "no speech was found in the video to align this script with"
        raise InputError(
            script.source, cause, "Give the video's subtitles, or leave the script out"
        )
    takes = find_takes(said, written, same_words(said, written))
    _check_agreement(takes, len(said), len(written), script.source)
    if unheard := len(places) - len({take.line for take in takes}):
        message = "%s: %d of its %d sentences of dialogue are not in the video, and are left out."
        log.info(message, script.source, unheard, len(places))

    placed: list[_Placed] = []
    for take in takes:
        time = _when(heard, said, take.start, take.stop)
        placed.append((places[take.line], replace(script.segments[places[take.line]], time=time)))
    placed += [(None, one) for one in _unwritten(heard, said, takes)]
    placed.sort(key=lambda one: _start(one[1]))
    segments = sorted(_described(script, placed, duration), key=lambda one: _start(one[1]))
    return list(_finished(segments, duration))


def _start(segment: Segment) -> float:
    return span_of(segment)[0]


def _check_agreement(takes: Sequence[Take], said: int, written: int, source: str) -> None:
    shared, shorter = sum(take.shared for take in takes), min(said, written)
    if shared < max(_AGREEMENT * shorter, min(_CHANCE, shorter / 2)):
        cause = f"this script has only {shared:,} of the {said:,} words that are said in the video"
        remedy = "Check that it is the script of this video, in the language of the subtitles"
        raise InputError(source, cause, remedy)


def _letters(heard: Sequence[Segment], said: Sequence[Word], start: int, stop: int) -> slice:
    """Where some words begin in their first sentence, and end in their last."""
    first, last = said[start], said[stop - 1]
    end = len(heard[last.sentence].text) if last.closes else said[stop].at
    return slice(0 if first.opens else first.at, end)


def _when(heard: Sequence[Segment], said: Sequence[Word], start: int, stop: int) -> Span:
    def moment(sentence: Segment, letter: int) -> float:
        began, ended = span_of(sentence)
        return began + (ended - began) * letter / len(sentence.text)

    letters = _letters(heard, said, start, stop)
    first, last = heard[said[start].sentence], heard[said[stop - 1].sentence]
    return moment(first, letters.start), moment(last, letters.stop)


def _unwritten(
    heard: Sequence[Segment], said: Sequence[Word], takes: Sequence[Take]
) -> Iterator[Segment]:
    """Sounds, and the sentences or parts of sentences that are no line of the script."""
    worded = {word.sentence for word in said}
    yield from (one for number, one in enumerate(heard) if number not in worded)
    taken = {place for take in takes for place in range(take.start, take.stop)}
    runs = groupby(range(len(said)), lambda place: (place in taken, said[place].sentence))
    for (is_taken, number), group in runs:
        own = list(group)
        words = own[0], own[-1] + 1
        if not is_taken and (text := heard[number].text[_letters(heard, said, *words)].strip()):
            yield replace(heard[number], text=text, time=_when(heard, said, *words))


def _described(script: Story, placed: Sequence[_Placed], duration: float) -> Iterator[_Placed]:
    """Descriptions go in the longest silence between two lines."""
    descriptions = Descriptions(script.segments, {at for at, _ in placed if at is not None})

    def between(before: int | None, after: int | None, silences: list[Span]) -> list[_Placed]:
        inner = silences[before is None : len(silences) - (after is None)]  # Not before a recap.
        longest = max((inner or silences)[::-1], key=lambda silence: silence[1] - silence[0])
        return [(-1, one) for one in descriptions.between(before, after, longest)]

    before, quiet_from = None, 0.0
    silences: list[Span] = []
    waiting: list[_Placed] = []
    for place, segment in placed:
        start, end = span_of(segment)
        if is_spoken(segment):
            silences.append((min(quiet_from, start), start))
            quiet_from = end
        waiting.append((place, segment))
        if place is not None:
            yield from between(before, place, silences) + waiting
            before, silences, waiting = place, [], []
    silences.append((min(quiet_from, duration), duration))
    yield from between(before, None, silences) + waiting


def _finished(placed: Sequence[_Placed], duration: float) -> Iterator[Segment]:
    """What is not in the script belongs to the scene that it interrupts."""
    scene = None
    for place, segment in placed:
        scene = scene if place is None else segment.scene
        start, end = (min(max(round(time, 3), 0), duration) for time in span_of(segment))
        yield replace(segment, time=(start, max(start, end)), scene=scene)
