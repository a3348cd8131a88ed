"""A video's sound track, in one channel at 16 kHz."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from castlist.media.files import ENGLISH, open_video, origin

RATE = 16_000
_DRIFT = RATE // 20  # Samples by which timestamps and the count of samples may disagree.


def sound_stream(container: InputContainer) -> av.AudioStream | None:
    """The first English track, or else the first."""
    streams = [stream for stream in container.streams.audio if stream.codec_context]
    return min(streams, key=lambda stream: stream.language not in ENGLISH, default=None)


def sound(path: Path) -> Iterator[NDArray[np.float32]]:
    """Short runs of samples that join up from time 0, with silence where the track has a gap.

    A video with no sound track gives none.
    """
    with open_video(path) as container:
        zero, given = origin(container), 0
        for frame in _resampled(container):
            samples = frame.to_ndarray()[0].astype(np.float32, copy=False)
            late = 0 if frame.time is None else round((frame.time - zero) * RATE) - given
            if abs(late) <= _DRIFT and given:
                late = 0
            for start in range(0, late, RATE):
                yield np.zeros(min(RATE, late - start), np.float32)
            yield (kept := samples[max(-late, 0) :])
            given += max(late, 0) + len(kept)


def _resampled(container: InputContainer) -> Iterator[av.AudioFrame]:
    if not (stream := sound_stream(container)):
        return
    resampler, layout = av.AudioResampler("flt", "mono", RATE), None
    for packet in container.demux(stream):
        with suppress(av.InvalidDataError):  # A damaged packet is a gap.
            for frame in stream.decode(packet):
                # A broadcast changes between stereo and surround at its breaks.
                if layout != (layout := (frame.layout.name, frame.rate, frame.format.name)):
                    yield from resampler.resample(None)
                    resampler = av.AudioResampler("flt", "mono", RATE)
                yield from resampler.resample(frame)
    yield from resampler.resample(None)
