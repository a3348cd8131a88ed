"""Learn which words go with each trait: in a person's mouth, to their face, and about them."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from sklearn.linear_model import LogisticRegression

from castlist.stages import Floats
from castlist.training.crime.dossier import Dossier
from castlist.whodunit.ledger import SIDE_OF, SIDES
from castlist.whodunit.reasoning import WORDINGS, terms_of

_ENDING = 0.8  # The share of a case after which it is ending.
_LEAST_EPISODES = 4  # A term of fewer tells of one plot, and not of guilt.


def fit_terms(dossiers: Sequence[Dossier], regulars: set[str]) -> dict[str, Floats]:
    episodes: dict[str, set[str]] = defaultdict(set)
    for one in dossiers:
        episodes[one.case.episode].update(t for event in one.events for t in terms_of(event.words))
    counts = Counter(term for terms in episodes.values() for term in terms)
    least = min(_LEAST_EPISODES, len(episodes))
    index = {term: n for n, term in enumerate(sorted(t for t in counts if counts[t] >= least))}
    columns, starts = list[int](), [0]
    for event in (event for one in dossiers for event in one.events):
        columns += [index[term] for term in terms_of(event.words) if term in index]
        starts.append(len(columns))
    found = csr_array((np.ones(len(columns)), columns, starts), (len(starts) - 1, len(index)))
    rows = (diags_array(1 / np.sqrt(np.diff(starts) + 2)) @ found).tocsr()
    weights = np.zeros((len(index), math.prod(WORDINGS)), np.float32)
    for column, truth in enumerate(targets_of(dossiers, regulars).T):
        known = np.flatnonzero(truth >= 0)
        if len(set(truth[known])) == 2 and index:
            model = LogisticRegression(C=0.7, tol=1e-3).fit(rows[known], truth[known])
            weights[:, column] = model.coef_[0]
    return dict(zip(index, weights.reshape(-1, *WORDINGS), strict=True))


def targets_of(dossiers: Sequence[Dossier], regulars: set[str]) -> NDArray[np.int64]:
    """A row of WORDINGS a sentence: 1 or 0, or -1 where there is nothing to learn."""
    targets = []
    for one in dossiers:
        traits = one.traits(regulars)
        for number, (event, sentence) in enumerate(
            zip(one.events, one.case.sentences, strict=True)
        ):
            late = number > _ENDING * len(one.events)
            target = [[-1] * WORDINGS[1] for _ in SIDES]
            for _, person, part, *_ in event.references:
                has: list[int] = [*(person in people for people in traits), late]
                # Else the words of guilt would only be those that a sleuth does not use.
                has[0] = -1 if has[2] or number < len(one.events) / 2 else has[0]
                target[SIDE_OF[part]] = list(map(max, target[SIDE_OF[part]], has))
            marks = bool(sentence.marked), bool(sentence.suspected), target[0][2] > 0, late
            targets.append([*target, list(marks)])
    return np.array(targets).reshape(len(targets), -1)
