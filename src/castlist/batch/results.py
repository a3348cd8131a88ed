"""The output folder, and the record of what was written there and from what.

A file is entered in the record before it is put in place, and a story is done only while its files
match their entries. So wherever a run stops, the next can tell what is whole.
"""

import hashlib
import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from castlist.batch.walking import STATE
from castlist.errors import InputError, OutputError
from castlist.runtime.hashes import sha256
from castlist.writers.files import write_whole

log = logging.getLogger(__name__)

_FORMAT = 1
# Held exclusively, SQLite's log needs no shared memory, and so works on a network disk.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS corpus (format, absolute, relative);
CREATE TABLE IF NOT EXISTS files (file PRIMARY KEY, name, fingerprint, sha256) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_name ON files (name);
"""


class Results:
    """A story's files share a `name`, and differ in their suffixes."""

    def __init__(self, folder: Path, record: sqlite3.Connection) -> None:
        self.folder, self.record = folder, record

    def has(self, name: str, fingerprint: str) -> bool:
        query = "SELECT file, sha256 FROM files WHERE name = ? AND fingerprint = ?"
        files = self.record.execute(query, [name, fingerprint]).fetchall()
        return bool(files) and all(_hash(self.folder / file) == own for file, own in files)

    def write(self, name: str, fingerprint: str, texts: Mapping[str, str]) -> None:
        contents = {name + end: text.encode(errors="replace") for end, text in texts.items()}
        with self.record:
            for file, data in contents.items():
                self._enter(file, name, fingerprint, hashlib.sha256(data).hexdigest())
        write_whole({self.folder / file: data for file, data in contents.items()})

    def write_list(self, file: str, lines: Iterable[str]) -> None:
        """A file about the whole run, which no story owns."""
        partial = self.folder / STATE / "list.partial"
        with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as written:
            written.writelines(lines)
        with self.record:
            self._enter(file, "", "", sha256(partial))
        partial.replace(self.folder / file)

    def keep_only(self, names: str) -> None:
        """Remove the files of all but the names that a query selects."""
        others, folders = f"FROM files WHERE name NOT IN ({names})", set[Path]()
        for file, own in self.record.execute(f"SELECT file, sha256 {others}"):
            _clear(self.folder / file, own)
            folders.add((self.folder / file).parent)
        for folder in sorted(folders, reverse=True):
            for abandoned in folder.glob(".castlist-*.partial"):
                abandoned.unlink()
            with suppress(OSError):
                os.removedirs(folder)  # If it is empty.
        with self.record:
            self.record.execute(f"DELETE {others}")

    def _enter(self, file: str, name: str, fingerprint: str, own: str) -> None:
        _clear(self.folder / file, own)
        self.record.execute(
            "REPLACE INTO files VALUES (?, ?, ?, ?)", [file, name, fingerprint, own]
        )


def _hash(path: Path) -> str | None:
    try:
        return sha256(path)
    except OSError:
        return None


def _clear(path: Path, own: str) -> None:
    """Remove a file of ours. Any other may hold someone's work, and is moved aside."""
    if not path.is_file():
        return
    if _hash(path) == own or not path.stat().st_size:
        path.unlink()
        return
    asides = (path.with_name(f"{path.name}.kept-{number}") for number in count(1))
    aside = path.rename(next(one for one in asides if not one.exists()))
    log.warning("%r was not as this command wrote it, and is now %r.", str(path), aside.name)


@contextmanager
def open_results(folder: Path, corpus: Path) -> Iterator[Results]:
    """For this run alone. The system lifts the lock if the process dies."""
    path = folder / STATE / "record.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name("lock"), timeout=0), closing(sqlite3.connect(path)) as record:
            record.executescript(_SCHEMA)
            _claim(record, folder, corpus)
            yield Results(folder, record)
    except Timeout as error:
        remedy = "Wait for it, or choose another --out"
        raise OutputError(folder, "another run is writing to this folder", remedy) from error
    except (OSError, sqlite3.OperationalError) as error:
        cause = f"the results cannot be written ({getattr(error, 'strerror', None) or error})"
        raise OutputError(folder, cause, "Free some space, or choose another folder") from error
    except sqlite3.DatabaseError as error:
        remedy = "Remove it, and every story will be analysed again"
        raise OutputError(path.parent, f"this record is damaged ({error})", remedy) from error


def _claim(record: sqlite3.Connection, folder: Path, corpus: Path) -> None:
    """Results without a story are removed, so a slip must not bring another corpus here."""
    absolute = relative = os.fsencode(corpus.resolve())
    with suppress(ValueError):  # On Windows, another drive.
        relative = os.path.relpath(absolute, os.fsencode(folder.resolve()))
    before = record.execute("SELECT * FROM corpus").fetchone()
    if before and before[0] != _FORMAT:
        cause = "another version of castlist wrote these results"
        raise InputError(folder, cause, "Use that version, or choose another --out")
    used = record.execute("SELECT 1 FROM files WHERE name != ''").fetchone()
    if before and used and absolute != before[1] and relative != before[2]:
        cause = f"this folder holds the results of {os.fsdecode(before[1])}"
        raise InputError(folder, cause, "Choose another --out")
    with record:
        record.execute("DELETE FROM corpus")
        record.execute("INSERT INTO corpus VALUES (?, ?, ?)", [_FORMAT, absolute, relative])
