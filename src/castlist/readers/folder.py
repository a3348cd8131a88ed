"""A folder of photos, with or without a text file of one line a photo."""

from dataclasses import replace
from pathlib import Path

from natsort import natsorted, ns

from castlist.errors import InputError
from castlist.pictures import SUFFIXES
from castlist.readers.files import read_text, split_lines
from castlist.story import Story

CAPTIONS = "captions.txt"
NOT_CAPTIONS = ("readme", "license", "licence", "credits")


def read_folder(folder: Path) -> Story:
    try:
        names = [path.name for path in folder.iterdir() if not path.is_dir()]
    except OSError as error:
        cause = f"the folder cannot be read ({error.strerror})"
        raise InputError(folder, cause, "Check its permissions") from error
    # Names that begin with a dot are the system's own, such as macOS's "._1.jpg".
    files = [Path(name) for name in sorted(names) if not name.startswith(".")]
    files = natsorted(files, key=lambda file: file.stem, alg=ns.IGNORECASE)
    photos = [file.name for file in files if file.suffix.lower() in SUFFIXES]
    if not photos:
        raise InputError(
            folder, "the folder holds no photos", "Name a story file or a photo folder"
        )
    texts = [
        file.name
        for file in files
        if file.suffix.lower() == ".txt" and file.stem.lower() not in NOT_CAPTIONS
    ]
    texts = [name for name in texts if name.lower() == CAPTIONS] or texts
    if len(texts) > 1:
        cause = f"{texts[0]} and {texts[1]} could both be the captions"
        raise InputError(folder, cause, f"Name the right one {CAPTIONS}")
    source = folder / texts[0] if texts else folder
    captions = _captions(source, len(photos)) if texts else []
    story = Story.from_pictures(photos, captions, str(source))
    return replace(story, source=str(folder), folder=folder)


def _captions(path: Path, photos: int) -> list[str]:
    """Blank lines are spacing if the others match the photos, and else photos with no caption."""
    lines = [line.strip() for line in split_lines(read_text(path))]
    written = [line for line in lines if line]
    if not lines[-1]:
        lines.pop()
    if len(written) < photos <= len(lines) and not any(lines[photos:]) and written:
        return lines[:photos]
    if not written:
        raise InputError(path, "the captions file is empty", "Write a line a photo, or remove it")
    return written
