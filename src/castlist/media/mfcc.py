"""Mel-frequency cepstral coefficients every 5 ms, by Kaldi's recipe without its dither.

Each window stands alone in that recipe, so only those that are asked for are worked out.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from castlist.media.sound import RATE

COEFFICIENTS = 13  # The first is the logarithm of the energy. Silence is all zeros.
STEP, WINDOW = RATE // 200, RATE // 40  # Samples in 5 ms and in 25 ms.
_PADDED, _BANDS, _LOWEST, _LIFTER, _EMPHASIS = 512, 23, 20, 22, 0.97
_FULL_SCALE = 2**15  # The recipe is for samples of 16 bits.

_Floats = NDArray[np.float32]


def mfccs_at(runs: Iterable[_Floats], times: ArrayLike) -> _Floats:
    """For each time, in any order and shape, those of the last window that has ended by then.

    `runs` of samples join up from time 0, and silence follows them.
    """
    ends = np.round(np.asarray(times) * RATE).astype(np.int64)
    starts, places = np.unique(np.maximum(ends - WINDOW, 0) // STEP * STEP, return_inverse=True)
    found = np.zeros((len(starts), COEFFICIENTS), np.float32)
    for first, windows in _windows(runs, starts):
        found[first : first + len(windows)] = _cepstra(windows)
    return found[places.reshape(ends.shape)]


def _windows(runs: Iterable[_Floats], starts: NDArray[np.int64]) -> Iterator[tuple[int, _Floats]]:
    """As each run completes some, the place of the first among `starts`, and their samples."""
    held, heard, done = np.zeros(0, np.float32), 0, 0
    runs, silence = iter(runs), np.zeros(WINDOW, np.float32)
    while done < len(starts):
        run = next(runs, silence)
        held, heard = np.concatenate([held[-WINDOW:], run]), heard + len(run)
        whole = int(np.searchsorted(starts, heard - WINDOW, "right"))
        if whole > done:
            yield done, held[starts[done:whole, None] - (heard - len(held)) + np.arange(WINDOW)]
        done = len(starts) if run is silence else whole


def _cepstra(windows: _Floats) -> _Floats:
    samples = np.nan_to_num(windows).astype(float) * _FULL_SCALE
    samples -= samples.mean(1, keepdims=True)
    emphasised = samples - _EMPHASIS * np.hstack([samples[:, :1], samples[:, :-1]])
    power = np.abs(np.fft.rfft(emphasised * _TAPER, _PADDED)) ** 2
    # Unlike a matrix product, these sums do not round by how many windows come at once.
    bands = np.einsum("wf,bf->wb", power, _FILTERS).clip(np.finfo(np.float32).eps)
    energy = np.log(np.square(samples).sum(1).clip(1))
    return np.column_stack([energy, np.einsum("wb,cb->wc", np.log(bands), _COSINES)])


def _filters() -> NDArray[np.float64]:
    """[band, frequency]: triangles that are evenly spaced in mels."""
    mels = np.log1p(np.fft.rfftfreq(_PADDED, 1 / RATE) / 700)
    corners, width = np.linspace(np.log1p(_LOWEST / 700), mels[-1], _BANDS + 2, retstep=True)
    return np.maximum(1 - np.abs(mels - corners[1:-1, None]) / width, 0)


def _cosines() -> NDArray[np.float64]:
    """[coefficient, band]: the cosine transform but for its first row, and then the lifter."""
    orders = np.arange(1, COEFFICIENTS)[:, None]
    cosines = np.sqrt(2 / _BANDS) * np.cos(np.pi * orders * (np.arange(_BANDS) + 0.5) / _BANDS)
    return cosines * (1 + _LIFTER / 2 * np.sin(np.pi * orders / _LIFTER))


_TAPER, _FILTERS, _COSINES = np.hanning(WINDOW) ** 0.85, _filters(), _cosines()
