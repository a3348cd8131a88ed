"""The one door for pictures: any supported file or PIL image to upright RGB."""

import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from castlist.cast import Box
from castlist.errors import InputError

MAX_PIXELS = 150_000_000
_HEIF = frozenset({".heic", ".heif", ".hif"})
SUFFIXES = _HEIF | {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif", ".gif", ".bmp"}
SUFFIXES |= {".tif", ".tiff"}
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "HEIF")
_QUARTER_TURNS = (5, 6, 7, 8)


class Upright(NamedTuple):
    """`image` may be a reduced copy. `size` is that of the whole upright picture."""

    image: Image.Image
    size: tuple[int, int]

    def crop(
        self, xyxy: Box | tuple[float, float, float, float], size: tuple[int, int]
    ) -> Image.Image:
        """The part in a box of the whole picture's pixels, stretched to `size`."""
        scales = np.tile(np.divide(self.image.size, self.size), 2)
        left, top, right, bottom = np.clip(xyxy * scales, 0, self.image.size * 2)
        return self.image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom))


def load_picture(source: Path | Image.Image, longest: int) -> Upright:
    """Decode no more than is needed for `longest` pixels on the longer side."""
    name = source if isinstance(source, Path) else "picture"
    try:
        if isinstance(source, Image.Image):
            return _upright(_within_limit(source, name), longest, may_draft=False)
        with _open(source) as image:
            return _upright(image, longest, may_draft=True)
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = f"the picture is damaged or cut short ({' '.join(str(error).split())})"
        raise InputError(name, cause, "Copy or export it again") from error


def picture_size(path: Path) -> tuple[int, int]:
    """The upright size, from the file's header. It fails early for most bad pictures."""
    with _open(path) as image:
        return _upright_size(image)


def _open(path: Path) -> Image.Image:
    _register_heif()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            return _within_limit(Image.open(path, formats=_FORMATS), path)
    except Image.DecompressionBombError as error:
        raise _too_large(path) from error
    except FileNotFoundError as error:
        remedy = "Correct its path, which is relative to the story file"
        raise InputError(path, "there is no such picture", remedy) from error
    except UnidentifiedImageError as error:
        cause = "this is not a picture that castlist reads, or its beginning is damaged"
        raise InputError(path, cause, "Save it as JPEG, PNG, HEIC, WebP or TIFF") from error
    except (OSError, ValueError) as error:
        cause = f"the picture cannot be opened ({getattr(error, 'strerror', None) or error})"
        raise InputError(path, cause, "Check that it is a whole file that you may read") from error


@cache
def _register_heif() -> None:
    from pi_heif import register_heif_opener

    register_heif_opener()


def _within_limit(image: Image.Image, name: object) -> Image.Image:
    if image.width * image.height > MAX_PIXELS:
        raise _too_large(name)
    return image


def _too_large(name: object) -> InputError:
    cause = f"the picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels"
    return InputError(name, cause, "Scale it down")


def _upright_size(image: Image.Image) -> tuple[int, int]:
    # Pillow reports an unloaded TIFF's size with the turn already made.
    turned = image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS
    return image.size[::-1] if turned and image.format != "TIFF" else image.size


def _upright(image: Image.Image, longest: int, *, may_draft: bool) -> Upright:
    size = _upright_size(image)
    scale = min(longest / max(size), 1)
    if may_draft:
        image.draft(None, (max(int(image.width * scale), 1), max(int(image.height * scale), 1)))
    image = _rgb(ImageOps.exif_transpose(image))
    wanted = max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
    return Upright(image.resize(wanted, Image.Resampling.BICUBIC, reducing_gap=1.5), size)


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips at 255, which turns a 16-bit scan white.
        values = np.asarray(image)
        white = next((top for top in (1, 255, 4095, 65_535) if values.max() <= top), values.max())
        image = Image.fromarray((values.clip(0) * np.float32(255 / white) + 0.5).astype(np.uint8))
    if image.has_transparency_data:
        see_through = image.convert("RGBA")
        image = Image.new("RGB", image.size, "white")
        image.paste(see_through, mask=see_through)
    return image if image.mode == "RGB" else image.convert("RGB")
