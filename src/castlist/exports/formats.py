"""From the paths that a user names to the files of the formats that they choose."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from castlist.cast import Cast
from castlist.errors import InputError
from castlist.exports import coco, conll, gexf, spreadsheets
from castlist.exports.album import Album, find_album
from castlist.exports.folder import write_folder
from castlist.exports.pieces import Pieces
from castlist.paths import by_name, story_name
from castlist.readers.cast_file import cast_from, is_cast, read_cast
from castlist.readers.files import read_json
from castlist.settings import Device
from castlist.writers.results import CAST

_REMEDY = "Name the story that was analysed, its folder of pictures or its video with --pictures"
_OF_CASTS = {"conll": conll.write, "csv": spreadsheets.write, "gexf": gexf.write}


class _Source(NamedTuple):
    path: Path
    cast: Cast
    analysed: bool = False


def export(
    inputs: Sequence[Path],
    formats: Collection[str],
    out: Path,
    *,
    analyze: Callable[[Path], Cast],
    pictures: Path | None = None,
    device: Device = "auto",
    overwrite: bool = False,
) -> list[str]:
    """An input is a cast file, a folder of them, or a story, which is given to `analyze`."""
    if pictures and not pictures.exists():
        raise InputError(pictures, "there is no such file or folder", _REMEDY)
    named = by_name((one for given in inputs for one in _within(given)), _name)
    sources = {name: _source(path, analyze) for name, path in named.items()}
    casts = {name: source.cast for name, source in sources.items()}
    albums = {}
    if any(format not in _OF_CASTS for format in formats):
        for name, (path, cast, analysed) in sources.items():
            albums[name] = find_album(cast, name, path if analysed else pictures, _REMEDY)
    pieces = chain.from_iterable(
        _OF_CASTS[format](casts) if format in _OF_CASTS else _pictured(format, albums, device)
        for format in dict.fromkeys(formats)
    )
    photos = (one for album in albums.values() for one in album.photos.values())
    read = [*(one.path for one in sources.values()), *photos, pictures]
    paths = [one for one in read if isinstance(one, Path)]
    return write_folder(pieces, out, paths, overwrite=overwrite)


def _pictured(format: str, albums: dict[str, Album], device: Device) -> Pieces:
    if format == "coco":
        return coco.write(albums)
    from castlist.exports import generators
    from castlist.runtime.sessions import uses_gpu
    from castlist.runtime.store import Store
    from castlist.vision.phrases import PhraseMatcher

    return generators.write(albums, PhraseMatcher(Store(uses_gpu(device))).crops)


def _name(path: Path) -> str:
    name = path.name[: -len(CAST)] if _is_cast_file(path) else story_name(path)
    return name if name.strip(".") else path.name


def _within(path: Path) -> list[Path]:
    """Names that begin with a dot are the system's own, such as macOS's "._a.cast.json"."""
    found = [one for one in sorted(path.glob(f"*{CAST}")) if not one.name.startswith(".")]
    return found or [path]


def _is_cast_file(path: Path) -> bool:
    return path.name.lower().endswith(CAST)


def _source(path: Path, analyze: Callable[[Path], Cast]) -> _Source:
    if _is_cast_file(path):
        return _Source(path, read_cast(path))
    if path.suffix.lower() == ".json" and path.is_file() and is_cast(data := read_json(path)):
        return _Source(path, cast_from(data, path))
    return _Source(path, analyze(path), analysed=True)
