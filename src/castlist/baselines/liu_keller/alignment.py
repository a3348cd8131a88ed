"""Align textual chains with visual ones: Algorithm 1 or Equation 1, then Kuhn-Munkres."""

from dataclasses import dataclass

import numpy as np

from castlist.baselines.liu_keller.clustering import k_means
from castlist.boxes import Matrix
from castlist.cast import Cast
from castlist.grounding.evidence import Evidence, Flags
from castlist.grounding.stage import with_appearances
from castlist.pairing import best_pairs
from castlist.settings import Similarity
from castlist.stages import Constraints, Sighting


@dataclass(frozen=True)
class Aligner:
    """The published method has no place for constraints, and leaves them out."""

    similarity: Similarity = "distribution"
    group_threshold: float = 0.6

    def ground(self, cast: Cast, sighting: Sighting, constraints: Constraints) -> Cast:
        if not sighting.figures:
            return cast
        evidence = Evidence(cast, sighting)
        labels = np.array(sighting.identities or k_means(np.hstack(list(sighting.looks.values()))))
        names = np.unique(labels)
        chains = names[:, None] == labels
        measure = distributional if self.similarity == "distribution" else clip_based
        aligned = align(measure(cast, sighting, chains), evidence.single, self.group_threshold)
        return with_appearances(evidence, aligned @ chains, labels, names[~aligned.any(0)].tolist())


def distributional(cast: Cast, sighting: Sighting, chains: Flags) -> Matrix:
    """Algorithm 1: t·v / (|t|₁ |v|₁), of which sentences and which pictures each chain is in."""
    segments = np.eye(len(cast.segments), dtype=bool)
    told = np.array([segments[cast.segments_of(one)].any(0) for one in cast.characters], float)
    told = told.reshape(-1, len(segments))
    shown = chains @ segments[[figure.segment for figure in sighting.figures]]
    return told @ shown.T / np.outer(told.sum(1), shown.sum(1)).clip(1)


def clip_based(cast: Cast, sighting: Sighting, chains: Flags) -> Matrix:
    """Equation 1: the mean, over each mention and each appearance, of their CLIP similarity."""
    similarity = np.zeros((len(cast.characters), len(chains)))
    for row, character in zip(similarity, cast.characters, strict=True):
        if phrases := [cast.text[one.start : one.end] for one in character.mentions]:
            scores = sighting.describe(phrases, range(len(sighting.figures)))
            row[:] = chains @ scores.mean(0) / chains.sum(1)
    return similarity


def align(similarity: Matrix, single: Flags, threshold: float) -> Flags:
    """[textual chain, visual chain]: individuals one to one, then the best group for each."""
    aligned = np.zeros(similarity.shape, bool)
    individuals, groups = np.flatnonzero(single), np.flatnonzero(~single)
    rows, columns = best_pairs(similarity[individuals])
    aligned[individuals[rows], columns] = True
    if groups.size:
        best, columns = groups[similarity[groups].argmax(0)], np.arange(similarity.shape[1])
        aligned[best, columns] = similarity[best, columns] > threshold
    return aligned
