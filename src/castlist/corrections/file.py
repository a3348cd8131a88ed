"""The corrections file: where it is kept, and reading it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from castlist.corrections.entries import SORTS, Entry, MisfitError, unknown_key
from castlist.errors import InputError
from castlist.readers.files import checked, read_text, split_lines


@dataclass(frozen=True)
class Corrections:
    source: str
    entries: Mapping[str, Entry]  # By what a message calls each: "[[pin]] at line 7".

    @contextmanager
    def blaming(self, label: str) -> Iterator[None]:
        try:
            yield
        except MisfitError as error:
            cause, remedy = error.args
            raise InputError(self.source, f"{label}: {cause}", remedy) from error


def read_corrections(path: str | PathLike[str]) -> Corrections:
    path = Path(path)
    lines = split_lines(read_text(path).replace("\N{NO-BREAK SPACE}", " "))
    try:
        tables = tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        remedy = "Begin each entry with a line such as [[pin]], and put words in straight quotes"
        raise InputError(path, f"the TOML is broken: {error}", remedy) from error
    entries = {}
    for key, written in tables.items():
        if key not in SORTS or not isinstance(written, list | dict):
            cause = f"`{key}` is in no entry" if key in SORTS else unknown_key(key, SORTS)
            raise InputError(path, cause, "Begin each entry with a line such as [[pin]]")
        own = written if isinstance(written, list) else [written]
        for label, table in zip(_labels(key, len(own), lines), own, strict=True):
            try:
                entries[label] = checked(SORTS[key], table, path, "Correct the entry")
            except InputError as error:
                cause = re.sub(r"(?s)^the top level is wrong \((.*)\)$", r"\1", error.cause)
                raise InputError(path, f"{label}: {cause}", error.remedy) from error
    return Corrections(str(path), entries)


def _labels(key: str, count: int, lines: list[str]) -> list[str]:
    """tomllib keeps no line numbers, and entries in an inline array have no heading to find."""
    heading = re.compile(rf"\s*\[+\s*{key}\s*\]")
    found = [number for number, line in enumerate(lines, 1) if heading.match(line)]
    if len(found) == count:
        return [f"[[{key}]] at line {number}" for number in found]
    return [f"[[{key}]] number {number}" for number in range(1, count + 1)]
