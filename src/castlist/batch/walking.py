"""Which files of a folder could be stories, and which folders are albums."""

# ruff: noqa: PTH110, PTH112 (unlike Path's, these answer no for what may not be looked at)

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from castlist import pictures
from castlist.batch.members import LINES
from castlist.errors import InputError
from castlist.readers import PLAIN, READERS, video
from castlist.readers.folder import CAPTIONS, NOT_CAPTIONS
from castlist.writers.results import CAST, REPORT, SPEAKERS

STATE = ".castlist-batch"  # Marks a folder of results.
_READ = {".json", *LINES, *PLAIN, *READERS, *pictures.SUFFIXES, *video.SUFFIXES}
_SYSTEM = (".", "~$", "__MACOSX")  # Hidden files, Word's lock files, and a Mac's archives.


def is_photo(name: str) -> bool:
    return _suffix(name) in pictures.SUFFIXES


def _suffix(name: str) -> str:
    return Path(name).suffix.lower()


@dataclass(frozen=True)
class Listing:
    """The files of one folder that castlist reads."""

    folder: Path
    names: list[str] = field(default_factory=list)
    error: InputError | None = None

    @cached_property
    def companions(self) -> dict[str, list[Path]]:
        videos = (name for name in self.names if _suffix(name) in video.SUFFIXES)
        return {name: video.companions(self.folder / name) for name in videos}

    @cached_property
    def taken(self) -> set[str]:
        """The files and folders that belong to a video."""
        return {path.name for paths in self.companions.values() for path in paths}

    def paths(self, wanted: Callable[[str], bool]) -> Iterator[Path]:
        return (self.folder / name for name in self.names if wanted(name))

    def album(self, is_named: Callable[[Path], bool], top: bool) -> set[str]:
        """The photos and their captions, if the folder is one story.

        It is if it says so with its captions.txt, or if it is a sub-folder that holds photos of
        its own, at most one text file, and no other story.
        """
        photos = [name for name in self.names if is_photo(name)]
        if not photos:
            return set()
        if captions := [name for name in self.names if name.lower() == CAPTIONS]:
            return {*photos, *captions}
        others = [_suffix(name) for name in self.names if not is_photo(name)]
        if top or others not in ([], [".txt"]) or any(map(is_named, self.paths(is_photo))):
            return set()
        return set(self.names)


def walk(folder: Path, out: Path | None = None, above: tuple[Path, ...] = ()) -> Iterator[Listing]:
    """Links are followed, but not in circles. Folders of results are left out."""
    real = folder.resolve()
    if real in above or (above and (real == out or os.path.isdir(folder / STATE))):
        return
    files, folders = list[str](), list[str]()
    try:
        with os.scandir(folder) as found:
            for one in found:
                if not one.name.startswith(_SYSTEM) and not _is_special(one):
                    (folders if os.path.isdir(one) else files).append(one.name)
    except OSError as error:
        cause = f"the folder cannot be read ({error.strerror})"
        yield Listing(folder, error=InputError(folder, cause, "Check its permissions"))
        return
    listing = Listing(folder, _readable(folder, sorted(files)))
    yield listing
    for name in sorted(folders):
        if name not in listing.taken:
            yield from walk(folder / name, out, (*above, real))


def _readable(folder: Path, files: list[str]) -> list[str]:
    analysed = (name.removesuffix(CAST) for name in files if name.endswith(CAST))
    results = {name + suffix for name in analysed for suffix in (CAST, REPORT, SPEAKERS)}
    return [
        name
        for name in files
        if _suffix(name) in _READ
        and name not in results
        and (is_photo(name) or Path(name).stem.lower() not in NOT_CAPTIONS)
    ]


def _is_special(one: os.DirEntry[str]) -> bool:
    """Such as a pipe, whose reading would never end. A link that leads nowhere is a bad story."""
    return os.path.exists(one) and not (one.is_file() or one.is_dir())
