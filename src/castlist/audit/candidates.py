"""The stories to audit, from a generator's output or from ordinary story files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from castlist.batch.members import LINES, line_members
from castlist.errors import InputError
from castlist.pictures import SUFFIXES
from castlist.readers import read_story
from castlist.readers.files import checked, read_json
from castlist.readers.story_file import read_story_file
from castlist.readers.vist import find_photo
from castlist.story import Picture, Story

_REMEDY = 'Write {"id": "1", "system": "ours", "photos": ["1.jpg"], "story": ["Tom waved."]}'
_Text = Annotated[str, Field(min_length=0)]  # The constraint refuses half of a surrogate pair.


@dataclass(frozen=True)
class Candidate:
    """`story` is one string, or a list that is best given as one string a photo."""

    photos: Sequence[Picture]
    story: str | Sequence[str]
    system: str = "stories"
    id: str = ""  # By default, its place among the candidates, from 1.
    source: str = "candidate"  # What an error message calls it.

    def __post_init__(self) -> None:
        if isinstance(self.photos, str) or not self.photos:
            raise InputError(self.source, "the story has no list of photos", "Give it one")


class _Label(BaseModel, coerce_numbers_to_str=True):
    id: _Text | None = Field(None, validation_alias=AliasChoices("id", "story_id"))
    system: _Text | None = Field(None, validation_alias=AliasChoices("system", "model"))


class _Record(BaseModel, coerce_numbers_to_str=True):
    photos: list[_Text] = Field(validation_alias=AliasChoices("photos", "images"))
    story: Annotated[
        list[_Text],
        BeforeValidator(lambda story: [story] if isinstance(story, str) else story),
        Field(validation_alias=AliasChoices("story", "text", "sentences")),
    ]


def read_candidates(path: str | Path, images: str | Path | None = None) -> list[Candidate]:
    """Photos are looked for in `images`, or else beside the file."""
    path = Path(path)
    if path.suffix.lower() in LINES:
        records = list(_lines(path))
    elif path.suffix.lower() == ".json" and isinstance(data := read_json(path), list):
        records = [(Path(f"{path}:{number}"), one) for number, one in enumerate(data, 1)]
    else:
        whole = path.resolve()
        return [_of_story(read_story(path), whole.parent.name, whole.stem)]
    if not records:
        raise InputError(path, "the file holds no stories", _REMEDY)
    folder = path.parent if images is None else Path(images)
    return [_of_record(record, source, path.stem, folder) for source, record in records]


def _lines(path: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    if not path.exists():
        raise InputError(path, "there is no such file", "Check the path")
    for _, source, data in line_members(path):
        if isinstance(data, InputError):
            raise InputError(source, data.cause, _REMEDY)
        yield source, data


def _of_record(data: dict[str, Any], source: Path, system: str, folder: Path) -> Candidate:
    label = checked(_Label, data, source, _REMEDY)
    system, name = (label.system or "").strip() or system, label.id or source.name
    if "segments" in data:
        return _of_story(read_story_file(source, data), system, name)
    record = checked(_Record, data, source, _REMEDY)
    photos = [_photo(folder, one.strip()) for one in record.photos]
    return Candidate(photos, record.story, system, name, str(source))


def _photo(folder: Path, written: str) -> Path:
    """A path, perhaps from Windows, or VIST's bare id."""
    if (folder / written).is_file():
        return folder / written
    path = folder / written.replace("\\", "/")
    return path if path.suffix.lower() in SUFFIXES else find_photo(path.parent, path.name)


def _of_story(story: Story, system: str, name: str) -> Candidate:
    """Words without a picture go with the picture before them."""
    said: list[list[str]] = [[]]
    for number, segment in enumerate(story.segments):
        if number in story.pictures and number != min(story.pictures):
            said.append([])
        said[-1].append(segment.text)
    captions = [" ".join(filter(None, one)) for one in said]
    return Candidate(list(story.pictures.values()), captions, system, name, story.source)
