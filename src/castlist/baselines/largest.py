"""The simple rule: the largest figure where they are mentioned, and every figure for a plural."""

import numpy as np

from castlist.cast import Cast
from castlist.grounding.evidence import Evidence
from castlist.grounding.stage import with_appearances
from castlist.stages import Constraints, Sighting


class LargestFigure:
    """It links nobody: each figure is an identity of its own, and may be two individuals'."""

    def ground(self, cast: Cast, sighting: Sighting, constraints: Constraints) -> Cast:
        evidence = Evidence(cast, sighting)
        least = np.where(evidence.single, 0, np.log(1 / 4))
        chosen = evidence.here & (evidence.prominence >= least[:, None])
        foreground = np.flatnonzero(evidence.prominence >= np.log(1 / 4)).tolist()
        labels = np.arange(len(sighting.figures))
        return with_appearances(evidence, chosen, labels, [] if cast.text else foreground)
