"""The video of each episode of a labelled series, in a folder as people keep one."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from castlist.errors import InputError
from castlist.readers.video import SUFFIXES


def find_videos(folder: Path, episodes: Iterable[str]) -> dict[str, Path]:
    """That of `s01e07` is `s01e07.mp4`, or else such as `Season 1/CSI.S01E07.Blood.Drops.mkv`."""
    if not folder.is_dir():
        raise InputError(folder, "there is no such folder of videos", "Check the path")
    files = (path for path in folder.rglob("[!.]*") if path.suffix.lower() in SUFFIXES)
    names = {path: _words(path.stem) for path in sorted(files) if path.is_file()}
    found: dict[str, Path] = {}
    missing = []
    for episode in episodes:
        wanted = _words(episode)
        own = [path for path, name in names.items() if name == wanted] or [
            path for path, name in names.items() if wanted in name
        ]
        if len(own) > 1:
            cause = f"{own[0]} and {own[1]} could both be the video of {episode}"
            raise InputError(folder, cause, f"Have only one that is named {episode}")
        if not own:
            missing.append(episode)
        elif twin := next((other for other, path in found.items() if path == own[0]), None):
            cause = f"this could be the video of {twin} or of {episode}"
            raise InputError(own[0], cause, "Name each video after its own episode")
        else:
            found[episode] = own[0]
    if missing:
        remedy = f"Add one, as {missing[0]}.mp4, or leave the episode out of the corpus"
        raise InputError(folder, f"there is no video of {', '.join(missing)}", remedy)
    return found


def _words(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    return f" {' '.join(words)} "
