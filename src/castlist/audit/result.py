"""What an audit finds."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

from castlist.cast import FORMAT, Box
from castlist.evaluation.bootstrap import Estimate

Fault = Literal["protagonist", "switch", "number", "pronoun", "looks", "picture", "no story"]


@dataclass(frozen=True)
class Words:
    """Code points into the audited story's text, end exclusive."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Shown:
    """A photo by its place in the sequence, from 0, and any figures at fault in it."""

    photo: int
    image: str | None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Finding:
    fault: Fault
    doubt: float  # From 0 to 1: how strong the evidence is.
    message: str
    words: tuple[Words, ...] = ()
    pictures: tuple[Shown, ...] = ()


@dataclass(frozen=True)
class StoryAudit:
    id: str
    system: str
    sequence: str  # Equal for stories about the same photos, in any order.
    score: float  # From 0 to 100.
    text: str
    findings: tuple[Finding, ...]
    penalties: dict[Fault, float]  # The score is 100 × exp(−their sum), less for "no story".


@dataclass(frozen=True)
class SystemAudit:
    """An interval needs two sequences. With one, its ends are the ends of the scale."""

    system: str
    stories: int
    sequences: int
    score: Estimate
    faults: dict[Fault, Estimate]  # The percentage of stories with such a finding.


@dataclass(frozen=True)
class Audit:
    format: int = field(default=FORMAT, kw_only=True)
    systems: tuple[SystemAudit, ...]  # The best first.
    stories: tuple[StoryAudit, ...]  # In the order given.

    def to_json(self) -> str:
        plain = asdict(self)
        for system in plain["systems"]:
            system["score"] = system["score"]._asdict()
            system["faults"] = {name: one._asdict() for name, one in system["faults"].items()}
        return json.dumps(plain, indent=1) + "\n"
