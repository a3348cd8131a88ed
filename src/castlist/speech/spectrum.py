"""Whisper's input: the log mel spectrogram of 30 seconds of sound."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from castlist.media.sound import RATE

WINDOW = 30 * RATE
HOP = 160
_FRAME, _BANDS = 400, 80


def log_mel(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """Bands by frames. Shorter sound is padded with silence."""
    padded = np.pad(np.pad(samples, (0, WINDOW - len(samples))), _FRAME // 2, "reflect")
    frames = sliding_window_view(padded, _FRAME)[:-1:HOP] * np.hanning(_FRAME + 1)[:-1]
    levels = np.log10(np.maximum(_filters() @ np.abs(np.fft.rfft(frames)).T ** 2, 1e-10))
    return ((np.maximum(levels, levels.max() - 8) + 4) / 4).astype(np.float32)


@cache
def _filters() -> NDArray[np.float64]:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz, which is 15, then logarithmic."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2_000) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 1_000 / 15, 1_000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    corners = sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, own, [0, 2 / (own[2] - own[0]), 0]) for own in corners])
