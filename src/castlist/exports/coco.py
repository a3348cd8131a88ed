"""Boxes as a COCO data set.

The pictures are written again, upright: most of COCO's readers ignore a photo's EXIF turn, and none
reads HEIC or video.
"""

import json
from collections.abc import Mapping
from typing import get_args

from castlist.cast import Box, Kind
from castlist.exports.album import Album, Boxed
from castlist.exports.pieces import Pieces, jpeg

_CATEGORIES = {kind: number for number, kind in enumerate(get_args(Kind), 1)}


def write(albums: Mapping[str, Album]) -> Pieces:
    images: list[dict[str, object]] = []
    annotations: list[dict[str, object]] = []
    for name, album in albums.items():
        for still, image in album.opened(list(album.boxes)):
            file = f"{name}/{still.label}.jpg"
            yield f"images/{file}", jpeg(image)
            about = {"file_name": file, "width": image.width, "height": image.height}
            images.append({"id": len(images) + 1, **about, "story": name, **still._asdict()})
            for box, boxed in album.boxes[still].items():
                ids = {"id": len(annotations) + 1, "image_id": len(images)}
                annotations.append({**ids, **_annotation(box, boxed)})
    categories = [
        {"id": number, "name": kind, "supercategory": "character"}
        for kind, number in _CATEGORIES.items()
    ]
    front = {"info": {"description": "Characters found by castlist"}, "licenses": []}
    whole = {**front, "categories": categories, "images": images, "annotations": annotations}
    yield "coco.json", json.dumps(whole) + "\n"


def _annotation(box: Box, boxed: Boxed) -> dict[str, object]:
    left, top, right, bottom = box
    return {
        "category_id": _CATEGORIES[boxed.characters[0].kind],
        "bbox": [left, top, right - left, bottom - top],
        "area": (right - left) * (bottom - top),
        "iscrowd": 0,
        "segmentation": [],
        "identity": boxed.identity,
        "characters": [one.id for one in boxed.characters],
        "name": boxed.characters[0].name,
    }
