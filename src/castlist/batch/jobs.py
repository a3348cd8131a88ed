"""What a worker is asked and what it answers. Both travel as lines of JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol, Self

from castlist.settings import Format, Settings

INDEX, FAILURES = "index.jsonl", "failures.jsonl"


class _Message:
    def line(self: Any) -> str:
        """In ASCII, so that a file name in no known encoding survives."""
        return json.dumps(asdict(self), default=str)

    @classmethod
    def parse(cls, line: str | bytes) -> Self:
        return cls(**json.loads(line))


@dataclass(frozen=True)
class Options(_Message):
    """All that decides a result, apart from the story's own files."""

    settings: Settings = field(default_factory=Settings)
    format: Format | None = None
    report: bool = False
    speech_model: str | None = None

    @classmethod
    def parse(cls, line: str | bytes) -> Self:
        written = json.loads(line)
        return cls(**written | {"settings": Settings(**written["settings"])})


@dataclass(frozen=True)
class Job(_Message):
    """A story to read from `source`, unless it is one of many there and comes as `data`."""

    id: str
    source: str
    data: Any = None
    corrections: str | None = None
    destination: str = "."  # The folder of its results, from which a report points to a video.


@dataclass(frozen=True)
class Outcome(_Message):
    """The story's files by suffix, or an error's source, cause and remedy."""

    id: str
    files: dict[str, str] = field(default_factory=dict)
    error: tuple[str, str, str] | None = None
    fatal: bool = False  # The fault is not the story's, so the next would fail too.
    warnings: list[str] = field(default_factory=list)


class Jobs(Protocol):
    """The jobs that have no outcome yet. They grow fewer as outcomes are recorded."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Job]: ...
