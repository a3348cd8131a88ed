"""The loss of the text model on a batch of examples."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as fn

from castlist.text import memory
from castlist.text.labels import NAME
from castlist.text.lexicon import Sort, sort_of
from castlist.text.windows import INPUTS, Window
from castlist.training.text.example import UNKNOWN, Example
from castlist.training.text.network import NEVER, REACH, TextNetwork, WordOutputs
from castlist.training.text.oracle import Step, linking_steps

_SLIPS, _MASKED = 0.05, 0.08
_MASK, _COMMON_PIECES = 103, 2900  # BERT's vocabulary is in order of frequency.
_WEIGHTS = {"links": 1.0, "flags": 1.0, "spans": 0.3, "classes": 0.3, "rating": 0.3, "members": 0.3}


def batch_losses(
    network: TextNetwork, batch: Sequence[tuple[Example, list[Window]]]
) -> dict[str, Tensor]:
    """Each weighted loss, summed over the batch."""
    windows = [window for _, own in batch for window in own]
    pieces, marks, firsts = (
        _padded([getattr(window, part) for window in windows]) for part in INPUTS
    )
    padding = (NEVER * (pieces == 0)[:, None, None]).bfloat16()
    if network.training:
        # Hiding a few content words keeps the encoder from learning the texts by heart.
        hidden = (torch.rand(pieces.shape) < _MASKED) & (pieces > _COMMON_PIECES)
        pieces = pieces.masked_fill(hidden, _MASK)
    with torch.autocast("cpu", torch.bfloat16):
        outputs = network.encoder(pieces, marks, firsts, padding)
    words = WordOutputs(*(output[firsts > 0] for output in outputs))
    in_window = torch.cat([torch.arange(len(window.firsts)) for window in windows])
    losses: dict[str, Tensor] = defaultdict(lambda: torch.zeros(()))
    links = []
    offset = 0
    for example, _ in batch:
        end = offset + len(example.passage.words)
        own = WordOutputs(*(output[offset:end] for output in words))
        losses["flags"] += _flags(own, example)
        if example.labels:
            for name, loss in _mentions(own, example, in_window[offset:end]).items():
                losses[name] += loss
            links += linking_steps(example, offset, _SLIPS * network.training)
        if example.ratings:
            losses["rating"] += (found := _chains(own, example))[0]
            losses["members"] += found[1]
        offset = end
    if links:
        losses["links"] = _links(network, words.vectors, links)
    return {name: loss * _WEIGHTS[name] for name, loss in losses.items()}


def _padded(rows: list[memory.Ints], multiple: int = 8) -> Tensor:
    """Few distinct shapes keep the CPU's compiled kernels in their cache."""
    padded = np.zeros((len(rows), -(-max(map(len, rows)) // multiple) * multiple), np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)


def _flags(words: WordOutputs, example: Example) -> Tensor:
    targets = np.full(words.flags.shape, UNKNOWN, np.float32)
    targets[:, :NAME] = np.where(example.complete, 0, UNKNOWN)
    targets[[word in example.doubtful for word in example.passage.lowered], 0] = UNKNOWN
    sorts = defaultdict(set)
    for label in example.labels:
        sorts[label.chain].add(sort_of(example.passage.lowered[label.phrase.head]))
    for label in example.labels:
        said = sorts[label.chain] & {Sort.HE, Sort.SHE} if label.chain else set()
        she = Sort.SHE in said if len(said) == 1 else UNKNOWN
        targets[label.phrase.head] = label.character, label.entity, label.name, she
    known = torch.from_numpy(targets != UNKNOWN)
    return fn.binary_cross_entropy_with_logits(
        words.flags[known], torch.from_numpy(targets)[known], reduction="sum"
    )


def _mentions(words: WordOutputs, example: Example, in_window: Tensor) -> dict[str, Tensor]:
    start, end, head, kind, number, exact = torch.tensor(
        [(*label.phrase, label.kind, label.number, label.exact_span) for label in example.labels]
    ).T

    def entropy(logits: Tensor, targets: Tensor) -> Tensor:
        return fn.cross_entropy(logits[head], targets, ignore_index=UNKNOWN, reduction="sum")

    def pointing(logits: Tensor, place: Tensor) -> Tensor:
        same_window = in_window[place] - in_window[head] == place - head
        reachable = same_window & (exact > 0) & ((place - head).abs() <= REACH)
        return entropy(logits, torch.where(reachable, in_window[place], UNKNOWN))

    return {
        "spans": pointing(words.starts, start) + pointing(words.ends, end - 1),
        "classes": entropy(words.kinds, kind) + entropy(words.numbers, number),
    }


def _chains(words: WordOutputs, example: Example) -> tuple[Tensor, Tensor]:
    """The losses on a chain's rating and on who belongs to which group."""
    chains = sorted({label.chain for label in example.labels if label.chain})
    mean = torch.zeros(len(chains), len(words.salience))
    for label in example.labels:
        mean[chains.index(label.chain or ""), label.phrase.head] = 1
    mean /= mean.sum(1, keepdim=True)
    ratings = torch.tensor([example.ratings[chain] - 3 for chain in chains])
    logits = (mean @ words.as_group) @ (mean @ words.as_member).T / 4
    belongs = [[member in example.members.get(group, ()) for member in chains] for group in chains]
    asked = torch.tensor(
        [[group in example.members and member != group for member in chains] for group in chains]
    )
    return (
        fn.mse_loss(mean @ words.salience, ratings, reduction="sum"),
        fn.binary_cross_entropy_with_logits(
            logits[asked], torch.tensor(belongs).float()[asked], reduction="sum"
        ),
    )


def _links(network: TextNetwork, vectors: Tensor, steps: list[Step]) -> Tensor:
    size = max(len(step.traces) for step in steps)

    def stacked(part: str) -> memory.Ints:
        rows = [getattr(step, part) for step in steps]
        padded = np.zeros((len(rows), size, *rows[0].shape[1:]), rows[0].dtype)
        for target, row in zip(padded, rows, strict=True):
            target[: len(row)] = row
        return padded

    mentions, traces = np.stack([step.mention for step in steps]), stacked("traces")
    features = memory.features(mentions, traces, stacked("tallies"))
    # The encoder soon knows the training texts by heart. Without its vectors, now and then, the
    # linker has to learn from distance, gender and wording too.
    vectors = fn.dropout1d(fn.dropout(vectors, 0.15, network.training), 0.05, network.training)
    keys = fn.embedding(torch.from_numpy(traces[..., memory.NUMBER]), network.linker.key(vectors))
    scores = network.linker(
        vectors[mentions[:, memory.NUMBER]], keys, *map(torch.from_numpy, features)
    )
    known = torch.from_numpy(stacked("right"))
    right = torch.cat([~known.any(1, keepdim=True), known], 1)
    return (scores.logsumexp(1) - scores.masked_fill(~right, NEVER).logsumexp(1)).sum()
