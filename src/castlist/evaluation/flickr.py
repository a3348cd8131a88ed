"""Phrase-to-box accuracy for people, on Flickr30k Entities (Plummer et al. 2017)."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from castlist.boxes import iou
from castlist.cast import Cast
from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Scores, Tally
from castlist.evaluation.tables import Table
from castlist.pictures import load_picture
from castlist.pipeline import Pipeline
from castlist.readers.files import checked, read_json
from castlist.story import Story


class _Phrase(BaseModel):
    caption: int
    start: int  # In tokens between spaces.
    end: int
    categories: list[str]
    box_xywh: tuple[float, float, float, float]


class Photo(BaseModel):
    image: str
    size: tuple[int, int]  # That in which the boxes are given. The file may be another.
    captions: list[str]
    phrases: list[_Phrase]


def read_photos(folder: Path) -> list[Photo]:
    remedy = "Give each photo's image, size, captions and phrases"
    return [
        photo
        for path in sorted(folder.glob("annotations*.json")) or [folder / "annotations.json"]
        for photo in checked(list[Photo], read_json(path), path, remedy)
    ]


def score_photo(pipeline: Pipeline, folder: Path, photo: Photo) -> Iterator[tuple[str, Scores]]:
    """Each caption is a story of its own, analysed end to end."""
    picture = load_picture(folder / photo.image, max(photo.size)).image.resize(photo.size)
    for number, caption in enumerate(photo.captions):
        people = [p for p in photo.phrases if p.caption == number and "people" in p.categories]
        if people:
            cast = pipeline.analyze(Story.from_pictures([picture], [caption]))
            right = sum(_is_found(cast, phrase) for phrase in people)
            yield photo.image, {"phrases": Tally.rate(right, len(people))}


def phrase_table(scores: list[tuple[str, Scores]]) -> Table:
    count = sum(one["phrases"].gold for _, one in scores)
    row = [Bootstrap(scores).estimate("phrases", "recall"), count]
    return Table("Phrase to box", ["Accuracy", "Phrases"], {"People": row})


def _is_found(cast: Cast, phrase: _Phrase) -> bool:
    """The box around all the figures of the phrase's character meets the gold box at IoU 0.5."""
    tokens = [match.span() for match in re.finditer(r"\S+", cast.text)][phrase.start : phrase.end]
    heads = {
        mention.head[0]: character
        for character in cast.characters
        for mention in character.mentions
        if tokens[0][0] <= mention.head[0] < tokens[-1][1]
    }
    if not heads or not (boxes := [one.xyxy for one in heads[min(heads)].appearances]):
        return False
    x, y, width, height = phrase.box_xywh
    around = [*np.min(boxes, 0)[:2], *np.max(boxes, 0)[2:]]
    return bool(iou(around, [x, y, x + width, y + height]) >= 0.5)
