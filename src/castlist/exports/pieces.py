"""What every format gives: pieces of files, so that a corpus is never held in memory as output."""

import re
from collections.abc import Iterator
from io import BytesIO

from PIL import Image

# A path within the output folder, and what to add to the end of that file.
Pieces = Iterator[tuple[str, str | bytes]]

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """Without what XML forbids, and what cuts a table's cell short. Offsets hold."""
    return _UNWRITABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def jpeg(image: Image.Image) -> bytes:
    """It carries none of the original's EXIF or GPS data."""
    file = BytesIO()
    image.save(file, "JPEG", quality=95, comment=b"")
    return file.getvalue()
