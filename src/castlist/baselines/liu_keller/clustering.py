"""Visual chains by k-means, with k chosen by the Calinski-Harabasz score."""

import numpy as np

from castlist.errors import ModelError
from castlist.stages import Floats

_MOST = 10


def k_means(vectors: Floats) -> list[int]:
    """The score needs 2 <= k < n, so of fewer than three different faces each is a chain."""
    try:
        from sklearn.cluster import KMeans
        from sklearn.metrics import calinski_harabasz_score
    except ModuleNotFoundError as error:
        remedy = 'Install the extra, as in `pip install ".[paper]"`'
        raise ModelError("scikit-learn", "the published method needs it", remedy) from error

    distinct, which = np.unique(vectors, axis=0, return_inverse=True)
    tried = [
        KMeans(k, n_init=10, random_state=0).fit_predict(vectors)
        for k in range(2, min(_MOST, len(distinct) - 1) + 1)
    ]
    best = max(tried, key=lambda labels: calinski_harabasz_score(vectors, labels), default=which)
    return [int(label) for label in best.ravel()]
