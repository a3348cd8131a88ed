"""What the fold found in a whole story. Later passes, which see all of it, settle who is who."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from castlist.cast import Identification, Mention
from castlist.cues import parse_cue, speakers
from castlist.stages import Floats
from castlist.story import Story
from castlist.text.labels import CHARACTER_KINDS
from castlist.text.lexicon import Sort
from castlist.text.names import Name

NARRATOR = -1  # An owner. The people who have names come below it, and the fold's entities above.


@dataclass(slots=True, eq=False)
class Speech:
    """A quotation, or with depth 0 a run of segments under one speaker label."""

    start: int
    end: int
    depth: int
    continued: bool = False
    owners: tuple[int, ...] = ()
    listeners: list[int] = field(default_factory=list)
    sure: bool = False  # A label or a tag names the speaker.
    within: "Speech | None" = None


@dataclass(slots=True, eq=False)
class Note:
    """A mention, or the place where the fold met a speaker label or a quotation."""

    mention: Mention
    segment: int
    sort: Sort
    entity: int
    name: Name | None
    she: float
    salience: float
    kinds: Floats  # Probabilities.
    numbers: Floats
    roles: Floats
    owner: int
    speech: Speech | None = None  # The innermost that holds it.
    pin: str | None = None  # The label of the owner whom the caller has given it.

    @property
    def single(self) -> bool:
        return bool(self.numbers[0] > 0.5)

    @property
    def animate(self) -> bool:
        return bool(self.kinds[: CHARACTER_KINDS.index("vehicle")].sum() > 0.5)


@dataclass
class Draft:
    story: Story
    notes: list[Note]  # Mentions, by where they start and the longest first.
    turns: list[Note]  # Speaker labels and outermost quotations.
    speeches: list[Speech]
    labels: dict[str, int] = field(default_factory=dict)  # The owner of each speaker's name.
    identifications: list[tuple[int, Identification]] = field(default_factory=list)
    pinned: set[int] = field(default_factory=set)  # Owners who are known to be different people.

    def __post_init__(self) -> None:
        self.notes.sort(key=lambda note: (note.mention.start, -note.mention.end))
        self.speeches.sort(key=lambda speech: (speech.start, -speech.end))
        for speech, holder in zip(self.speeches, self._holders(None), strict=True):
            speech.within = holder
        places = (note.mention.head[0] for note in self.notes)
        for note, holder in zip(self.notes, self._holders(places), strict=True):
            note.speech = holder

    def _holders(self, places: Iterable[int] | None) -> Iterable[Speech | None]:
        """The innermost speech around each place, or around each speech."""
        starts = [speech.start for speech in self.speeches]
        for number, place in enumerate(starts if places is None else places):
            last = number if places is None else bisect_right(starts, place)
            holder = self.speeches[last - 1] if last else None
            while holder and holder.end <= place:
                holder = holder.within
            yield holder

    @cached_property
    def _starts(self) -> list[int]:
        return [note.mention.start for note in self.notes]

    @cached_property
    def paragraphs(self) -> list[int]:
        """Where each begins, if the story says."""
        opening = zip(self.story.starts, self.story.segments, strict=True)
        return [start for start, segment in opening if segment.opens_paragraph]

    @cached_property
    def speakers(self) -> list[list[str]]:
        """The names in each segment's speaker label."""
        cues = [(segment.speaker or "").strip() for segment in self.story.segments]
        names = {cue: speakers(parse_cue(cue).name) if cue else [] for cue in set(cues)}
        return [names[cue] for cue in cues]

    @cached_property
    def unused(self) -> Iterator[int]:
        """Owners that no entity of the fold has."""
        return count(1 + max((note.entity for note in (*self.notes, *self.turns)), default=0))

    def between(self, start: int, end: int) -> Sequence[Note]:
        return self.notes[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def segment_at(self, place: int) -> int:
        return max(bisect_right(self.story.starts, place) - 1, 0)

    def head(self, note: Note) -> str:
        return self.story.text[slice(*note.mention.head)]

    def before(self, note: Note, length: int = 40) -> str:
        return self.story.text[max(note.mention.start - length, 0) : note.mention.start]

    def after(self, note: Note, length: int = 40) -> str:
        return self.story.text[note.mention.end : note.mention.end + length]

    def genders(self) -> dict[int, float]:
        """For each owner, from -1 for "he" to 1 for "she"."""
        votes = defaultdict(list)
        for note in self.notes:
            if note.sort not in (Sort.ME, Sort.YOU):
                votes[note.owner].append(note.she)
        return {owner: float(np.tanh(np.array(own) / 2).mean()) for owner, own in votes.items()}

    def join(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Make each pair of owners one."""
        joined: dict[int, int] = {}

        def find(owner: int) -> int:
            while owner in joined:
                owner = joined[owner]
            return owner

        for pair in pairs:
            kept, gone = sorted(map(find, pair), key=lambda owner: (owner != NARRATOR, owner))
            if kept != gone and not {kept, gone} <= self.pinned:
                joined[gone] = kept
                self.pinned |= {kept} if gone in self.pinned else set()
        if joined:
            for note in (*self.notes, *self.turns):
                note.owner = find(note.owner)
            for speech in self.speeches:
                speech.owners = tuple(map(find, speech.owners))
            self.labels = {label: find(owner) for label, owner in self.labels.items()}
            self.identifications = [(find(owner), one) for owner, one in self.identifications]
