"""The detective's trained parts and its state, to and from archives.

Stored trees number the features of `ledger` and `reasoning` by place, and stored sums are in the
ledger's order. A change to either needs a new format, and a way to open the old one.
"""

from dataclasses import asdict

import numpy as np
from pydantic import TypeAdapter

from castlist.runtime.archive import Archive
from castlist.text.state import TextState
from castlist.whodunit.inquiry import Inquiry
from castlist.whodunit.ledger import TRAITS, Ledger
from castlist.whodunit.reasoning import WORDINGS, Ear, Reasoning
from castlist.whodunit.senses import Impressions, Senses
from castlist.whodunit.tracking import Tracker
from castlist.whodunit.trees import Trees

MODEL, STATE = "detective", "detective's state"
_TREES = (*TRAITS, "reference", "mention")
_PLAIN = ("guilt", "unknown", "crime", "threshold", "timed")


def pack_reasoning(reasoning: Reasoning) -> Archive:
    terms, impressions = reasoning.ear
    about = {name: getattr(reasoning, name) for name in _PLAIN} | {"terms": list(terms)}
    forests = zip(_TREES, (*reasoning.traits, reasoning.reference, reasoning.mention), strict=True)
    arrays = {
        f"{name} {part}": own for name, trees in forests for part, own in trees._asdict().items()
    }
    if impressions:
        about, arrays = about | asdict(reasoning.senses), arrays | impressions._asdict()
    weights = np.array(list(terms.values()), np.float32).reshape(-1, *WORDINGS)
    return Archive(MODEL, about, {**arrays, "terms": weights})


def unpack_reasoning(archive: Archive) -> Reasoning:
    _, about, arrays = archive
    *traits, reference, mention = (
        Trees(*(arrays[f"{name} {part}"] for part in Trees._fields)) for name in _TREES
    )
    terms = dict(zip(about["terms"], arrays["terms"], strict=True))
    plain = {name: about[name] for name in _PLAIN}
    senses = Senses.unpack(about)
    ear = Ear(terms, Impressions(*map(arrays.__getitem__, Impressions._fields)) if senses else None)
    return Reasoning(ear, traits, reference=reference, mention=mention, senses=senses, **plain)


def pack_state(text: TextState, inquiry: Inquiry) -> Archive:
    about = {"tracker": asdict(inquiry.tracker), "evidence": inquiry.evidence}
    arrays = {"text": np.frombuffer(text.to_bytes(), np.uint8), **asdict(inquiry.ledger)}
    return Archive(STATE, about, arrays)


def unpack_state(archive: Archive) -> tuple[TextState, Inquiry]:
    arrays = {name: array.copy() for name, array in archive.arrays.items()}
    text = TextState.from_bytes(arrays.pop("text").tobytes())
    tracker = TypeAdapter(Tracker).validate_python(archive.about["tracker"])
    evidence = TypeAdapter(dict[int, list[tuple[float, int]]]).validate_python(
        archive.about["evidence"]
    )
    return text, Inquiry(tracker, Ledger(**arrays), evidence)
