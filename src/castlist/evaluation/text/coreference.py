"""MUC, B³ and CEAFe, whose mean is the CoNLL score."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Scores, Tally, chain_scores
from castlist.evaluation.tables import Cell
from castlist.pairing import best_pairs

COLUMNS = ("Mentions", "MUC", "B³", "CEAFe", "CoNLL")
_NAMES = ("mentions", "muc", "chains b3", "ceaf")


def coreference_scores(found: Sequence[set[Hashable]], gold: Sequence[set[Hashable]]) -> Scores:
    """Mentions that match are equal."""
    rows = {mention: row for row, chain in enumerate(found) for mention in chain}
    pairs = Counter((rows[m], n) for n, chain in enumerate(gold) for m in chain if m in rows)
    shared = np.zeros((len(found), len(gold)))
    for place, count in pairs.items():
        shared[place] = count
    sizes, gold_sizes = (np.array([len(chain) for chain in own], int) for own in (found, gold))
    links = float((shared - 1).clip(0).sum())
    likeness = 2 * shared / (sizes[:, None] + gold_sizes)
    best = float(likeness[best_pairs(likeness)].sum())
    return {
        "mentions": Tally(shared.sum(), sizes.sum(), shared.sum(), gold_sizes.sum()),
        "muc": Tally(links, (sizes - 1).sum(), links, (gold_sizes - 1).sum()),
        "ceaf": Tally(best, len(found), best, len(gold)),
        **chain_scores("chains", found, gold, {mention: mention for mention in rows}),
    }


def conll_row(scores: Iterable[tuple[str, Scores]]) -> list[Cell]:
    """The F1 of each of COLUMNS."""
    drawn = Bootstrap(scores)
    return [*(drawn.estimate(name, "f1") for name in _NAMES), drawn.mean_f1(_NAMES[1:])]
