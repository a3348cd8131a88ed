"""A labelled case as the detective's tracker sees it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from castlist.cases import Case
from castlist.text.model import TextModel
from castlist.text.state import TextState
from castlist.whodunit.hearing import Heard, hear
from castlist.whodunit.tracking import Event, Part, Tracker


class Dossier(NamedTuple):
    case: Case
    heard: Sequence[list[Heard]]
    events: list[Event]
    culprits: set[int]  # The people whose names and own "I" are mostly marked.
    suspects: set[int]  # Culprits among them.
    speakers: dict[int, set[str]]  # The labels that each person has spoken under.

    def traits(self, regulars: set[str]) -> tuple[set[int], ...]:
        """Who has each of the ledger's TRAITS."""
        staff = {person for person, labels in self.speakers.items() if labels & regulars}
        return self.culprits, self.suspects, staff - self.suspects


def hear_case(model: TextModel, case: Case) -> list[list[Heard]]:
    state = TextState()
    return [hear(model, state, sentence.segment) for sentence in case.sentences]


def compile_dossier(case: Case, heard: Sequence[list[Heard]]) -> Dossier:
    tracker, events = Tracker(), []
    guilt, suspicion = Counter[int](), Counter[int]()
    speakers: dict[int, set[str]] = {}
    for sentence, own in zip(case.sentences, heard, strict=True):
        events.append(tracker.track(sentence.segment, own))
        for _, person, part, offset, _ in events[-1].references:
            if offset is not None:
                guilt[person] += 1 if offset in sentence.marked else -1
                suspicion[person] += 1 if offset in sentence.suspected else -1
            elif part == Part.SPEAKS and sentence.segment.speaker:
                speakers.setdefault(person, set()).add(sentence.segment.speaker)
    return Dossier(case, heard, events, set(+guilt), set(+suspicion), speakers)
