"""The charts of a long story: who is in which scene, how much they say, and with whom."""

import math
from typing import NamedTuple

from castlist.cast import Cast

WAYS = {
    "speaking": "speaks",
    "voice_over": "voice-over",
    "present": "present, silent",
    "mentioned": "only mentioned",
}
_ROWS, _NODES, _EDGES = 15, 12, 30


class Row(NamedTuple):
    rank: int
    cells: list[tuple[int, str]]  # A scene's number, and the strongest way of being in it.
    lines: int


class Node(NamedTuple):
    rank: int
    x: float  # On the unit circle.
    y: float


class Overview(NamedTuple):
    titles: list[str]
    rows: list[Row]
    nodes: list[Node]
    edges: list[tuple[Node, Node, int]]


def overview(cast: Cast) -> Overview | None:
    if len(cast.scenes) < 2 or not cast.characters:
        return None
    ranks = {one.id: rank for rank, one in enumerate(cast.characters, 1)}
    lines = cast.lines_spoken()
    rows = [
        Row(ranks[one.id], _cells(cast, one.id), lines[one.id]) for one in cast.characters[:_ROWS]
    ]
    tied = sorted({ranks[one] for tie in cast.network for one in tie.characters})[:_NODES]
    nodes = {
        rank: Node(rank, math.sin(angle), -math.cos(angle))
        for place, rank in enumerate(tied)
        for angle in [math.tau * place / len(tied)]
    }
    pairs = ((*(ranks[one] for one in tie.characters), tie.scenes) for tie in cast.network)
    edges = [(nodes[a], nodes[b], count) for a, b, count in pairs if a in nodes and b in nodes]
    titles = [scene.title or f"Part {number}" for number, scene in enumerate(cast.scenes, 1)]
    return Overview(titles, rows, list(nodes.values()), edges[:_EDGES])


def _cells(cast: Cast, character: str) -> list[tuple[int, str]]:
    ways = ([way for way in WAYS if character in getattr(scene, way)] for scene in cast.scenes)
    return [(number, own[0]) for number, own in enumerate(ways) if own]
