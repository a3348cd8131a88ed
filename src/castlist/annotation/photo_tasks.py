"""The project for photo stories: mentions, boxes and stars, as Liu and Keller's annotators gave."""

import base64
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import get_args

from PIL import Image

from castlist.annotation.project import Data, FileName, Files, one_line, project_files, task
from castlist.annotation.results import Json, Result, Value, choice_result, digest, span_result
from castlist.cast import Cast, Kind, Number
from castlist.errors import InputError
from castlist.pictures import load_picture
from castlist.story import Story
from castlist.writers.embedding import data_address

PHOTOS = 5  # The VIST-Character layout has img1 to img5.
MOST_CHARACTERS = 60
_SPARE = 3  # Labels beyond the largest predicted cast.
_LONGEST = 1024
_MOST_EMBEDDED = 150_000_000  # The export holds the photos too, and must stay readable.
_COLOURS = "d62728 1f77b4 2ca02c ff7f0e 9467bd 17becf e377c2 8c564b bcbd22 393b79 00786b 7f7f7f"


class PhotoData(Data, extra="allow"):
    """The photos are the extra keys `img1`, `title1` and so on."""

    castlist: str = "photos"
    story_id: str
    text: str  # The story as it is shown, code point for code point.
    story: str
    sentences: list[str]
    img_id: list[FileName]

    @property
    def key(self) -> tuple[object, ...]:
        return self.castlist, self.story_id, self.story, *self.img_id


def photo_project(
    stories: Mapping[str, Story],
    predict: Callable[[Story], Cast] | None,
    *,
    characters: int,
    photos_url: str | None = None,
    keep_names: bool = False,
) -> Files:
    """`keep_names` is for photos whose file names are ids, as VIST's are."""
    photos = max(len(story.pictures) for story in stories.values())
    for story in stories.values():
        if story.video:
            raise InputError(story.source, "this screen does not show video", "Give it photos")
        if len(story.pictures) > PHOTOS:
            cause = f"it has {len(story.pictures)} photos, and VIST-Character's layout has {PHOTOS}"
            raise InputError(story.source, cause, "Split it into shorter stories")
    images: dict[str, str] = {}
    tasks: list[Json] = []
    embedded = 0
    for name, story in stories.items():
        ids = list(_copy_photos(story, images, keep_names))
        addresses = [
            f"{photos_url.removesuffix('/')}/{one}.jpg" if photos_url else images[one]
            for one in ids
        ]
        if (embedded := embedded + sum(map(len, addresses))) > _MOST_EMBEDDED:
            cause = f"with this story the photos pass {_MOST_EMBEDDED // 10**6} MB"
            raise InputError(story.source, cause, "Give fewer stories, or use --photos-url")
        places = _sentence_places(story)
        data = PhotoData.model_validate(
            {
                "story_id": name,
                "text": _shown(story.text, places),
                "story": story.text,
                "sentences": [story.text[start:end] for start, end in places],
                "img_id": ids,
                **dict(_slots(addresses, photos)),
            }
        )
        cast = predict(story) if predict else None
        if cast and len(cast.characters) + _SPARE > MOST_CHARACTERS:
            cause = f"its {len(cast.characters)} characters do not fit on one screen"
            raise InputError(story.source, cause, "Split it into shorter stories")
        characters = max(characters, len(cast.characters) + _SPARE if cast else 0)
        tasks.append(task(data, list(_prediction(cast, story, data.text)) if cast else None))
    colours = _COLOURS.split()
    return project_files(
        "photos",
        tasks,
        photos=photos,
        labels={f"C{n + 1}": f"#{colours[n % len(colours)]}" for n in range(characters)},
        answers={"number": get_args(Number), "kind": get_args(Kind)},
    ) | {f"images/{name}.jpg": base64.b64decode(one.split(",")[1]) for name, one in images.items()}


def _copy_photos(story: Story, images: dict[str, str], keep_names: bool) -> Iterator[str]:
    """Add them to `images` and give their ids. Stories that share photos are then one album."""
    for source in story.pictures.values():
        picture = load_picture(source, _LONGEST).image
        name = source.stem if keep_names and isinstance(source, Path) else digest(picture.tobytes())
        images[name] = data_address(picture)
        yield name


def _slots(addresses: list[str], count: int) -> Iterator[tuple[str, str]]:
    """A task needs a picture for every slot of the screen, which hides those with no title."""
    for number, address in zip_longest(range(1, count + 1), addresses):
        yield f"img{number}", address or data_address(Image.new("RGB", (8, 8), "white"))
        yield f"title{number}", f"Photo {number}" if address else ""


def _sentence_places(story: Story) -> list[tuple[int, int]]:
    """The layout has one sentence a photo, so words with no photo join the photo before them."""
    firsts = [0, *list(story.pictures or range(len(story.segments)))[1:]]
    places = []
    for first, after in zip(firsts, [*firsts[1:], len(story.segments)], strict=True):
        told = [n for n in range(first, after) if story.segments[n].text] or [first]
        end = story.starts[told[-1]] + len(story.segments[told[-1]].text)
        places.append((story.starts[told[0]], end))
    return places


def _shown(text: str, places: list[tuple[int, int]]) -> str:
    """A line a sentence."""
    shown = list(one_line(text))
    for _, end in places:
        if shown[end : end + 1] == [" "]:
            shown[end] = "\n"
    return "".join(shown)


def _prediction(cast: Cast, story: Story, text: str) -> Iterator[Result]:
    boxes = defaultdict(list)  # An individual and their groups share one box.
    for rank, character in enumerate(cast.characters, 1):
        label, stars = f"C{rank}", Value(rating=int(character.importance + 0.5))
        for mention in character.mentions:
            yield span_result("mentions", text, mention.start, mention.end, label)
        for appearance in character.appearances:
            boxes[appearance.segment, appearance.xyxy].append(label)
        yield Result(type="rating", from_name=f"stars-{label}", to_name="text", value=stars)
        yield choice_result(f"number-{label}", character.number)
        yield choice_result(f"kind-{label}", character.kind)
    for (segment, (left, top, right, bottom)), labels in boxes.items():
        photo = list(story.pictures).index(segment) + 1
        width, height = cast.segments[segment].size or (1, 1)
        x, y = round(100 * left / width, 2), round(100 * top / height, 2)
        yield Result(
            type="rectanglelabels",
            from_name=f"boxes{photo}",
            to_name=f"img{photo}",
            original_width=width,
            original_height=height,
            value=Value(
                x=x,
                y=y,
                width=round(100 * right / width - x, 2),
                height=round(100 * bottom / height - y, 2),
                rotation=0,
                rectanglelabels=labels,
            ),
        )
