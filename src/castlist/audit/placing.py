"""Which of a story's words go with which photo, when the story does not say."""

from collections.abc import Sequence

import numpy as np

from castlist.audit.telling import Phrases
from castlist.boxes import Matrix
from castlist.readers.files import split_lines
from castlist.sentences import split_sentences
from castlist.stages import Floats

_EVEN = 0.01  # In SigLIP's cosine: the cost of lying one photo away from an even spread.


def captions(story: str | Sequence[str], gists: Floats, phrases: Phrases) -> list[str]:
    """One for each photo: the story's items, else its lines, else its sentences in order."""
    items = [one.strip() for one in ([story] if isinstance(story, str) else story)]
    lines = [line for item in items for line in map(str.strip, split_lines(item)) if line]
    sentences = [one for line in lines for one in split_sentences(line)]
    for parts in (items, lines, sentences):
        if len(parts) == len(gists):
            return parts
    said: list[list[str]] = [[] for _ in gists]
    if sentences:
        for sentence, photo in zip(sentences, place(phrases(sentences) @ gists.T), strict=True):
            said[photo].append(sentence)
    return [" ".join(one) for one in said]


def place(fits: Floats) -> list[int]:
    """From [sentence, photo] fits, each sentence's photo. As few photos as can be go without."""
    sentences, photos = fits.shape
    even = (np.arange(sentences) + 0.5) * photos / sentences - 0.5
    gains: Matrix = fits - _EVEN * np.abs(even[:, None] - np.arange(photos))
    steps = np.arange(photos) - np.arange(photos)[:, None]  # [from, to]
    if crowded := sentences >= photos:
        gains[0, 1:] = -np.inf
    barred = np.where((steps == 0) | (steps == 1) if crowded else steps > 0, 0, -np.inf)
    for row in range(1, sentences):
        gains[row] += (gains[row - 1, :, None] + barred).max(0)
    path = [photos - 1 if crowded else int(gains[-1].argmax())]
    for best in gains[-2::-1]:
        path.append(int((best + barred[:, path[-1]]).argmax()))
    return path[::-1]
