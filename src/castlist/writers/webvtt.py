"""A video's speech as WebVTT, with a voice tag wherever the speaker is known."""

from html import escape

from castlist.cast import Cast
from castlist.timing import spoken_times

_HEADER = "WEBVTT\n\nNOTE A voice of the class “inferred” is castlist's guess.\n"


def speakers_vtt(cast: Cast) -> str:
    names: dict[int, list[str]] = {}
    for one in cast.characters:
        for number in one.speaks:
            names.setdefault(number, []).append(one.name)
    cues, named = [_HEADER], False
    for (start, end), number in sorted((time, n) for n, time in enumerate(spoken_times(cast))):
        segment = cast.segments[number]
        if not segment.voice or end <= start:
            continue
        words = _plain(cast.text[segment.start : segment.end])
        if speaker := " and ".join(names.get(number, ())):
            words = f"<v{'.inferred' * segment.speaker_inferred} {_plain(speaker)}>{words}</v>"
        elif named:
            words = f"- {words}"  # Or a reader would take the last voice to go on.
        named = bool(speaker)
        cues.append(f"{_stamp(start)} --> {_stamp(end)}\n{words}\n")
    return "\n".join(cues)


def _plain(text: str) -> str:
    return escape(" ".join(text.split()), quote=False)


def _stamp(time: float) -> str:
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
