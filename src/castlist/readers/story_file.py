"""castlist's own story file."""

from pathlib import Path, PureWindowsPath
from typing import Annotated, Self

from pydantic import BaseModel, Field, FiniteFloat, model_validator

from castlist.readers.files import checked
from castlist.story import Segment, Story, Voice, limited

EXAMPLE = '{"segments": [{"text": "Tom waved.", "image": "1.jpg"}]}'

# A constraint makes pydantic look at the string, and so refuse half of a surrogate pair.
_Text = Annotated[str, Field(min_length=0)] | None


class _Segment(BaseModel, coerce_numbers_to_str=True, extra="allow"):
    text: _Text = None
    image: _Text = None
    speaker: _Text = None
    scene: _Text = None
    time: tuple[FiniteFloat, FiniteFloat] | None = None
    voice: Voice | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        known = type(self).model_fields.keys()
        for key in self.model_extra or ():
            meant = _MISTAKEN.get(key, key.strip().lower())
            if meant in known and meant not in self.model_fields_set:
                raise ValueError(f'"{key}" should be "{meant}"')
        if not {"text", "image"} & self.model_fields_set:
            raise ValueError('it has neither "text" nor "image"')
        if self.time and self.time[1] < self.time[0]:
            raise ValueError('its "time" ends before it starts')
        return self


_MISTAKEN = dict.fromkeys(("img", "photo", "picture", "images", "image_path"), "image")
_MISTAKEN |= dict.fromkeys(("caption", "sentence"), "text")


class _StoryFile(BaseModel):
    segments: list[_Segment]


def read_story_file(path: Path, data: object) -> Story:
    if isinstance(data, dict) and isinstance(data.get("segments"), list):
        limited(data["segments"], path)
    written = checked(_StoryFile, data, path, f"A story looks like {EXAMPLE}").segments
    return Story([_segment(one, path) for one in written], source=str(path), folder=path.parent)


def read_segment(path: Path, data: object) -> Segment:
    return _segment(checked(_Segment, data, path, 'Write {"text": "Hi.", "speaker": "Tom"}'), path)


def _segment(written: _Segment, path: Path) -> Segment:
    return Segment(
        written.text or "",
        _image(written.image or "", path.parent),
        written.speaker if (written.speaker or "").strip() else None,
        written.time,
        written.scene,
        written.voice,
    )


def _image(written: str, folder: Path) -> str | None:
    """A path as written, or with the backslashes of a file from Windows turned."""
    if "\\" in written and not (folder / written).exists():
        return PureWindowsPath(written).as_posix()
    return written.strip() or None
