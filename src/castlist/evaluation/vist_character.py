"""Label files in the layout of VIST-Character (Liu and Keller 2023)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from castlist.cast import Appearance, Box, Cast, CastSegment, Character, Kind, Mention, Number
from castlist.errors import InputError
from castlist.evaluation.reference import Reference
from castlist.pictures import picture_size
from castlist.readers.files import checked, read_json
from castlist.readers.vist import Sentence, find_photo, read_sentences
from castlist.stages import Region
from castlist.story import Segment, Story
from castlist.text.heads import find_heads
from castlist.text.words import covering, split_words

_NOMINAL_SIZE = (10_000, 10_000)  # For boxes in percent whose photos are not at hand.


class _Mention(BaseModel):
    start: int
    end: int
    text: str
    head: tuple[int, int] | None = None


class _Box(BaseModel):
    x: float
    y: float
    width: float
    height: float
    crowd: bool = False


class _Character(BaseModel):
    coref: list[_Mention] = []
    plural: Literal["yes", "no"] = "no"
    bboxes: dict[Literal["img1", "img2", "img3", "img4", "img5"], list[_Box]] = {}
    rating: float | None = None
    kind: Kind = "person"
    number: Number | None = None
    members: list[str] = []


class _Meta(BaseModel, coerce_numbers_to_str=True):
    story_id: str
    img_id: list[str] = []
    sequence_id: str | None = None


class _Record(BaseModel):
    story: str
    meta_date: _Meta
    gt_char: dict[str, _Character]
    sentences: list[str] | None = None


def read_references(
    path: Path,
    *,
    images: Path | None = None,
    sentences: Path | None = None,
    identities: Path | None = None,
) -> list[Reference]:
    """`sentences` is VIST's story-in-sequence file, for labels without sentences."""
    records = checked(list[_Record], read_json(path), path, "Use the VIST-Character layout")
    if not records:
        raise InputError(path, "it holds no stories", "Name a file of labelled stories")
    albums: dict[str, Any] = {}
    if identities:
        shape = dict[str, dict[str, dict[str, tuple[float, float, float, float]]]]
        remedy = "Give each album's photos, and in each a box in percent for each individual"
        albums = checked(shape, read_json(identities), identities, remedy)
    known = read_sentences(sentences, read_json(sentences)) if sentences else {}
    loader = _Loader(path, images, known, albums)
    return [loader.reference(record) for record in records]


