"""A cast file, checked so that whatever uses it can trust its offsets and ids."""

from collections import Counter
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from castlist.cast import FORMAT, Appearance, Cast, Character
from castlist.errors import InputError
from castlist.readers.files import checked, parse_json, read_text

_REMEDY = "Put it right, or write the file again with `castlist analyze`"


def read_cast(path: str | PathLike[str]) -> Cast:
    """The cast in a file that `castlist analyze` or `save_cast` wrote."""
    path = Path(path)
    if not (text := read_text(path)).strip():
        raise InputError(path, "the file is empty", "Write it again with `castlist analyze`")
    return cast_from(parse_json(text, path), path)


def is_cast(data: object) -> bool:
    """Whether parsed JSON is meant as a cast, and not as a story."""
    return isinstance(data, dict) and {"format", "characters"} <= data.keys()


def cast_from(data: object, path: Path) -> Cast:
    """The cast in JSON that has been parsed already."""
    written = data.get("format") if isinstance(data, dict) else None
    if isinstance(written, int) and written > FORMAT:
        cause = f"it has format {written}, and this castlist reads up to {FORMAT}"
        raise InputError(path, cause, "Upgrade castlist")
    if written != FORMAT or not is_cast(data):
        cause = f'this is not a cast file, which has "format": {FORMAT} and "characters"'
        raise InputError(path, cause, "Name a file that `castlist analyze` wrote")
    cast = checked(Cast, data, path, _REMEDY)
    if fault := next(_faults(cast), None):
        raise InputError(path, fault, _REMEDY)
    return cast


def _faults(cast: Cast) -> Iterator[str]:
    reached = 0
    for number, segment in enumerate(cast.segments):
        yield from _outside(f"segments[{number}]", segment.start, segment.end, len(cast.text), 0)
        if segment.start < reached:
            yield f"segments[{number}] starts before the one before it ends"
        if segment.size and min(segment.size) < 1:
            yield f"segments[{number}] has a picture of no size"
        reached = segment.end
    ids = Counter(one.id for one in cast.characters)
    yield from (
        f'{count} characters have the id "{one}"' for one, count in ids.items() if count > 1
    )
    for number, one in enumerate(cast.characters):
        yield from (f"characters[{number}].{fault}" for fault in _own_faults(cast, one, reached))
    for number, quotation in enumerate(cast.quotations):
        yield from _outside(f"quotations[{number}]", quotation.start, quotation.end, reached)
    for number, scene in enumerate(cast.scenes):
        yield from _outside(f"scenes[{number}]", scene.start, scene.end, len(cast.segments))
    for place, named in _references(cast):
        yield from (
            f'{place} names "{one}", who is no character' for one in named if one not in ids
        )


def _own_faults(cast: Cast, character: Character, length: int) -> Iterator[str]:
    for number, mention in enumerate(character.mentions):
        yield from _outside(f"mentions[{number}]", mention.start, mention.end, length)
        yield from _outside(f"mentions[{number}].head", *mention.head, length)
    for number, words in enumerate(character.identified):
        yield from _outside(f"identified[{number}]", words.start, words.end, len(cast.text))
    for segment in character.speaks:
        if not 0 <= segment < len(cast.segments):
            yield f"speaks names segment {segment}, which there is not"
    for number, appearance in enumerate(character.appearances):
        if fault := _box_fault(cast, appearance):
            yield f"appearances[{number}] {fault}"


def _box_fault(cast: Cast, appearance: Appearance) -> str | None:
    if not 0 <= appearance.segment < len(cast.segments):
        return f"is in segment {appearance.segment}, which there is not"
    if cast.video and appearance.time is None:
        return "is in a video and has no time"
    left, top, right, bottom = appearance.xyxy
    size = cast.video.size if cast.video else cast.segments[appearance.segment].size
    if left > right or top > bottom:
        return f"has the box {list(appearance.xyxy)}, which is not left, top, right, bottom"
    if min(right, bottom) < 0 or (size and (left > size[0] or top > size[1])):
        return f"has the box {list(appearance.xyxy)}, which is outside its picture"
    return None


def _outside(place: str, start: int, end: int, length: int, least: int = 1) -> Iterator[str]:
    if not 0 <= start <= end - least <= length - least:
        yield f"{place} runs from {start} to {end}, which is no stretch within 0 to {length}"


def _references(cast: Cast) -> Iterator[tuple[str, tuple[str, ...]]]:
    for number, one in enumerate(cast.characters):
        yield f"characters[{number}].members", one.members
    for number, quotation in enumerate(cast.quotations):
        yield f"quotations[{number}]", (quotation.character,) if quotation.character else ()
    for number, scene in enumerate(cast.scenes):
        yield (
            f"scenes[{number}]",
            scene.speaking + scene.voice_over + scene.present + scene.mentioned,
        )
    for number, tie in enumerate(cast.network):
        yield f"network[{number}]", tie.characters
