"""The stories of a corpus, and the files that each is made from."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from castlist.batch.jobs import Job
from castlist.batch.members import LINES, Member, line_members, read_member, vist_members
from castlist.batch.names import file_names
from castlist.batch.walking import Listing, is_photo, walk
from castlist.errors import InputError
from castlist.paths import CORRECTIONS, corrections_beside
from castlist.readers import read_story
from castlist.readers.files import read_json
from castlist.readers.story_file import read_story_file
from castlist.story import Story

log = logging.getLogger(__name__)

_NAMING_PHOTOS = (".json", ".csv", ".tsv", *LINES)


@dataclass(frozen=True)
class Entry:
    job: Job
    files: Sequence[Path] = ()
    error: InputError | None = None  # If it is already plain that it cannot be analysed.


def entries(corpus: Path, out: Path, images: Path | None = None) -> Iterator[Entry]:
    if corpus.is_dir():
        return _of_folder(corpus, out, images)
    if not corpus.exists():
        raise InputError(corpus, "there is no such file or folder", "Check the path")
    if corpus.suffix.lower() not in (".json", *LINES):
        remedy = "Give a folder, a .jsonl file or a VIST file, or use `castlist analyze`"
        raise InputError(corpus, "this is not a corpus", remedy)
    return _of_file(corpus, corpus.name, images, prefix="")


def _of_folder(corpus: Path, out: Path, images: Path | None) -> Iterator[Entry]:
    """Story files come first, since a photo that one names is not a story, wherever it lies."""
    with closing(sqlite3.connect("")) as named:  # A temporary file: there may be millions.
        named.execute("CREATE TABLE photos (place PRIMARY KEY)")

        def is_named(photo: Path) -> bool:
            found = named.execute("SELECT 1 FROM photos WHERE place = ?", [_place(photo)])
            return found.fetchone() is not None

        for listing in walk(corpus, out):
            for path in listing.paths(lambda name: name.lower().endswith(_NAMING_PHOTOS)):
                name = path.relative_to(corpus).as_posix()
                for entry in _of_file_in_folder(path, name, images):
                    places = ([_place(file)] for file in entry.files if is_photo(file.name))
                    named.executemany("INSERT OR IGNORE INTO photos VALUES (?)", places)
                    yield entry
        for listing in walk(corpus, out):
            if not (images and listing.folder.resolve() == images.resolve()):
                yield from _others(listing, corpus, is_named)


def _place(photo: Path) -> bytes:
    return os.fsencode(os.path.normcase(photo.parent.resolve() / photo.name))


def _others(listing: Listing, corpus: Path, is_named: Callable[[Path], bool]) -> Iterator[Entry]:
    folder = listing.folder
    name = folder.resolve().name if folder == corpus else folder.relative_to(corpus).as_posix()
    if listing.error:
        yield Entry(Job(name, str(folder)), error=listing.error)
    album = listing.album(is_named, top=folder == corpus)
    if album:
        yield _entry(name, folder, [folder / one for one in sorted(album)])
    for path in listing.paths(lambda name: not name.lower().endswith(_NAMING_PHOTOS)):
        if path.name in album or path.name in listing.taken:
            continue
        if not (is_photo(path.name) and is_named(path)):
            beside = listing.companions.get(path.name, ())
            files = [file for one in beside for file in [one, *sorted(one.rglob("*"))]]
            yield _entry(path.relative_to(corpus).as_posix(), path, [path, *files])


def _of_file_in_folder(path: Path, name: str, images: Path | None) -> Iterator[Entry]:
    try:
        yield from _of_file(path, name, images, prefix=f"{name}/")
    except InputError as error:
        yield Entry(Job(name, str(path)), error=error)


def _of_file(path: Path, name: str, images: Path | None, prefix: str) -> Iterator[Entry]:
    if path.suffix.lower() in LINES:
        members = line_members(path)
    elif path.suffix.lower() != ".json":
        yield _entry(name, path, [path, *_photos(lambda: read_story(path))])
        return
    elif isinstance(data := read_json(path), dict) and _is_vist(data):
        members = vist_members(path, data, images)
    else:
        yield _entry(name, path, [path, *_photos(lambda: read_story_file(path, data))])
        return
    if whole := _corrections(path):
        own = f"{path.stem}-ID{CORRECTIONS}"
        log.warning("%s is not used: the corrections of each story belong in %s.", whole, own)
    yield from (_of_member(member, path, prefix) for member in members)


def _is_vist(data: dict[str, Any]) -> bool:
    return "annotations" in data and "segments" not in data


def _of_member(member: Member, path: Path, prefix: str) -> Entry:
    name, source, data = member
    if isinstance(data, InputError):
        return Entry(Job(prefix + name, str(source)), error=data)
    photos = _photos(lambda: read_member(source, data)) if "segments" in data else []
    as_file = path.parent / f"{path.stem}-{file_names(name)[0]}{path.suffix}"
    return _with_corrections(Job(prefix + name, str(source), data), photos, as_file)


def _entry(name: str, path: Path, files: Sequence[Path]) -> Entry:
    return _with_corrections(Job(name, str(path)), files, path)


def _with_corrections(job: Job, files: Sequence[Path], beside: Path) -> Entry:
    if found := _corrections(beside):
        return Entry(replace(job, corrections=str(found)), [*files, found])
    return Entry(job, files)


def _corrections(path: Path) -> Path | None:
    with suppress(OSError):  # As when the name would be too long for any file.
        return corrections_beside(path)
    return None


def _photos(read: Callable[[], Story]) -> list[Path]:
    try:
        return [photo for photo in read().pictures.values() if isinstance(photo, Path)]
    except Exception:  # The worker will meet the same error, and report it.
        return []
