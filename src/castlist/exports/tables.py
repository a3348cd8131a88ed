"""A cast as three tables, which the CSV files, the data frames and the network's nodes share."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, get_args, get_type_hints

from castlist.cast import Cast


class CharacterRow(NamedTuple):
    character: str
    name: str
    rank: int
    importance: float
    kind: str
    number: str
    narrator: bool
    aliases: str
    members: str
    mentions: int
    appearances: int
    lines: int
    screen_time: float | None
    speaking_time: float | None
    first_appearance: float | None


class MentionRow(NamedTuple):
    character: str
    name: str
    text: str
    head: str
    start: int
    end: int
    segment: int
    scene: str | None
    speaker: str | None
    speaker_inferred: bool
    start_time: float | None  # Of the segment.
    end_time: float | None


class AppearanceRow(NamedTuple):
    character: str
    name: str
    identity: str
    segment: int
    image: str | None
    time: float | None
    left: int
    top: int
    right: int
    bottom: int
    picture_width: int | None
    picture_height: int | None


def character_rows(cast: Cast) -> Iterator[CharacterRow]:
    lines = cast.lines_spoken()
    for rank, one in enumerate(cast.characters, 1):
        yield CharacterRow(
            one.id,
            one.name,
            rank,
            one.importance,
            one.kind,
            one.number,
            one.narrator,
            "; ".join(one.aliases),
            "; ".join(one.members),
            len(one.mentions),
            len(one.appearances),
            lines[one.id],
            one.screen_time,
            one.speaking_time,
            one.first_appearance,
        )


def mention_rows(cast: Cast) -> Iterator[MentionRow]:
    """In the order of the text, a mention before those within it."""
    owned = [(mention, one) for one in cast.characters for mention in one.mentions]
    for mention, one in sorted(owned, key=lambda pair: (pair[0].start, -pair[0].end)):
        segment = cast.segments[number := cast.segment_of(mention)]
        yield MentionRow(
            one.id,
            one.name,
            cast.text[mention.start : mention.end],
            cast.text[slice(*mention.head)],
            mention.start,
            mention.end,
            number,
            segment.scene,
            segment.speaker,
            segment.speaker_inferred,
            *(segment.time or (None, None)),
        )


def appearance_rows(cast: Cast) -> Iterator[AppearanceRow]:
    """In the order of the pictures. A box has a row for its individual and for each group."""
    owned = [(box, one) for one in cast.characters for box in one.appearances]
    for box, one in sorted(owned, key=lambda pair: (pair[0].time or 0, pair[0].segment)):
        segment = cast.segments[box.segment]
        size = cast.video.size if cast.video else segment.size
        yield AppearanceRow(
            one.id,
            one.name,
            box.identity,
            box.segment,
            cast.video.file if cast.video else segment.image,
            box.time,
            *box.xyxy,
            *(size or (None, None)),
        )


class Table(NamedTuple):
    row: type
    rows: Callable[[Cast], Iterator[tuple[Any, ...]]]

    @property
    def columns(self) -> dict[str, type]:
        """Each with the type that its cells have when they are not empty."""
        hints = get_type_hints(self.row)
        return {column: (*get_args(hint), hint)[0] for column, hint in hints.items()}


TABLES = {
    "characters": Table(CharacterRow, character_rows),
    "mentions": Table(MentionRow, mention_rows),
    "appearances": Table(AppearanceRow, appearance_rows),
}
