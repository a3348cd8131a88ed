"""Running sums of what is said by, to and about each person, and the features made from them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from castlist.stages import Floats
from castlist.whodunit.roster import CAPACITY
from castlist.whodunit.themes import THEMES, crime_words, flashback_left, themes_of
from castlist.whodunit.tracking import Event, Part

SIDES = ("says", "is told", "is talked of", "is shown")
SIDE_OF = np.array([0, 0, 1, 1, 2, 2, 3, 3])  # For each Part.
TRAITS = ("guilty", "suspected", "a regular")  # The regulars of a crime series are its sleuths.
TONES = (*TRAITS, "like the ending")
_CUES = ("any", *THEMES, "in a flashback", "length", *(f"sounds {one}" for one in TONES))
_SUMS = (
    *(part.name.lower() for part in Part),
    *(f"{side}: {cue}" for side in (*SIDES, "is near") for cue in _CUES),
)
_MEMORIES = np.array([1, 1 - 1 / 150, 1 - 1 / 30, 1 - 1 / 6], np.float32)[:, None]
_EVER, _LONG, _SHORT, _NOW = range(4)
_IN_VIEW = 30  # Segments after someone speaks, listens or acts.
# The segment in which each was first met, first spoke and was last met. Then for how many segments
# they have been in view, which is more than being talked of, and when last.
_MET, _SPOKE, _LAST_MET, _VIEWED, _LAST_VIEWED = _DATES = range(5)
# Of the story: segments, words, words of crime, and segments left of a flashback.
_SEGMENTS, _WORDS, _OF_CRIME, _FLASHBACK = _TOTALS = range(4)
_PARTS = len(Part)
_ANY = _PARTS + len(_CUES) * np.arange(len(SIDES) + 1)

FEATURES = (
    *(f"{name}, a share" for name in _SUMS),
    *(f"{name}, lately" for name in _SUMS),
    *(f"{side}, {span}, of all" for span in ("ever", "long", "short") for side in SIDES),
    *("involved", "now", "lately of ever", "first met", "first spoke", "unseen", "in view", "read"),
)


def _zeros(*shape: int) -> Floats:
    return np.zeros(shape, np.float32)


@dataclass
class Ledger:
    """A row for each place in the roster."""

    people: NDArray[np.int64] = field(default_factory=lambda: np.zeros(CAPACITY, np.int64))
    sums: Floats = field(default_factory=lambda: _zeros(CAPACITY, len(_MEMORIES), len(_SUMS)))
    dates: Floats = field(default_factory=lambda: _zeros(CAPACITY, len(_DATES)))
    pronouns: Floats = field(default_factory=lambda: _zeros(CAPACITY))  # "She", less "he".
    tones: Floats = field(default_factory=lambda: _zeros(len(_MEMORIES), len(TONES)))
    totals: NDArray[np.int64] = field(default_factory=lambda: np.zeros(len(_TOTALS), np.int64))

    def add(self, event: Event, wording: Floats) -> None:
        """`wording` says, by side and then by tone, what the words sound like."""
        totals = self.totals
        totals[[_SEGMENTS, _WORDS, _OF_CRIME]] += 1, len(event.words), crime_words(event.words)
        if not event.spoken:
            totals[_FLASHBACK] = flashback_left(event.words, totals[_FLASHBACK])
        read = self.read
        self.tones += (wording[-1] - self.tones) * np.maximum(1 - _MEMORIES, 1 / read)
        for place, person, part, _, she in event.references:
            dates = self.dates[place]
            if self.people[place] != person:
                self.pronouns[place] = dates[:] = 0
                self.people[place], self.sums[place] = person, 0
                dates[_MET] = read
            self.pronouns[place] = 0.9 * self.pronouns[place] + she if she else self.pronouns[place]
            if part in (Part.SPEAKS, Part.LISTENS, Part.ACTS):
                dates[_VIEWED] += min(read - (dates[_LAST_VIEWED] or read), _IN_VIEW)
                dates[_LAST_VIEWED] = read
            dates[_SPOKE], dates[_LAST_MET] = dates[_SPOKE] or read * (part == Part.SPEAKS), read
        count = self.count
        parts, sides = _zeros(count, _PARTS), _zeros(count, len(SIDES) + 1)
        for place, _, part, *_ in event.references:
            parts[place, part] = sides[place, SIDE_OF[part]] = 1
        sums = self.sums[:count]
        sides[:, -1] = np.minimum(sums[:, _NOW, _ANY[:-1]].sum(1) / 2, 1)
        plain = [1, *themes_of(event.words), totals[_FLASHBACK] > 0, len(event.words) / 8]
        cues = np.hstack([np.tile(plain, (len(wording), 1)), wording])
        new = np.hstack([parts, (sides[..., None] * cues).reshape(count, len(cues.flat))])
        sums *= _MEMORIES
        sums += new[:, None]

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.people))

    @property
    def read(self) -> np.int64:
        """How many segments."""
        return self.totals[_SEGMENTS]

    @property
    def words(self) -> tuple[int, int]:
        """How many have been read, and how many of them are crime's own."""
        return int(self.totals[_WORDS]), int(self.totals[_OF_CRIME])

    @property
    def unseen(self) -> Floats:
        """The segments since each person was last met."""
        return self.read - self.dates[: self.count, _LAST_MET]

    @property
    def nearness(self) -> Floats:
        """How much each person has been in the last few segments."""
        return self.sums[: self.count, _NOW, _ANY[:-1]].sum(1)

    def features(self) -> Floats:
        """[person, feature]"""
        count, read = self.count, self.read
        sums = self.sums[:count]
        met, spoke, in_view = self.dates[:count, [_MET, _SPOKE, _VIEWED]].T
        sides = sums[:, :, _ANY[:-1]]
        involved = sides.sum(2)
        own = np.repeat(sums[:, _EVER, _ANY], len(_CUES), 1)
        totals = np.hstack([np.repeat(involved[:, :1], _PARTS, 1), own])
        columns = (
            involved[:, _EVER],
            involved[:, _NOW],
            involved[:, _LONG] / (involved[:, _EVER] + 3),
            met / read,
            np.where(spoke > 0, spoke / read, 1.5),
            self.unseen / np.sqrt(read),
            in_view / (read + _IN_VIEW),
            np.full(count, read),
        )
        shares = (sides / (sides.sum(0) + 1))[:, :_NOW].reshape(count, _NOW * len(SIDES))
        parts = sums[:, _EVER] / (totals + 6), sums[:, _LONG], shares, np.stack(columns, 1)
        return np.hstack(parts, dtype=np.float32)
