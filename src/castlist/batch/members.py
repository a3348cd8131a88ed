"""Files that hold many stories: JSON Lines, and VIST's story-in-sequence file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from castlist.errors import InputError
from castlist.readers.files import checked, decoded, parse_json, reading_as
from castlist.readers.story_file import EXAMPLE, read_story_file
from castlist.readers.vist import find_photo, read_sentences
from castlist.story import Story

LINES = (".jsonl", ".ndjson")
_REMEDY = f'A line looks like {{"id": "a", "text": "Tom waved."}} or {EXAMPLE}'


class Member(NamedTuple):
    id: str
    source: Path  # The file's name with the story's place in it, as in "stories.jsonl:12".
    data: dict[str, Any] | InputError


class _Named(BaseModel, coerce_numbers_to_str=True):
    id: str | None = None


class _Plain(BaseModel):
    text: Annotated[str, Field(min_length=1)]


def read_member(source: Path, data: dict[str, Any]) -> Story:
    if "segments" in data:
        return read_story_file(source, data)
    if {"image", "images"} & data.keys():
        raise InputError(source, 'a picture belongs in "segments"', _REMEDY)
    return Story.from_text(checked(_Plain, data, source, _REMEDY).text, str(source))


def line_members(path: Path) -> Iterator[Member]:
    """A line at a time, since the file may be larger than memory."""
    with reading_as("JSON Lines", path):
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))
        with path.open(encoding=encoding, errors="surrogateescape") as lines:
            for number, line in enumerate(lines, 1):
                if line := line.removeprefix("\ufeff").rstrip().rstrip("\x1a"):
                    yield _member(line, path, number)


def _member(line: str, path: Path, number: int) -> Member:
    source, unnamed = Path(f"{path}:{number}"), f"line-{number}"
    try:
        if any("\udc80" <= one <= "\udcff" for one in set(line)):
            line = decoded(line.encode(errors="surrogateescape"), source)
        data = parse_json(line, source)
        name = checked(_Named, data, source, _REMEDY).id
    except InputError as error:
        cause = error.cause.replace("at line 1,", "at")
        return Member(unnamed, source, InputError(source, cause, error.remedy))
    assert isinstance(data, dict)
    return Member(name or unnamed, source, data)


def vist_members(path: Path, data: object, images: Path | None) -> Iterator[Member]:
    for name, sentences in read_sentences(path, data).items():
        segments = [
            {
                "text": one.original_text or one.text,
                "image": images and str(find_photo(images.absolute(), one.photo_flickr_id)),
            }
            for one in sentences
        ]
        yield Member(name, Path(f"{path}:{name}"), {"segments": segments})
