"""The names of a story's files."""

import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

from castlist.errors import InputError

CORRECTIONS = ".corrections.toml"


def story_name(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


def folded(name: str) -> str:
    """Equal for names that some disks take for one."""
    return unicodedata.normalize("NFC", name).casefold()


def by_name(paths: Iterable[Path], name_of: Callable[[Path], str] = story_name) -> dict[str, Path]:
    """Each path once. Two whose results would be written to one file are refused."""
    named: dict[str, tuple[str, Path]] = {}
    for path in {one.resolve(): one for one in paths}.values():
        name = name_of(path)
        if (other := named.setdefault(folded(name), (name, path))[1]) != path:
            cause = f"its results would have the same name as those of {other}"
            raise InputError(path, cause, "Rename one, or write them to different folders")
    return dict(named.values())


def corrections_beside(input: Path) -> Path | None:
    """NAME.corrections.toml beside a story's file or folder, if it is there."""
    named = input.resolve() if input.is_dir() else input
    path = named.parent / ((named.name if input.is_dir() else named.stem) + CORRECTIONS)
    # A link that leads nowhere is for the reader to report, and not to be passed over.
    return path if path.exists() or path.is_symlink() else None
