"""One file a format, each to a Story."""

from pathlib import Path

from castlist.errors import InputError
from castlist.pictures import SUFFIXES
from castlist.readers.files import read_json, read_text
from castlist.readers.folder import read_folder
from castlist.readers.story_file import read_story_file
from castlist.readers.vist import read_vist
from castlist.story import Segment, Story

_PLAIN = ("", ".txt", ".text", ".md")


def read_story(
    path: str | Path, *, story_id: str | None = None, images: Path | None = None
) -> Story:
    """Read a file or folder. `story_id` and `images` are for a VIST story-in-sequence file."""
    path = Path(path)
    suffix = path.suffix.lower()
    if path.is_dir():
        return read_folder(path)
    if not path.exists():
        raise InputError(path, "there is no such file or folder", "Check the path")
    if suffix == ".json":
        data = read_json(path)
        if isinstance(data, dict) and "annotations" in data and "segments" not in data:
            return read_vist(path, data, story_id, images)
        return read_story_file(path, data)
    if suffix in SUFFIXES:
        return Story([Segment(image=path.name)], source=str(path), folder=path.parent)
    if suffix in _PLAIN:
        return Story.from_text(read_text(path), str(path))
    remedy = "Give a story file (.json), plain text (.txt), a photo or a folder of photos"
    raise InputError(path, f"castlist does not read {suffix} files", remedy)
