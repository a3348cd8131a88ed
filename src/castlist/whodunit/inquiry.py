"""From each segment, as the fold heard it, to a verdict."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from castlist.stages import Floats
from castlist.story import Segment
from castlist.verdict import Suspect, Verdict
from castlist.weights import sigmoid
from castlist.whodunit import reasoning as r
from castlist.whodunit.hearing import Heard
from castlist.whodunit.ledger import SIDE_OF, Ledger
from castlist.whodunit.reasoning import Reasoning
from castlist.whodunit.tracking import Event, Part, Tracker

_SUSPECTS, _EVIDENCE = 10, 5
_TELLING = 0.15  # The least score of wording that counts as evidence.


@dataclass
class Inquiry:
    """Its size does not grow with the story."""

    tracker: Tracker = field(default_factory=Tracker)
    ledger: Ledger = field(default_factory=Ledger)
    evidence: dict[int, list[tuple[float, int]]] = field(default_factory=dict)  # By person.

    def weigh(
        self, reasoning: Reasoning, segment: Segment, heard: list[Heard], sensed: Floats
    ) -> Verdict:
        number, ledger = self.tracker.segments, self.ledger
        event = self.tracker.track(segment, heard)
        words = reasoning.ear.wording(event, sensed)
        ledger.add(event, words)
        rows, gone = ledger.features(), r.progress(ledger, event, reasoning.timed)
        logits = np.stack([trees.logits(rows) for trees in reasoning.traits])
        guilt = r.chance(r.guilt_features(logits, rows, gone), reasoning.guilt)
        mentioned = sigmoid(reasoning.reference.logits(r.reference_features(ledger, event, words)))
        row = r.mention_features(guilt, mentioned, gone, event, words)
        crime = float(r.chance(r.crime_features(*ledger.words), reasoning.crime))
        mention = crime * float(sigmoid(reasoning.mention.logits(row[None]))[0])
        unknown = float(r.chance(r.unknown_features(guilt, gone), reasoning.unknown))
        unknown = min(unknown, 1 - float(guilt.max(initial=0)))

        self._keep_evidence(number, event, words)
        people = self.tracker.roster.people
        suspects = tuple(
            Suspect(
                f"c{people[place].id}",
                people[place].name,
                round(crime * float(guilt[place]), 4),
                tuple(sorted(at for _, at in self.evidence[people[place].id])),
            )
            for place in np.argsort(-guilt, kind="stable")[:_SUSPECTS]
        )
        p_mention, p_unknown, p_nobody = (
            round(p, 4) for p in (mention, crime * unknown, 1 - crime)
        )
        return Verdict(
            number, p_mention, mention > reasoning.threshold, p_unknown, p_nobody, suspects
        )

    def _keep_evidence(self, segment: int, event: Event, words: Floats) -> None:
        """Of each person's segments, those whose words sound most like a culprit's."""
        people = self.tracker.roster.people
        self.evidence = {person.id: self.evidence.get(person.id, []) for person in people}
        scores: dict[int, float] = {}
        for _, person, part, *_ in event.references:
            score = float(words[SIDE_OF[part], 0] + words[-1, 0]) / 2
            if part != Part.LISTENS and score > scores.get(person, _TELLING):
                scores[person] = score
        for person, score in scores.items():
            kept = [*self.evidence[person], (score, segment)]
            self.evidence[person] = heapq.nlargest(_EVIDENCE, kept)
