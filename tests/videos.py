"""Small videos, made as the tests need them."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageOps

from helpers import ASTRONAUT, PHOTOGRAPHER

MILLISECOND = Fraction(1, 1000)


def hold(picture, seconds, start=0.0, rate=10, size=(160, 120)):
    """(time, image) pairs that show a PIL image or a colour for a while."""
    image = Image.new("RGB", size, picture) if isinstance(picture, str) else picture
    return [(start + number / rate, image) for number in range(round(seconds * rate))]


def write_video(path, frames, *, sound=None, rate=16_000, prepare=None, **options):
    """`frames` are (time, image) pairs. `prepare(container, stream)` may return more packets."""
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream("libx264", options={"preset": "ultrafast", "crf": "20"})
        stream.codec_context.width, stream.codec_context.height = frames[0][1].size
        stream.time_base = stream.codec_context.time_base = MILLISECOND
        track = None if sound is None else container.add_stream("aac", rate, layout="mono")
        packets = list((prepare and prepare(container, stream)) or ())
        for time, image in frames:
            frame = av.VideoFrame.from_image(image)
            frame.pts, frame.time_base = round(time * 1000), MILLISECOND
            packets += stream.encode(frame)
        packets += stream.encode()
        if track:
            samples = av.AudioFrame.from_ndarray(np.float32(sound)[None], "flt", "mono")
            samples.rate, samples.pts = rate, round(frames[0][0] * rate)
            samples.time_base = Fraction(1, rate)
            packets += track.encode(samples) + track.encode()
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def framed(path, size=(384, 384)):
    return ImageOps.pad(Image.open(path).convert("RGB"), size)


def conversation(path, **options):
    """Shots of two seconds: the astronaut, the photographer, and each again, mirrored."""
    pictures = [framed(ASTRONAUT), framed(PHOTOGRAPHER)]
    pictures += [ImageOps.mirror(one) for one in pictures]
    frames = [frame for n, one in enumerate(pictures) for frame in hold(one, 2, 2 * n, rate=5)]
    return write_video(path, frames, **options)


def srt(*cues):
    """From (start, end, words), all within the first minute."""
    return "".join(
        f"{n}\n00:00:{start:06.3f} --> 00:00:{end:06.3f}\n{words}\n\n"
        for n, (start, end, words) in enumerate(cues, 1)
    )
