"""What a video file holds, from its packets and its first frame. It fails if the file is cut."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from castlist.errors import InputError
from castlist.media.files import ENGLISH, open_video, origin, picture_stream
from castlist.media.frames import decode
from castlist.media.sound import sound_stream

MAX_HOURS = 12
_SLACK = 0.5  # Seconds by which a whole file may fall short of the length that it states.
_UNSTATED = (None, "", "und")


class Event(NamedTuple):
    """A cue of a subtitle track. FFmpeg gives the cues of every text format in ASS's markup."""

    start: float
    end: float
    voice: str
    marked: str


class Survey(NamedTuple):
    duration: float
    size: tuple[int, int]
    has_sound: bool
    events: list[Event]
    unread: str | None  # What is wrong with its subtitles, if it has only ones that are not read.


def survey(path: Path) -> Survey:
    with open_video(path) as container:
        pictures, zero = picture_stream(container, path), origin(container)
        stated = (container.duration or 0) / av.time_base
        _check_length(stated, path)
        track, unread = _subtitle_stream(container)
        events: list[Event] = []
        shown = reached = 0.0
        for packet in container.demux():
            if (stamp := packet.dts if packet.pts is None else packet.pts) is None:
                continue
            start = float(stamp * packet.time_base) - zero
            end = start + float((packet.duration or 0) * packet.time_base)
            reached = max(reached, end)
            if packet.stream is pictures:
                shown = max(shown, end)
            elif track and packet.stream is track:
                events += _events(track, packet, start, end)
        # Matroska counts its length from timestamp 0, and the others from their first.
        if _lacks_its_end(container, path) or reached + zero < stated - _SLACK:
            cause = f"the video is cut short: it holds {shown:.1f} of its {stated:.1f} seconds"
            raise InputError(path, cause, "Copy or download it again")
        has_sound = sound_stream(container) is not None
    _check_length(shown, path)
    return Survey(round(shown, 3), next(decode(path)).size, has_sound, events, unread)


def _check_length(seconds: float, path: Path) -> None:
    if seconds > MAX_HOURS * 3600:
        cause = f"the video runs {seconds / 3600:.0f} hours and the limit is {MAX_HOURS}"
        raise InputError(path, cause, "Split it into parts")


def _lacks_its_end(container: InputContainer, path: Path) -> bool:
    """MP4's index, which may come first, says where each packet lies."""
    last = (stream.index_entries[-1] for stream in container.streams if len(stream.index_entries))
    return any(entry.pos + entry.size > path.stat().st_size for entry in last)


def _subtitle_stream(container: InputContainer) -> tuple[SubtitleStream | None, str | None]:
    """The fullest English track: a forced one has only the foreign lines."""
    partial = Disposition.forced | Disposition.comment
    tracks = [one for one in container.streams.subtitles if one.codec_context]
    texts = [one for one in tracks if one.codec_context.codec.text_sub]
    usable = [one for one in texts if one.language in (*ENGLISH, *_UNSTATED)]
    if not usable:
        return None, "are not in English" if texts else "are pictures" if tracks else None
    return min(
        usable,
        key=lambda one: (
            bool(one.disposition & partial),
            one.language not in ENGLISH,
            not one.disposition & Disposition.hearing_impaired,  # Those name the speakers.
        ),
    ), None


def _events(
    track: SubtitleStream, packet: "av.Packet[Any]", start: float, end: float
) -> Iterator[Event]:
    for cue in track.decode(packet):
        if isinstance(cue, AssSubtitle):
            # ReadOrder, Layer, Style, Name, three margins, Effect, Text.
            fields = cue.ass.decode(errors="replace").split(",", 8)
            yield Event(round(start, 3), round(end, 3), "".join(fields[3:4]), fields[-1])
