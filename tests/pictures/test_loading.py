import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

import castlist
from castlist import InputError, Story
from castlist.boxes import iou
from castlist.pictures import load_picture
from helpers import PHOTOGRAPHER

pillow_heif.register_heif_opener()
T = Image.Transpose
STORED_AS = [None, T.FLIP_LEFT_RIGHT, T.ROTATE_180, T.FLIP_TOP_BOTTOM, T.TRANSPOSE, T.ROTATE_90]
STORED_AS += [T.TRANSVERSE, T.ROTATE_270]
UPRIGHT = Image.open(PHOTOGRAPHER).crop((0, 20, 512, 420)).convert("RGB")


def only_box(picture):
    cast = castlist.analyze(Story.from_pictures([picture]))
    [character] = cast.characters
    assert cast.segments[0].size == UPRIGHT.size
    return character.appearances[0].xyxy


def assert_upright(picture):
    loaded = load_picture(picture, 1024)
    assert (loaded.image.mode, loaded.size) == ("RGB", UPRIGHT.size)
    assert np.abs(np.asarray(loaded.image, float) - UPRIGHT).mean() < 5


def turned(path, orientation):
    turn, exif = STORED_AS[orientation - 1], Image.Exif()
    exif[274] = orientation
    (UPRIGHT if turn is None else UPRIGHT.transpose(turn)).save(path, exif=exif.tobytes())
    return path


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic", "avif"])
def test_every_orientation_loads_upright(tmp_path, suffix, orientation):
    path = turned(tmp_path / f"photo.{suffix}", orientation)
    assert_upright(path)
    assert_upright(Image.open(path))
    opened = Image.open(path)
    opened.load()
    assert_upright(opened)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_gives_the_same_box(tmp_path, orientation):
    path = turned(tmp_path / "été 写真.jpg", orientation)
    assert iou(only_box(path), only_box(UPRIGHT)) > 0.9


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("rgba.png", lambda image: image.convert("RGBA")),
        ("grey-alpha.png", lambda image: image.convert("LA")),
        ("cmyk.jpg", lambda image: image.convert("CMYK")),
        ("cmyk.tif", lambda image: image.convert("CMYK")),
        ("palette.png", lambda image: image.quantize()),
        ("palette.gif", lambda image: image.quantize()),
        ("16.png", lambda image: Image.fromarray(np.asarray(image, np.uint16)[..., 0] * 257)),
        ("16.tif", lambda image: Image.fromarray(np.asarray(image, np.uint16)[..., 0] * 257)),
        ("12-in-16.tif", lambda image: Image.fromarray(np.asarray(image, np.uint16)[..., 0] * 16)),
        ("float.tif", lambda image: Image.fromarray(np.asarray(image, np.float32)[..., 0] / 255)),
        ("iphone.heic", lambda image: image),
    ],
)
def test_every_mode_gives_the_same_box(tmp_path, name, convert):
    convert(UPRIGHT).save(tmp_path / name)
    assert_upright(tmp_path / name)
    assert iou(only_box(tmp_path / name), only_box(UPRIGHT)) > 0.9


def test_transparent_pixels_are_white():
    assert (
        load_picture(Image.new("RGBA", (4, 4), (9, 9, 9, 0)), 8).image.getpixel((0, 0))
        == (255,) * 3
    )


def test_boxes_are_in_the_pixels_of_a_large_photo(tmp_path):
    UPRIGHT.resize((4096, 3200)).save(tmp_path / "large.jpg")
    [character] = castlist.analyze(tmp_path / "large.jpg").characters
    assert iou(character.appearances[0].xyxy, np.multiply(only_box(UPRIGHT), 8)) > 0.9


@pytest.mark.parametrize("size", [(1, 1), (800, 12), (12, 800), (5000, 1), (640, 480)])
@pytest.mark.parametrize("colour", ["black", "white", "tan"])
def test_an_empty_picture_is_an_empty_cast(size, colour):
    cast = castlist.analyze(Story.from_pictures([Image.new("RGB", size, colour)]))
    assert (cast.characters, cast.segments[0].size) == ((), size)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic", "tif", "gif", "avif"])
@pytest.mark.parametrize("share", [0, 0.002, 0.6])
def test_a_truncated_picture_is_refused(tmp_path, suffix, share):
    UPRIGHT.save(path := tmp_path / f"cut.{suffix}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=rf"cut\.{suffix}: .*(damaged|cannot be opened)"):
        load_picture(path, 1024)


@pytest.mark.parametrize("side", [12_500, 60_000])
def test_an_oversized_picture_is_refused_from_its_header(tmp_path, side):
    Image.new("1", (8, 8)).save(path := tmp_path / "huge.png")
    small = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    path.write_bytes(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])
    with pytest.raises(InputError, match="limit of 150 megapixels"):
        load_picture(path, 1024)
