"""A long 720p video with subtitles, from short clips: a cut every four seconds.

Each shot is its own stretch of a clip, with its own crop, and is mirrored half the time.
"""

import random
from itertools import islice

import av
import numpy as np
import pysubs2

from castlist.media.frames import decode
from castlist.media.survey import survey

RATE, SHOT, SIZE = 24, 4, (1280, 720)
NAMES = ["Ida", "Tom", "Nora", "Victor", "Hale"]
LINES = ["Where were you last night, {}?", "I told {} all that I know.", "Nobody saw it happen."]


def shot(clip, duration, rng):
    zoom, mirrored = rng.uniform(0.8, 1), rng.random() < 0.5
    frames = decode(clip, rng.uniform(0, duration - SHOT - 0.5))
    for frame in islice(frames, RATE * SHOT):
        planes = frame.raw.reformat(*(int(side / zoom) // 4 * 4 for side in SIZE), "yuv420p").planes
        parts = [
            np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[
                : SIZE[1] // step, : SIZE[0] // step
            ][:, :: -1 if mirrored else 1]
            for plane, step in zip(planes, (1, 2, 2), strict=True)
        ]
        pixels = np.concatenate([part.ravel() for part in parts]).reshape(-1, SIZE[0])
        yield av.VideoFrame.from_ndarray(pixels, "yuv420p")


def long_video(minutes, out, clips):
    rng, subtitles = random.Random(0), pysubs2.SSAFile()
    durations = {clip: survey(clip).duration for clip in clips}
    with av.open(out, "w") as container:
        stream = container.add_stream("libx264", RATE, options={"preset": "superfast", "crf": "25"})
        stream.codec_context.width, stream.codec_context.height = SIZE
        clip = None
        for number in range(round(minutes * 60 / SHOT)):
            clip = rng.choice([other for other in clips if other != clip])
            for place, frame in enumerate(shot(clip, durations[clip], rng)):
                frame.pts = number * SHOT * RATE + place
                container.mux(stream.encode(frame))
            start = number * SHOT * 1000 + rng.randrange(1500)
            words = rng.choice(LINES).format(rng.choice(NAMES))
            subtitles.append(pysubs2.SSAEvent(start, start + 2400, words))
        container.mux(stream.encode())
    subtitles.save(out.with_suffix(".srt"))
