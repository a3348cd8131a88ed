"""What the detective believes after a segment."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Suspect:
    """Each `p` stands alone, since a crime may have several culprits."""

    id: str
    name: str
    p: float
    evidence: tuple[int, ...]  # The segments that tell most against them, in order.


@dataclass(frozen=True)
class Marking:
    """All that a published system knows."""

    segment: int
    p_mention: float  # That this segment mentions a culprit.
    mentions_culprit: bool


@dataclass(frozen=True)
class Verdict(Marking):
    p_unknown: float  # That there is a crime, and no culprit has been met.
    p_nobody: float  # That there is no crime.
    suspects: tuple[Suspect, ...]  # The likeliest first.
