"""Take each sentence's sound and centre frame from its video, and from nothing after its end."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from castlist import progress
from castlist.errors import InputError
from castlist.media.frames import frames_at
from castlist.media.mfcc import mfccs_at
from castlist.media.sound import RATE, sound
from castlist.runtime import catalog
from castlist.runtime.journal import Journal
from castlist.runtime.loaded import session
from castlist.runtime.store import Store
from castlist.stages import Floats
from castlist.story import Footage, Segment
from castlist.vision.sizes import CROP
from castlist.whodunit.senses import SOUND_SAMPLES, Senses

log = logging.getLogger(__name__)

EMBEDDED_SIDE = 640  # A frame is first reduced to this. Trained models depend on it.
_PART = 32  # Frames that are kept at a time.
# The centre, then the middle of each fifth.
_SHARES = np.append(0.5, (np.arange(SOUND_SAMPLES) + 0.5) / SOUND_SAMPLES)

Embed = Callable[[str, Image.Image], Floats]  # A frame, by the model of that name.
_Times = NDArray[np.float64]


class Moments(NamedTuple):
    """When a sentence starts, when its frame is taken, and when its sound is."""

    start: float = np.nan
    frame: float = np.nan
    sounds: Sequence[float] = (np.nan,) * SOUND_SAMPLES

    @classmethod
    def of(cls, segment: Segment, given: Sequence[float] = ()) -> "Moments":
        """A corpus may have `given` the frame's and the sound's."""
        if not segment.time:
            return cls()
        start, end = segment.time
        frame, *sounds = given or (start + (end - start) * _SHARES).tolist()
        return cls(start, frame, sounds)


def dino(_name: str, frame: Image.Image) -> Floats:
    """DINOv2's mean patch, in its middle layer and in its last.

    The graph takes upright strips, so the frame is squared and read as two. It runs on a CPU and
    on one frame at a time, since int8 rounds by whatever else is in the batch.
    """
    square = np.asarray(frame.resize((2 * CROP[0], CROP[1]), Image.Resampling.BICUBIC))
    layers = session(Store(), catalog.PATCHES).run(None, {"pixels": np.stack(np.hsplit(square, 2))})
    return np.concatenate([patches.mean((0, 1)) for patches in layers])


def sense(
    video: Footage, moments: Sequence[Moments], senses: Senses, embed: Embed = dino
) -> Floats:
    """A row a sentence. They may overlap and come in any order."""
    times = np.array([(one.start, one.frame, *one.sounds) for one in moments])
    shown = np.isfinite(times).all(1) & (times[:, 0] <= video.duration)
    if not shown.any():
        cause = f"no sentence has a time within its {video.duration:.0f} seconds"
        raise InputError(video.path, cause, "Check that the words are this video's, and have times")
    if late := np.count_nonzero(times[:, 0] > video.duration):
        log.warning(
            "%s: it ends before %d of the %d sentences begin.", video.path, late, len(times)
        )
    times = times[shown].clip(0, video.duration + 1)
    parts = [_sounds(video, times[:, 2:])] if "A" in senses.modalities else []
    if "V" in senses.modalities:
        parts.append(_frames(video, times[:, 1], str(senses.frame_model), embed))
    rows = np.full((len(shown), sum(part.shape[1] for part in parts)), np.nan, np.float32)
    rows[shown] = np.hstack(parts)
    return rows


def _sounds(video: Footage, times: _Times) -> Floats:
    journal = Journal(video.path, f"Kaldi's MFCCs at {times.tolist()}")
    if kept := b"".join(journal.parts()):
        return np.frombuffer(kept, np.float32).reshape(len(times), -1)
    heard = 0

    def runs() -> Iterator[Floats]:
        nonlocal heard
        for run in sound(video.path):
            done((heard := heard + len(run)) / RATE)
            yield run

    with progress.task(f"Hearing {video.path.name}", video.duration) as done:
        rows = mfccs_at(runs(), times).reshape(len(times), -1)
    if not heard:
        log.warning("%s: it has no sound, so the model does without.", video.path)
        return rows * np.nan
    journal.add(rows.tobytes())
    return rows


def _frames(video: Footage, times: _Times, model: str, embed: Embed) -> Floats:
    wanted, places = np.unique(times, return_inverse=True)
    journal = Journal(video.path, f"frames by {model}, {_PART} a part, at {wanted.tolist()}")
    parts, vectors = list(journal.parts()), []
    if (first := len(parts) * _PART) < len(wanted):
        frames = frames_at(video.path, wanted[first:].tolist(), EMBEDDED_SIDE)
        with progress.task(f"Watching {video.path.name}", len(wanted)) as done:
            for count, frame in enumerate(frames, first + 1):
                vectors.append(embed(model, frame))
                if len(vectors) == _PART or count == len(wanted):
                    parts.append(np.array(vectors, np.float32).tobytes())
                    journal.add(parts[-1])
                    vectors.clear()
                done(count)
    return np.frombuffer(b"".join(parts), np.float32).reshape(len(wanted), -1)[places]
