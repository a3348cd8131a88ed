"""Put an export in its folder whole, and never over a file that a user may have changed."""

import filecmp
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from castlist.errors import OutputError
from castlist.exports.pieces import Pieces


def write_folder(
    pieces: Pieces, out: Path, inputs: Collection[Path], *, overwrite: bool = False
) -> list[str]:
    """Nothing takes its place until all is written. The result is the files' paths in `out`."""
    try:
        made = [folder for folder in (out, *out.parents) if not folder.exists()]
        out.mkdir(parents=True, exist_ok=True)
        try:
            with TemporaryDirectory(".partial", ".castlist-", out) as temporary:
                files = _stage(pieces, staging := Path(temporary))
                _check(files, staging, out, {one.resolve() for one in inputs}, overwrite)
                for file in files:
                    (out / file).parent.mkdir(parents=True, exist_ok=True)
                for file in files:
                    (staging / file).replace(out / file)
        finally:
            for folder in made:
                with suppress(OSError):
                    folder.rmdir()
    except OSError as error:
        cause = f"the export cannot be written ({error.strerror})"
        raise OutputError(out, cause, "Free some space, or choose another folder") from error
    return files


def _stage(pieces: Pieces, staging: Path) -> list[str]:
    files: dict[str, None] = {}
    for file, piece in pieces:
        (staging / file).parent.mkdir(parents=True, exist_ok=True)
        with (staging / file).open("ab") as opened:
            opened.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
        files[file] = None
    return list(files)


def _check(files: list[str], staging: Path, out: Path, inputs: set[Path], overwrite: bool) -> None:
    for file in filter(lambda file: os.path.lexists(out / file), files):
        path = out / file
        if path.is_dir():
            raise OutputError(path, "a folder has this name", "Move it, or write elsewhere")
        if path.resolve() in inputs:
            raise OutputError(path, "the export would replace this input", "Choose another --out")
        if not overwrite and not filecmp.cmp(path, staging / file, shallow=False):
            cause = "the export would replace this file, which holds something else"
            raise OutputError(path, cause, "Choose another --out, or add --overwrite")
