"""Subtitles for a video that has none, from Whisper. It needs the `speech` extra."""

import json
import logging
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from castlist.cues import Caption
from castlist.media.sound import RATE, sound
from castlist.runtime.journal import Journal
from castlist.speech.models import DEFAULT_MODEL, size_of
from castlist.speech.spectrum import WINDOW

__all__ = ["DEFAULT_MODEL", "installed", "transcribe"]

log = logging.getLogger(__name__)

_VERSION = 1  # Of the decoding, so that no journal of another is carried on.


def installed() -> bool:
    return find_spec("ctranslate2") is not None


def transcribe(
    path: Path,
    model: str = DEFAULT_MODEL,
    progress: Callable[[float], None] = lambda seconds: None,
    journal: Journal | None = None,
) -> list[Caption]:
    """What is said in English. `progress` is told the seconds done.

    The `journal` keeps each half minute as it is done; by default it is this file's and model's.
    The model is not loaded unless there is sound left to hear.
    """
    weights, track = size_of(model).weights, _Track(sound(path))
    track.window(0)  # A file that is no video fails here, before it has a journal.
    journal = journal or Journal(path, f"speech {_VERSION} {weights.sha256}")
    parts = [json.loads(part) for part in journal.parts()]
    at, whisper = parts[-1]["until"] if parts else 0, None
    while len(samples := track.window(at)):
        progress(at / RATE)
        if whisper is None:
            from castlist.speech.whisper import Whisper

            whisper = Whisper(model)
        heard = whisper.hear(samples, at / RATE)
        at += heard.samples
        parts.append({"until": at, "foreign": heard.foreign, "captions": heard.captions})
        journal.add(json.dumps(parts[-1]).encode())
    progress(at / RATE)
    return _english(parts, path)


def _english(parts: Sequence[dict[str, Any]], path: Path) -> list[Caption]:
    """Whisper can translate, but at these sizes too badly to find a cast in."""
    foreign = sum(part["foreign"] for part in parts)
    if foreign:
        message = "%s: up to %d seconds of speech in another language are left out."
        log.warning(message, path, foreign * WINDOW // RATE)
    if foreign > sum(bool(part["captions"]) for part in parts):
        return []  # The little that was taken for English is misheard.
    return [Caption(*caption) for part in parts for caption in part["captions"]]


class _Track:
    """Windows on a stream of samples. They only move on, so no more than one is held."""

    def __init__(self, runs: Iterable[NDArray[np.float32]]) -> None:
        self._runs, self._held, self._end = iter(runs), np.zeros(0, np.float32), 0

    def window(self, start: int) -> NDArray[np.float32]:
        runs = [self._held]
        while self._end < start + WINDOW and (run := next(self._runs, None)) is not None:
            self._end += len(run)
            runs = [*runs, run] if self._end > start else [run[:0]]
        joined = np.concatenate(runs)
        self._held = joined[len(joined) - max(self._end - start, 0) :]
        return self._held[:WINDOW]
