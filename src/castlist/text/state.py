"""What the text stage carries from one step to the next."""

import io
import json
from dataclasses import asdict, dataclass, field

import numpy as np

from castlist.stages import Floats
from castlist.text.memory import Memory
from castlist.text.names import Name
from castlist.text.passage import Position
from castlist.text.windows import Token


@dataclass
class TextState:
    """It grows with the number of speaker labels, and not with the length of the story."""

    segments: int = 0
    position: Position = field(default_factory=Position)
    context: list[Token] = field(default_factory=list)
    unclosed: str = ""
    memory: Memory = field(default_factory=Memory)
    keys: dict[int, Floats] = field(default_factory=dict)  # Of the mentions in memory.
    names: dict[int, list[Name]] = field(default_factory=dict)  # Of the entities in memory.
    mentions: int = 0
    entities: int = 0
    narrator: int | None = None
    last_speaker: int | None = None
    speakers: dict[str, int] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        plain = asdict(self)
        memory, keys = plain.pop("memory"), plain.pop("keys")
        file = io.BytesIO()
        np.savez(
            file,
            plain=json.dumps(plain),
            key_numbers=list(keys),
            keys=list(keys.values()),
            **memory,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "TextState":
        with np.load(io.BytesIO(data), allow_pickle=False) as saved:
            plain = json.loads(str(saved["plain"]))
            typed = {
                "position": Position(**plain["position"]),
                "context": [Token(tuple(pieces), mark) for pieces, mark in plain["context"]],
                "memory": Memory(saved["entities"].tolist(), saved["traces"], saved["tallies"]),
                "keys": dict(zip(saved["key_numbers"].tolist(), saved["keys"], strict=True)),
                "names": {
                    int(entity): [Name(title, tuple(parts)) for title, parts in names]
                    for entity, names in plain["names"].items()
                },
            }
        return cls(**{**plain, **typed})
