"""Bytes, text, archives and JSON from a user's file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TypeVar
from zipfile import ZipFile

import chardet
from pydantic import TypeAdapter, ValidationError

from castlist.errors import CastlistError, InputError

MAX_BYTES = 200_000_000
MAX_PARTS = 3_000_000  # Lines, elements or JSON objects. A parser spends hundreds of bytes on each.
MAX_DEPTH = 100
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]

T = TypeVar("T")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        cause = f"the file cannot be read ({error.strerror})"
        raise InputError(path, cause, "Check its path and permissions") from error
    check_size(len(data), path)
    return data


def check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        cause = f"the file holds more than the limit of {MAX_BYTES // 10**6} MB"
        raise InputError(path, cause, "Split it into parts")


def check_parts(count: int, what: str, source: object) -> None:
    if count > MAX_PARTS:
        cause = f"the file has {count:,} {what} and the limit is {MAX_PARTS:,}"
        raise InputError(source, cause, "Split it into parts")


def check_closed(text: str, path: Path, *pairs: tuple[str, str]) -> None:
    """From each mark that is never closed, a parser searches all that follows."""
    for opening, closing in pairs:
        if text.count(opening, text.rfind(closing) + 1) > MAX_DEPTH:
            cause = f"more than {MAX_DEPTH} of its {opening} marks are never closed"
            raise InputError(path, cause, f"Close them with {closing}, or remove them")


def too_deep(source: object) -> InputError:
    cause = "its markup is nested too deeply to be read whole"
    return InputError(source, cause, "Close its open tags, or save it as plain text")


def read_archive(path: Path) -> ZipFile:
    archive = ZipFile(BytesIO(read_bytes(path)))
    check_size(sum(member.file_size for member in archive.infolist()), path)
    markup = (name for name in archive.namelist() if name.lower().endswith(("ml", ".htm")))
    check_parts(sum(archive.read(name).count(b"<") for name in markup) // 2, "elements", path)
    return archive


@contextmanager
def reading_as(kind: str, path: Path) -> Iterator[None]:
    """Parsing libraries raise errors of every type on a damaged file."""
    try:
        yield
    except CastlistError:
        raise
    except Exception as error:
        cause = f"this is not {kind} or it is damaged ({' '.join(str(error).split())[:120]})"
        raise InputError(path, cause, "Save or export it again") from error


def read_text(path: Path) -> str:
    text = decoded(read_bytes(path), path)
    check_parts(text.count("<") // 2, "elements", path)
    return text


def split_lines(text: str) -> list[str]:
    """At any system's line end. `str.splitlines` would split at form feeds and the like too."""
    return re.split(r"\r{0,3}\n|\r", text)


def decoded(data: bytes, path: Path) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        return data.decode(found["encoding"] or "binary")
    except (LookupError, UnicodeDecodeError) as error:
        cause = "this is not a text file in UTF-8, UTF-16 or Windows-1252"
        raise InputError(path, cause, "Save it as plain text in UTF-8") from error


def read_json(path: Path) -> object:
    return parse_json(read_text(path), path)


def parse_json(text: str, path: Path) -> object:
    if not text.strip():
        raise InputError(path, "the file is empty", "Put a story in it")
    check_parts(text.count("{") + text.count("["), "objects and lists", path)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"the JSON is broken at line {error.lineno}, column {error.colno} ({error.msg})"
        raise InputError(path, cause, "Correct it there") from error
    except (RecursionError, ValueError) as error:
        cause = "the JSON is nested too deeply or holds a number that is too long"
        raise InputError(path, cause, "Check that it is the file you meant") from error


def checked(shape: type[T], data: object, path: Path, remedy: str) -> T:
    """`data` as the given type, or an error that says where in the file it is not."""
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        problem = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        problem = problem.removeprefix("Value error, ")
        cause = f"{place.lstrip('.') or 'the top level'} is wrong ({problem})"
        raise InputError(path, cause, remedy) from error
