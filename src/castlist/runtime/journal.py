"""The finished parts of a long job on one file, kept so that an interrupted run goes on."""

import hashlib
import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from castlist.runtime.store import default_folder

log = logging.getLogger(__name__)

_KEPT = 30 * 24 * 3600  # Seconds for which a journal that nobody uses is kept.


class Journal:
    """`job` says all that the parts depend on besides the file, whose change begins a new journal.

    Read `parts()`, then `add` those that follow. The work goes on even if they cannot be kept.
    """

    def __init__(self, file: Path, job: str) -> None:
        status = file.stat()
        key = repr((file.resolve(), status.st_size, status.st_mtime_ns, job)).encode()
        self._path = default_folder() / "journals" / hashlib.sha256(key).hexdigest()[:24]
        self._count, self._works = 0, True
        with suppress(OSError):
            for old in self._path.parent.iterdir():
                if old.stat().st_mtime < time.time() - _KEPT:
                    old.unlink()

    def parts(self) -> Iterator[bytes]:
        self._count = 0
        with self._open() as database:
            for number, part in database.execute("SELECT * FROM parts ORDER BY number"):
                if number == self._count:
                    self._count += 1
                    yield part

    def add(self, part: bytes) -> None:
        """Two runs of one job make the same parts, so whichever comes second is left out."""
        with self._open() as database:
            database.execute("INSERT OR IGNORE INTO parts VALUES (?, ?)", (self._count, part))
        self._count += 1

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        place = self._path if self._works and self._path.parent.is_dir() else ":memory:"
        try:
            database = _connect(place)
        except sqlite3.Error as error:
            self._give_up(error)
            database = _connect(":memory:")
        try:
            with closing(database), database:
                yield database
        except sqlite3.Error as error:
            self._give_up(error)

    def _give_up(self, error: sqlite3.Error) -> None:
        log.warning("Progress cannot be saved in %s (%s).", self._path.parent, error)
        self._works = False
        self.remove()


def _connect(place: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(place)
    database.execute("CREATE TABLE IF NOT EXISTS parts (number INTEGER PRIMARY KEY, part BLOB)")
    return database
