"""Label Studio's results: one record for each span, box, rating or choice."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, Self

from pydantic import BaseModel, Field, FiniteFloat, model_validator

Json = dict[str, Any]

CHECKED = "checked"  # The tick that no prediction gives.
_NEEDED = {
    "labels": ("start", "end"),
    "rectanglelabels": ("x", "y", "width", "height"),
}


class Value(BaseModel):
    # A span, in code points.
    start: int = Field(default=0, ge=0)
    end: int = Field(default=0, ge=0)
    text: str | None = None
    labels: list[str] = []
    # A box, in percent. It turns clockwise about its top left corner.
    x: FiniteFloat = 0
    y: FiniteFloat = 0
    width: FiniteFloat = 0
    height: FiniteFloat = 0
    rotation: FiniteFloat = 0
    rectanglelabels: list[str] = []
    # An answer.
    rating: int | None = Field(default=None, ge=0, le=5)
    choices: list[str] = []


class Result(BaseModel):
    """An answer about a region has the region's `id`. A relation has no name and no value."""

    type: str
    id: str | None = None
    from_name: str = ""
    to_name: str = ""
    value: Value = Value()
    original_width: int | None = None
    original_height: int | None = None

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        for key in _NEEDED.get(self.type, ()):
            if key not in self.value.model_fields_set:
                raise ValueError(f'the region has no "{key}"')
        return self

    def span(self, text: str) -> tuple[int, int]:
        """Without the spaces that a mouse sweeps up. It must hold the words that were saved."""
        start, end, saved = self.value.start, self.value.end, self.value.text
        found = text[start:end]
        if end > len(text) or (saved is not None and _unspaced(saved) != _unspaced(found)):
            raise ValueError(f"{saved!r} is not at code points {start} to {end}")
        start += len(found) - len(found.lstrip())
        return start, start + len(found.strip())

    def box(self) -> dict[str, float] | None:
        """The upright box around it, cut to the picture, if anything is left."""
        value, turn = self.value, math.radians(self.value.rotation)
        aspect = (self.original_width or 1) / (self.original_height or 1)
        corners = [
            complex(value.x * aspect, value.y)
            + complex(across * aspect, down) * complex(math.cos(turn), math.sin(turn))
            for across in (0, value.width)
            for down in (0, value.height)
        ]
        xs = [min(max(corner.real / aspect, 0), 100) for corner in corners]
        ys = [min(max(corner.imag, 0), 100) for corner in corners]
        box = {"x": min(xs), "y": min(ys), "width": max(xs) - min(xs), "height": max(ys) - min(ys)}
        box = {key: round(percent, 3) for key, percent in box.items()}
        return box if box["width"] and box["height"] else None


def _unspaced(text: str) -> str:
    """Label Studio saves a line break as a backslash and an n."""
    return re.sub(r"\s|\\n", "", text)


def span_result(name: str, text: str, start: int, end: int, label: str) -> Result:
    value = Value(start=start, end=end, text=text[start:end], labels=[label])
    return Result(type="labels", from_name=name, to_name="text", value=value)


def choice_result(name: str, choice: str) -> Result:
    return Result(type="choices", from_name=name, to_name="text", value=Value(choices=[choice]))


def chosen(results: Iterable[Result], name: str, among: Sequence[str] = ()) -> str | None:
    choice = next((c for one in results if one.from_name == name for c in one.value.choices), None)
    if choice and among and choice not in among:
        raise ValueError(f"{name} is {choice!r}, and not one of {', '.join(among)}")
    return choice


def fingerprint(results: Iterable[Result]) -> str:
    """Equal for results that say the same, whatever Label Studio does to ids, order and decimals.

    Its own `origin` cannot tell: it shows no deletion, nor a changed rating.
    """
    said = [
        (one.from_name, sorted(own.labels + own.rectanglelabels + own.choices), place, one.box())
        for one in results
        for own in [one.value]
        for place in [(own.start, own.end, own.rating)]
        if one.from_name != CHECKED
    ]
    return digest("".join(sorted(map(json.dumps, said))).encode())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
