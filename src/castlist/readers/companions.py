"""The files beside a video that belong to it."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from castlist import pictures
from castlist.errors import InputError
from castlist.paths import folded

_CONTAINERS = "mp4 m4v mov mkv webm avi ts mts m2ts mpg mpeg vob ogv flv wmv 3gp mxf dv"
SUFFIXES = frozenset(f".{name}" for name in _CONTAINERS.split())
_SUBTITLES = (".vtt", ".ass", ".ssa", ".srt")  # Those that can name speakers first.
_SCRIPTS = (".fountain", ".spmd", ".fdx", ".txt", ".docx", ".pdf")
_ROLE = r"video|captions?|subtitles?|subs?|script|screenplay|transcript|portraits"
_TAGS = re.compile(rf"(?:[ ._-]+(?:{_ROLE}|en|eng|english|us|gb|sdh|cc|default|\[cc\]))+\Z")
_ENGLISH = re.compile(r"[ ._-]en")
_COPY = re.compile(r" ?\(\d+\)\Z")


class Companions(NamedTuple):
    """Of each kind, the likeliest first."""

    subtitles: list[Path]
    scripts: list[Path]
    portraits: list[Path]


def find_companions(video: Path) -> Companions:
    """`ep1.mp4` has `ep1.srt`, `ep1.en.srt`, `ep1-script.pdf` and the folder `ep1.portraits`."""
    name = _bare(video.stem)
    beside = _listed(video.parent)

    def files(suffixes: Collection[str]) -> list[Path]:
        own = [one for one in beside if one.suffix.lower() in suffixes and _bare(one.stem) == name]
        order = list(suffixes).index
        return sorted(
            own,
            key=lambda one: (
                not folded(one.stem).startswith(folded(video.stem)),
                not _ENGLISH.search(folded(one.stem), len(name)),
                order(one.suffix.lower()),
            ),
        )

    folders = [one for one in beside if one.name.lower().endswith("portraits") and one.is_dir()]
    return Companions(
        files(_SUBTITLES), files(_SCRIPTS), [one for one in folders if _bare(one.name) == name]
    )


def read_portraits(folder: Path) -> list[tuple[str, Path]]:
    """`Hildy.jpg`, `Hildy (2).jpg` and any picture in the folder `Hildy` are of Hildy."""
    if not folder.is_dir():
        raise InputError(folder, "there is no such folder of portraits", "Check the path")
    portraits = [(_COPY.sub("", file.stem), file) for file in _pictures(folder)]
    for inner in filter(Path.is_dir, _listed(folder)):
        portraits += [(inner.name, file) for file in _pictures(inner)]
    if not portraits:
        remedy = "Name each picture after its character, as in Hildy.jpg"
        raise InputError(folder, "the folder holds no portraits", remedy)
    for _, file in portraits:
        pictures.picture_size(file)
    return [
        (unicodedata.normalize("NFC", name).replace("_", " "), file) for name, file in portraits
    ]


def _pictures(folder: Path) -> Iterator[Path]:
    return (one for one in _listed(folder) if one.suffix.lower() in pictures.SUFFIXES)


def _listed(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"))


def _bare(stem: str) -> str:
    return _TAGS.sub("", folded(stem))
