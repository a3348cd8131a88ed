"""What a system is told of each sentence beside its words: its sound, and its centre frame.

The sound comes first in a sentence's row. What cannot be known, such as either of them for a
sentence that has no time, is NaN, and is taken to be as usual.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from castlist.errors import InputError
from castlist.stages import Floats

SOUND_SAMPLES = 5
_WILDEST = 4  # Standard deviations.


@dataclass(frozen=True)
class Senses:
    """A model keeps these, so that it is always given what it learnt from."""

    modalities: str = ""  # With "A" for the sound and "V" for the frame.
    frame_model: str | None = None  # None leaves it to the user.
    extracted: bool = False  # From videos by castlist, and not from a user's files of features.

    def __bool__(self) -> bool:
        return bool(self.modalities)

    @classmethod
    def unpack(cls, about: Mapping[str, Any]) -> Self:
        """A model of words alone has none of these keys, and an older one only the first."""
        return cls(**{name: about.get(name, usual) for name, usual in asdict(cls()).items()})


class Impressions(NamedTuple):
    """What a sentence's sound and frame add to what its words sound like."""

    scales: Floats
    weights: Floats  # [feature, side, tone]

    def of(self, row: Floats) -> Floats:
        return np.tensordot(standardised(row, self.scales), self.weights, 1)


def scales_of(rows: Floats) -> Floats:
    """Each feature's mean and spread. One that never varied is given no say."""
    known = np.ma.masked_invalid(rows)
    mean, spread = (np.ma.filled(one, 0) for one in (known.mean(0), known.std(0)))
    return np.stack([mean, np.where(spread > 1e-6, spread, np.inf)], dtype=np.float32)


def standardised(rows: Floats, scales: Floats) -> Floats:
    check_width(rows, scales.shape[1])
    return np.nan_to_num((rows - scales[0]) / scales[1]).clip(-_WILDEST, _WILDEST)


def check_width(rows: Floats, width: int) -> None:
    if rows.shape[-1] != width:
        cause = f"a sentence has {rows.shape[-1]} of them, and the model learnt from {width}"
        raise InputError("features", cause, "Make them as for its training")
