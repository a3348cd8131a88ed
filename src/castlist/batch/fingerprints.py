"""What a result was made from, in a few bytes, to tell when it is out of date."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

from castlist import speech
from castlist.batch.corpus import Entry
from castlist.batch.jobs import Options
from castlist.readers import video
from castlist.runtime.catalog import SHIPPED
from castlist.runtime.hashes import sha256

_HASHED = 2_000_000  # Bytes. To read every film again would make resuming slow.


def of_run(options: Options) -> str:
    shipped = [sha256(path) for path in sorted(SHIPPED.iterdir()) if path.is_file()]
    named = options.settings.face_model, options.settings.clip_model, options.speech_model
    own = [Path(one) for one in named if one]
    files = [file for path in own for file in [path, *sorted(path.glob("*"))]]
    return _digest(version("castlist"), shipped, options.line(), list(map(_of_file, files)))


def of_story(entry: Entry, run: str) -> str:
    files = [(path.name, _of_file(path)) for path in entry.files]
    heard = (
        any(path.suffix.lower() in video.SUFFIXES for path in entry.files) and speech.installed()
    )
    return _digest(run, entry.job.data, files, heard)


def _of_file(path: Path) -> object:
    try:
        status = path.stat()
        if status.st_size <= _HASHED and path.is_file():
            return sha256(path)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