@dataclass
class _Loader:
    path: Path
    images: Path | None
    sentences: Mapping[str, list[Sentence]]
    albums: Mapping[str, Mapping[str, Mapping[str, tuple[float, float, float, float]]]]

    def __post_init__(self) -> None:
        self._size = cache(picture_size)

    def reference(self, record: _Record) -> Reference:
        meta = record.meta_date
        texts = self._sentences(record)
        photos = [find_photo(self.images, photo) for photo in meta.img_id] if self.images else []
        if photos and (texts is None or len(texts) != len(photos)):
            cause = f"story {meta.story_id} does not say which sentence goes with which photo"
            raise InputError(self.path, cause, "Give VIST's story-in-sequence file as --sentences")
        segments = [
            Segment(text, photos[number] if photos else None)
            for number, text in enumerate(texts or [record.story])
        ]
        story = Story(segments, record.story, f"{self.path}, story {meta.story_id}")
        sizes = dict(enumerate(map(self._size, photos)))
        album = meta.sequence_id or "+".join(sorted(meta.img_id)) or meta.story_id
        figures = {
            Region(number, _pixels(box, sizes.get(number))): individual
            for number, photo in enumerate(meta.img_id)
            for individual, box in self.albums.get(album, {}).get(photo, {}).items()
        }
        boxes = {key: _regions(character, sizes) for key, character in record.gt_char.items()}
        # A box shows the individual who has it, and failing that stands for its group.
        owners = {
            region: key
            for key in sorted(boxes, key=lambda key: record.gt_char[key].plural == "no")
            for region in boxes[key]
        }
        mentions = self._mentions(record)
        characters = [
            Character(
                key,
                record.story[mentions[key][0].start : mentions[key][0].end]
                if mentions[key]
                else key,
                kind=character.kind,
                number=character.number or ("plural" if character.plural == "yes" else "single"),
                members=tuple(character.members),
                importance=character.rating or 1.0,
                mentions=mentions[key],
                appearances=tuple(Appearance(*region, owners[region]) for region in boxes[key]),
            )
            for key, character in record.gt_char.items()
        ]
        characters.sort(key=lambda character: -character.importance)
        return Reference(
            meta.story_id,
            album,
            story,
            Cast(record.story, CastSegment.of(story, sizes), (), tuple(characters)),
            frozenset(region for own in boxes.values() for region, crowd in own.items() if crowd),
            figures,
            rated=any(character.rating for character in record.gt_char.values()),
            sentences_known=texts is not None,
        )

    def _sentences(self, record: _Record) -> list[str] | None:
        """The sentences as they stand in the story, whatever the spacing of the other file."""
        story_id = record.meta_date.story_id
        if record.sentences or not self.sentences:
            return record.sentences
        known = self.sentences.get(story_id, [])
        for texts in ([one.original_text or "" for one in known], [one.text for one in known]):
            patterns = (r"\s*".join(map(re.escape, "".join(text.split()))) for text in texts)
            pattern = r"\s*".join(f"({sentence})" for sentence in patterns)
            if match := re.fullmatch(pattern, record.story.strip(), re.IGNORECASE):
                return list(match.groups())
        cause = f"the story-in-sequence file does not have the sentences of story {story_id}"
        raise InputError(self.path, cause, "Give the file of the same VIST split")

    def _mentions(self, record: _Record) -> dict[str, tuple[Mention, ...]]:
        spans = {
            key: [(self._span(record, mention), mention.head) for mention in character.coref]
            for key, character in record.gt_char.items()
        }
        words = list(split_words(record.story))
        places = {span: covering(words, *span) for own in spans.values() for span, _ in own}
        heads = find_heads([word.text.lower() for word in words], places.values(), frozenset())

        def head_of(span: tuple[int, int]) -> tuple[int, int]:
            word = words[heads.get(places[span], places[span][1] - 1)]
            return word.start, word.end

        return {
            key: tuple(sorted({Mention(*span, head or head_of(span)) for span, head in own}))
            for key, own in spans.items()
        }

    def _span(self, record: _Record, mention: _Mention) -> tuple[int, int]:
        """Offsets may count characters or tokens, so they are checked against the text."""
        candidates = [(mention.start, mention.end)]
        tokens = [match.span() for match in re.finditer(r"\S+", record.story)]
        runs = (tokens[mention.start : end] for end in (mention.end, mention.end + 1))
        candidates += [(run[0][0], run[-1][1]) for run in runs if run]
        wanted = mention.text.strip()
        for start, end in candidates:
            found = record.story[start:end]
            if wanted and wanted in found and not re.search(r"\w", found.replace(wanted, "", 1)):
                return start + found.index(wanted), start + found.index(wanted) + len(wanted)
        cause = (
            f"in story {record.meta_date.story_id}, {mention.text!r} is not at "
            f"{mention.start} to {mention.end}, counted in characters or in tokens"
        )
        raise InputError(self.path, cause, "Correct the offsets")


def _regions(character: _Character, sizes: Mapping[int, tuple[int, int]]) -> dict[Region, bool]:
    """Each box, and whether it is a crowd's.

    The published file has no `number` or `crowd`. Its annotators drew one box around five people
    or more, so there a plural character's only box in a photo is taken for a crowd.
    """
    regions = {}
    for image, boxes in character.bboxes.items():
        segment = int(image[-1]) - 1
        lone = character.number is None and character.plural == "yes" and len(boxes) == 1
        for box in boxes:
            corners = box.x, box.y, box.x + box.width, box.y + box.height
            regions[Region(segment, _pixels(corners, sizes.get(segment)))] = box.crowd or lone
    return regions


def _pixels(percent: tuple[float, float, float, float], size: tuple[int, int] | None) -> Box:
    sides = (size or _NOMINAL_SIZE) * 2
    left, top, right, bottom = (
        round(at * side / 100) for at, side in zip(percent, sides, strict=True)
    )
    return left, top, right, bottom
