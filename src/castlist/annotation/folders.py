"""From stories to a project's files, and from exports to files of labels."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from castlist.annotation.crime_labels import crime_labels
from castlist.annotation.crime_tasks import GuessData, WordsData, require_words
from castlist.annotation.export import Answer, read_exports
from castlist.annotation.photo_labels import photo_labels
from castlist.annotation.photo_tasks import PhotoData
from castlist.annotation.project import Files
from castlist.annotation.roles import Mark, check_names, detected_roles, marked_words
from castlist.api import analyze
from castlist.detective import Detective
from castlist.errors import InputError
from castlist.paths import folded
from castlist.story import Story

_SHAPES = {one.model_fields["castlist"].default: one for one in (PhotoData, GuessData, WordsData)}


def by_name(stories: Iterable[tuple[str, Story]]) -> dict[str, Story]:
    """A name is a story's id or an episode's file, and some disks ignore case."""
    named: dict[str, tuple[str, Story]] = {}
    for name, story in stories:
        _, other = named.setdefault(folded(name), (name, story))
        if other is not story:
            cause = f"its labels would have the same name as those of {other.source}"
            raise InputError(story.source, cause, "Give each story once, under a name of its own")
    return {re.sub(r"[\\\ud800-\udfff]", "-", name): story for name, story in named.values()}


def predicted_marks(
    stories: Mapping[str, Story], roles: Mapping[str, str]
) -> dict[str, dict[int, list[Mark]]]:
    """`roles` are by name. With none, the detective names the perpetrator and the suspects."""
    casts = {name: analyze(_words_alone(story)) for name, story in stories.items()}
    check_names(list(casts.values()), roles)
    return {
        name: marked_words(casts[name], roles or detected_roles([*Detective().read_story(one)][-1]))
        for name, one in stories.items()
    }


def _words_alone(story: Story) -> Story:
    require_words(story)
    return Story([replace(one, image=None) for one in story.segments], story.text, story.source)


def read_labels(exports: Sequence[Path]) -> tuple[Files, list[str]]:
    """The files, and notes on what was left out or needs another look."""
    counts = Counter[str]()
    answers: list[Answer[Any]] = read_exports(list(dict.fromkeys(exports)), _SHAPES, counts)
    photos = [one for one in answers if isinstance(one.data, PhotoData)]
    crimes = [one for one in answers if not isinstance(one.data, PhotoData)]
    files = (photo_labels(photos, counts) if photos else {}) | crime_labels(crimes, counts)
    notes = [f"{note}: {count}" for note, count in (+counts).items()]
    if not files:
        cause = ". ".join(["no story is labelled to its end", *notes])
        raise InputError(exports[0], cause, "Submit the tasks in Label Studio, and export again")
    return files, notes
