"""VIST's story-in-sequence JSON (Huang et al. 2016), which holds many stories."""

from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel

from castlist.errors import InputError
from castlist.pictures import SUFFIXES
from castlist.readers.files import checked
from castlist.story import Segment, Story


class Sentence(BaseModel, coerce_numbers_to_str=True):
    story_id: str
    photo_flickr_id: str
    worker_arranged_photo_order: int
    text: str  # Lower-cased and tokenised, with placeholders for names.
    original_text: str | None = None


class _File(BaseModel):
    annotations: list[tuple[Sentence]]


def read_sentences(path: Path, data: object) -> dict[str, list[Sentence]]:
    """Each story's sentences in order, by its id."""
    stories = defaultdict(list)
    for (sentence,) in checked(_File, data, path, "Use a VIST story-in-sequence file").annotations:
        stories[sentence.story_id].append(sentence)
    return {
        story: sorted(sentences, key=lambda sentence: sentence.worker_arranged_photo_order)
        for story, sentences in stories.items()
    }


def read_vist(path: Path, data: object, story_id: str | None, images: Path | None) -> Story:
    """One story of the file. With no folder of `images` it is text only."""
    stories = read_sentences(path, data)
    if story_id is None and len(stories) == 1:
        [story_id] = stories
    if story_id not in stories:
        cause = f"it has no story {story_id}" if story_id else f"it holds {len(stories):,} stories"
        raise InputError(path, cause, f"Choose one, as in --story {next(iter(stories), 'ID')}")
    segments = [
        Segment(
            sentence.original_text or sentence.text,
            find_photo(images, sentence.photo_flickr_id) if images else None,
        )
        for sentence in stories[story_id]
    ]
    return Story(segments, source=str(path))


def find_photo(images: Path, photo_id: str) -> Path:
    """VIST names a photo by its id. Most are JPEGs, but not all."""
    paths = (images / f"{photo_id}{suffix}" for suffix in (".jpg", *sorted(SUFFIXES)))
    return next((path for path in paths if path.exists()), images / f"{photo_id}.jpg")
