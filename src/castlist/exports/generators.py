"""JSON Lines for a story generator: who is in which picture, how they look, and the tagged text."""

import json
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from PIL import Image

from castlist.cast import Box, Character
from castlist.exports.album import Album, Still
from castlist.exports.pieces import Pieces, jpeg
from castlist.exports.tagging import tagged_segments
from castlist.stages import Floats
from castlist.vision.looks import unit
from castlist.vision.sizes import DESCRIBED_CROP

Embed = Callable[[Sequence[Image.Image]], Floats]
_Vectors = dict[tuple[Still, Box], Floats]


def write(albums: Mapping[str, Album], embed: Embed) -> Pieces:
    for name, album in albums.items():
        vectors: _Vectors = {}
        for still, image in album.opened([one for one, own in album.boxes.items() if own]):
            crops = {box: _crop(image, box) for box in album.boxes[still]}
            yield from ((_file(name, still, box), jpeg(crop)) for box, crop in crops.items())
            squares = [
                one.resize(DESCRIBED_CROP, Image.Resampling.BICUBIC) for one in crops.values()
            ]
            vectors.update(zip(((still, box) for box in crops), embed(squares), strict=True))
        yield "stories.jsonl", json.dumps(_story(name, album, vectors)) + "\n"


def _story(name: str, album: Album, vectors: _Vectors) -> dict[str, object]:
    cast = album.cast
    segments = [
        {
            "text": cast.text[one.start : one.end],
            "tagged": tagged,
            "speaker": one.speaker,
            "time": one.time,
        }
        for one, tagged in zip(cast.segments, tagged_segments(cast), strict=True)
    ]
    pictures = [
        {
            **one._asdict(),
            "image": None if one.segment is None else cast.segments[one.segment].image,
        }
        for one in album.boxes
    ]
    return {
        "story": name,
        "segments": segments,
        "pictures": pictures,
        "characters": [_character(name, album, one, vectors) for one in cast.characters],
    }


def _character(name: str, album: Album, one: Character, vectors: _Vectors) -> dict[str, object]:
    own = sorted({(album.still_of(box), box.xyxy) for box in one.appearances})
    numbers = {still: number for number, still in enumerate(album.boxes)}
    stills = {still for still, _ in own}
    mean = unit(np.mean([vectors[key] for key in own], 0)) if own else None
    return {
        **{key: getattr(one, key) for key in ("id", "name", "kind", "number", "members")},
        "importance": one.importance,
        "mentioned": sorted({album.cast.segment_of(mention) for mention in one.mentions}),
        "present": [still in stills for still in album.boxes],
        "crops": [
            {"picture": numbers[still], "xyxy": box, "file": _file(name, still, box)}
            for still, box in own
        ],
        "embedding": None if mean is None else mean.astype(float).round(5).tolist(),
    }


def _crop(image: Image.Image, box: Box) -> Image.Image:
    """What lies in the picture, and at least a pixel."""
    left, top = np.clip(box[:2], 0, np.subtract(image.size, 1)).tolist()
    right, bottom = np.clip(box[2:], (left + 1, top + 1), image.size).tolist()
    return image.crop((left, top, right, bottom))


def _file(name: str, still: Still, box: Box) -> str:
    return f"crops/{name}/{still.label}_{'_'.join(map(str, box))}.jpg"
