"""The five sorts of entry, and the ways in which they point into a story."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    FiniteFloat,
    StringConstraints,
    model_validator,
)

from castlist.cast import Kind, Number
from castlist.readers.times import seconds

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Seconds = Annotated[FiniteFloat, BeforeValidator(lambda written: seconds(str(written)))]


class MisfitError(Exception):
    """An entry does not fit the story, or another entry. Its arguments are the cause and remedy."""


def unknown_key(key: str, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(key.lower(), known, 1)
    hint = f"perhaps `{close[0]}` is meant" if close else f"there are {', '.join(known)}"
    return f"there is no key `{key}`; {hint}"


class _Table(BaseModel, frozen=True):
    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, written: object) -> object:
        for key in written if isinstance(written, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown_key(key, cls.model_fields))
        return written


class Place(_Table, frozen=True):
    """Some words of the story, or a figure in one of its pictures."""

    words: Words | None = None
    within: Words | None = None
    occurrence: Annotated[int, Field(ge=1)] | None = None
    segment: Annotated[int, Field(ge=0)] | None = None
    picture: Words | None = None
    time: Seconds | None = None
    point: tuple[FiniteFloat, FiniteFloat] | None = None
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None

    @property
    def is_figure(self) -> bool:
        return not self.words and (self.segment, self.picture, self.time) != (None, None, None)

    @property
    def is_somewhere(self) -> bool:
        return bool(self.words) or self.is_figure

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if sum(one is not None for one in (self.segment, self.picture, self.time)) > 1:
            raise ValueError("give only one of `segment`, `picture` and `time`")
        if self.words and (self.point or self.box or self.time is not None):
            raise ValueError("`words` and a figure need an entry each")
        if not self.words and (self.within or self.occurrence):
            raise ValueError("`within` and `occurrence` need `words`")
        if self.point and self.box:
            raise ValueError("give a `point` or a `box`, not both")
        if (self.point or self.box) and not self.is_figure:
            raise ValueError("a `point` or a `box` needs a `picture`, a `segment` or a `time`")
        return self


class Who(Place, frozen=True):
    """A character by name, or whoever is at a place."""

    name: Words | None = None

    @model_validator(mode="after")
    def _is_one_way(self) -> Self:
        if bool(self.name) == self.is_somewhere:
            raise ValueError("give a name, some `words` or a `picture`")
        return self


def _as_table(written: object) -> object:
    if not isinstance(written, str | dict):
        raise ValueError('give one name in quotes, or one place such as { picture = "1.jpg" }')
    return {"name": written} if isinstance(written, str) else written


Someone = Annotated[Who, BeforeValidator(_as_table)]
Several = Annotated[tuple[Someone, ...], Field(min_length=2)]


class Name(_Table, frozen=True):
    who: Someone
    name: Words | None = None
    kind: Kind | None = None
    number: Number | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.name or self.kind or self.number):
            raise ValueError("it needs a `name`, a `kind` or a `number`")
        return self


class Merge(_Table, frozen=True):
    who: Several


class Split(_Table, frozen=True):
    who: Several


class Drop(Place, frozen=True):
    who: Someone | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.who) == self.is_somewhere:
            raise ValueError("give either `who`, or some `words`, or a `picture`")
        return self


class Pin(Place, frozen=True):
    who: Someone
    new: bool = False

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if not self.is_somewhere:
            raise ValueError("it needs some `words` or a `picture`")
        return self


Entry = Name | Merge | Split | Drop | Pin
SORTS: dict[str, type[Entry]] = {
    sort.__name__.lower(): sort for sort in (Name, Merge, Split, Drop, Pin)
}
