"""From a segment to an event: its words, and the part that each known person has in it."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from castlist.cues import parse_cue, speakers
from castlist.story import Segment
from castlist.text.lexicon import Sort
from castlist.text.names import Name
from castlist.text.words import split_words
from castlist.whodunit.hearing import Heard
from castlist.whodunit.roster import Person, Roster

NAME = "@"  # In an event's words. No model can then learn a name.
_TALK = 12  # Segments, after which the last speaker is no longer the listener.
_NARRATOR = Name("", ("narrator",))


class Part(IntEnum):
    SPEAKS = 0
    SAYS_I = 1
    LISTENS = 2
    IS_YOU = 3
    NAMED_IN_SPEECH = 4
    PRONOUN_IN_SPEECH = 5
    ACTS = 6  # The first one mentioned in narration.
    ACTED_ON = 7


class Reference(NamedTuple):
    place: int  # In the roster.
    person: int
    part: Part
    offset: int | None = None  # Of the word in the segment, if it is a name or "I".
    she: int = 0  # 1 for "she" and -1 for "he".


class Event(NamedTuple):
    words: list[str]  # In lower case and without punctuation, which is all that the corpus has.
    spoken: bool
    references: list[Reference]
    strangers: int  # Mentions of individuals who have no name.
    time: float | None


@dataclass
class Tracker:
    roster: Roster = field(default_factory=Roster)
    entities: dict[int, int] = field(default_factory=dict)  # The person of each recent entity.
    talkers: list[tuple[int, int]] = field(default_factory=list)  # The last two, and when.
    segments: int = 0
    scene: str | None = None

    def track(self, segment: Segment, heard: list[Heard]) -> Event:
        words = [word for word in split_words(segment.text) if any(map(str.isalnum, word.text))]
        if segment.scene != self.scene:
            self.scene, self.talkers = segment.scene, []
        speaker = self._labelled(segment, heard)
        named = self._named(heard, [(word.start, word.text) for word in words])
        people = {person.id: person for person in self.roster.people}
        for one in heard:
            if one.sort == Sort.QUOTATION:
                speaker = speaker or people.get(self.entities.get(one.entity, 0))
        spoken = bool(segment.speaker or segment.voice or any(one.quoted for one in heard))
        listener = people.get(self._listener(speaker)) if spoken else None
        found: list[tuple[Person | None, Part, int | None, int]]
        found = [(speaker, Part.SPEAKS, None, 0), (listener, Part.LISTENS, None, 0)]
        mentions = {one.offset: one for one in heard if one.sort < Sort.QUOTATION}
        strangers, acted = 0, False
        for offset in sorted({*mentions, *named}):
            mention = mentions.get(offset)
            sort = mention.sort if mention and offset not in named else None
            person = named.get(offset) or (
                mention and people.get(self.entities.get(mention.entity, 0))
            )
            if sort in (Sort.WE, Sort.THEY) or (
                sort == Sort.NOUN and mention and not mention.single
            ):
                continue
            if not (segment.speaker or segment.voice or (mention and mention.quoted)):
                part, acted = Part.ACTED_ON if acted else Part.ACTS, True
            elif sort == Sort.ME:
                person, part = speaker, Part.SAYS_I
            elif sort == Sort.YOU:
                person, part = listener or person, Part.IS_YOU
            else:
                part = Part.PRONOUN_IN_SPEECH if offset not in named else Part.NAMED_IN_SPEECH
            strangers += not person
            she = (sort == Sort.SHE) - (sort == Sort.HE)
            found.append((person or None, part, offset if sort in (None, Sort.ME) else None, she))
        self.segments += 1
        self.entities = dict(list(self.entities.items())[-200:])
        places = {person.id: place for place, person in enumerate(self.roster.people)}
        references = [
            Reference(places[person.id], person.id, part, offset, she)
            for person, part, offset, she in found
            if person and person.id in places
        ]
        time = segment.time[0] if segment.time else None
        plain = [NAME if word.start in named else word.text.lower() for word in words]
        return Event(plain, spoken, references, strangers, time)

    def _labelled(self, segment: Segment, heard: list[Heard]) -> Person | None:
        label = speakers(parse_cue(segment.speaker).name)[0] if segment.speaker else ""
        words = [word.text.upper() for word in split_words(label) if word.text != "'s"]
        if not any(word.isalnum() for word in words):
            return None
        person = self.roster.meet(Name.parse(words), label, self.segments, label=True)
        for one in heard:
            if one.sort == Sort.SPEAKER:
                self._anchor(one.entity, person)
        return person

    def _named(self, heard: list[Heard], words: list[tuple[int, str]]) -> dict[int, Person]:
        """By the place of the name. The fold misses some of those that are not capitalised."""
        named = {}
        for one in heard:
            name, written = one.name, one.written
            if (
                one.sort == Sort.ME
                and not one.quoted
                and not any(h.sort == Sort.SPEAKER for h in heard)
            ):
                self._anchor(one.entity, self.roster.meet(_NARRATOR, "Narrator", self.segments))
            elif one.sort == Sort.NOUN and name and name.parts and one.single:
                kept = written.split()[-len(name.parts) - bool(name.title) :]
                named[one.offset] = self.roster.meet(name, " ".join(kept), self.segments)
                self._anchor(one.entity, named[one.offset])
        entities = {one.offset: one.entity for one in heard if one.sort == Sort.NOUN}
        for offset, word in words:
            if offset not in named and self.roster.knows(word.lower()):
                named[offset] = self.roster.meet(Name("", (word.lower(),)), word, self.segments)
                if offset in entities:
                    self._anchor(entities[offset], named[offset])
        return named

    def _anchor(self, entity: int, person: Person) -> None:
        self.entities.pop(entity, None)
        self.entities[entity] = person.id

    def _listener(self, speaker: Person | None) -> int:
        others = [talker for talker in self.talkers if not speaker or talker[0] != speaker.id]
        if speaker:
            self.talkers = [(speaker.id, self.segments), *others[:1]]
        return others[0][0] if others and self.segments - others[0][1] <= _TALK else 0
