"""A cast's pictures. Its file names them, but not the folder that they are in."""

# ruff: noqa: PTH112, PTH113 (pathlib's tests raise on a path that is too long or forbidden.)

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os.path import isdir, isfile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from PIL import Image

from castlist.cast import Appearance, Box, Cast, Character, Video
from castlist.errors import InputError
from castlist.pictures import MAX_PIXELS, load_picture, picture_size
from castlist.story import Story

_SLACK = 1.0  # Seconds by which a copy in another container may differ.


class Still(NamedTuple):
    """The photo of a segment, or the frame of a video at a time."""

    segment: int | None
    time: float | None

    @property
    def label(self) -> str:
        return str(self.segment) if self.time is None else f"{self.time}s"


class Boxed(NamedTuple):
    identity: str
    characters: list[Character]  # The individual first, then any groups.


@dataclass(frozen=True)
class Album:
    cast: Cast
    photos: Mapping[int, Path | Image.Image] = field(default_factory=dict)
    video: Path | None = None

    def still_of(self, appearance: Appearance) -> Still:
        return Still(None, appearance.time) if self.video else Still(appearance.segment, None)

    @cached_property
    def boxes(self) -> dict[Still, dict[Box, Boxed]]:
        """In order: every photo, or every frame that has a box."""
        found: dict[Still, dict[Box, Boxed]] = {Still(number, None): {} for number in self.photos}
        for character in sorted(self.cast.characters, key=lambda one: one.number != "single"):
            for one in character.appearances:
                own = found.setdefault(self.still_of(one), {})
                own.setdefault(one.xyxy, Boxed(one.identity, [])).characters.append(character)
        return dict(sorted(found.items()))

    def opened(self, stills: list[Still]) -> Iterator[tuple[Still, Image.Image]]:
        """Some of the stills of `boxes`, upright and whole, one at a time."""
        if self.video:
            from castlist.media.frames import frames_at

            images = frames_at(self.video, [one.time or 0 for one in stills])
        else:
            photos = (self.photos[one.segment or 0] for one in stills)
            images = (load_picture(photo, MAX_PIXELS).image for photo in photos)
        return zip(stills, images, strict=True)


def find_album(cast: Cast, name: str, where: Story | Path | None, remedy: str) -> Album:
    """`where` is the story, its folder, or a folder that holds its folder under `name`.

    Without it only absolute paths are followed: every album has a 1.jpg, and of the same size.
    """
    if cast.video:
        return Album(cast, video=_find_video(cast.video, name, where, remedy))
    boxed = {one.segment for character in cast.characters for one in character.appearances}
    shown = [n for n, one in enumerate(cast.segments) if one.image or one.size or n in boxed]
    photos: dict[int, Path | Image.Image] = {}
    photos |= where.pictures if isinstance(where, Story) else _paths(cast, name, where, remedy)
    for number in shown:
        if (photo := photos.get(number)) is None:
            raise InputError(name, f"the picture of segment {number} is in no file", remedy)
        if isinstance(photo, Image.Image):
            size = load_picture(photo, 1).size
        else:
            size = picture_size(_existing(photo, name, remedy))
        label = photo if isinstance(photo, Path) else f"the picture of segment {number}"
        _check_size(label, size, cast.segments[number].size, name, remedy)
    return Album(cast, {number: photos[number] for number in shown})


def _paths(cast: Cast, name: str, where: Path | None, remedy: str) -> dict[int, Path]:
    written = {n: one.image for n, one in enumerate(cast.segments) if one.image}
    if where is None:
        if relative := [one for one in written.values() if not Path(one).is_absolute()]:
            raise InputError(
                name, f"the cast does not say which folder {relative[0]} is in", remedy
            )
        return {number: Path(image) for number, image in written.items()}
    folder = where.parent if isfile(where) else where
    bare = {number: _bare(image) for number, image in written.items()}
    layouts = [written, bare] if len({*bare.values()}) == len({*written.values()}) else [written]
    own = folder == where and folder.resolve().name != name and isdir(folder / name)
    places = [
        {number: parent / image for number, image in layout.items()}
        for parent in ([folder / name, folder] if own else [folder])
        for layout in layouts
    ]
    return next((paths for paths in places if any(map(isfile, paths.values()))), places[0])


def _find_video(video: Video, name: str, where: Story | Path | None, remedy: str) -> Path:
    from castlist.media.survey import survey

    if isinstance(where, Story):
        where = where.video.path if where.video else None
    places = [where, where / _bare(video.file)] if where else []
    path = _existing(next(filter(isfile, places), Path(video.file)), name, remedy)
    found = survey(path)
    _check_size(path, found.size, video.size, name, remedy)
    if abs(found.duration - video.duration) > _SLACK:
        cause = f"it lasts {found.duration:.1f} s, and the video of {name} {video.duration:.1f} s"
        raise InputError(path, cause, remedy)
    return path


def _bare(path: str) -> str:
    """The file's own name, whichever system wrote the path."""
    return PureWindowsPath(path).name


def _existing(path: Path, name: str, remedy: str) -> Path:
    if not isfile(path):
        raise InputError(path, f"the cast of {name} needs this file, and it is not there", remedy)
    return path


def _check_size(
    label: object, size: tuple[int, int], wanted: tuple[int, int] | None, name: str, remedy: str
) -> None:
    if wanted and size != wanted:
        cause = f"it is {size[0]}×{size[1]}, and the boxes of {name} are on {wanted[0]}×{wanted[1]}"
        raise InputError(label, cause, remedy)
