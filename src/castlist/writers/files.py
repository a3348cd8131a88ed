"""Write files whole or not at all."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from castlist.errors import OutputError

_OURS = b"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe"


def check_replaceable(page: Path) -> None:
    """A page that castlist did not write may be a story, as `novel.html` beside `novel.txt`."""
    with suppress(OSError), page.open("rb") as file:
        if (head := file.read(400)) and _OURS not in head:
            cause = "this page is not one of castlist's, and would be replaced"
            raise OutputError(page, cause, "Move it, or write elsewhere")


def write_whole(contents: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until all of them have been written beside their places."""
    partial = {path: path.with_name(f".castlist-{token_hex(6)}.partial") for path in contents}
    try:
        for path, text in contents.items():
            if path.is_dir():
                raise OutputError(path, "a folder has this name", "Move it, or write elsewhere")
            path.parent.mkdir(parents=True, exist_ok=True)
            partial[path].write_bytes(
                text.encode(errors="replace") if isinstance(text, str) else text
            )
        for path in contents:
            partial[path].replace(path)
    except OSError as error:
        cause = f"the file cannot be written ({error.strerror})"
        raise OutputError(path, cause, "Free some space, or choose another folder") from error
    finally:
        for left in partial.values():
            with suppress(OSError):
                left.unlink()
