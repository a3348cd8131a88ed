"""Small videos, made as the tests need them."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image

MILLISECOND = Fraction(1, 1000)


def hold(picture, seconds, start=0.0, rate=10, size=(160, 120)):
    """(time, image) pairs that show a PIL image or a colour for a while."""
    image = Image.new("RGB", size, picture) if isinstance(picture, str) else picture
    return [(start + number / rate, image) for number in range(round(seconds * rate))]


def write_video(path, frames, *, sound=None, rate=16_000, prepare=None, **options):
    """`frames` are (time, image) pairs. `prepare(container, stream)` may return more packets."""
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream("libx264", options={"preset": "ultrafast", "crf": "20"})
        stream.width, stream.height = frames[0][1].size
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
