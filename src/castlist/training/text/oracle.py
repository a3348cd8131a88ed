"""The linker's choices on a labelled passage, with the memory as it stood before each."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from castlist.text import memory
from castlist.text.lexicon import Sort
from castlist.training.text.example import Example


class Step(NamedTuple):
    mention: memory.Ints
    traces: memory.Ints
    tallies: memory.Ints
    right: NDArray[np.bool_]  # For each entity in memory. If none is right, a new one is.


def linking_steps(example: Example, offset: int, slips: float) -> list[Step]:
    """A share `slips` of the mentions is remembered wrongly, as it will be in real reading.

    An entity is then a right choice for the chain that most of its mentions belong to.
    """
    chains = {label.phrase: label.chain for label in example.labels if label.chain}
    known, steps = memory.Memory(), []
    contents: list[Counter[str]] = []
    order = memory.reading_order(example.passage, list(chains))
    for phrase, (chance, pick) in zip(order, torch.rand(len(order), 2).tolist(), strict=True):
        mention = memory.trace(example.passage, phrase, offset + phrase.head)
        chain, sort = chains[phrase], mention[memory.SORT]
        right = [contents[entity].most_common(1)[0][0] == chain for entity in known.entities]
        if known.entities and not (sort == Sort.SPEAKER and any(right)):
            steps.append(Step(mention, known.traces, known.tallies, np.array(right)))
        entity = known.entities[right.index(True)] if any(right) else len(contents)
        if chance < slips and sort != Sort.SPEAKER and any(right):
            rows = zip(known.entities[:6], known.tallies[:, sort], strict=False)
            likely = [other for other, alike in rows if alike and other != entity and sort]
            entity = [*likely, len(contents)][int(pick * (len(likely) + 1))]
        if entity == len(contents):
            contents.append(Counter())
        contents[entity][chain] += 1
        known.remember(entity, mention)
    return steps
