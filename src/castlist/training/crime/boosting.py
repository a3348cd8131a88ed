"""Grow trees with LightGBM, and keep them as the arrays that the detective runs."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import ArrayLike

from castlist.stages import Floats
from castlist.whodunit.trees import Trees

# For when there is no example to learn from.
NEVER = Trees(np.zeros((1, 0), np.int16), np.zeros((1, 0), np.float32), np.full((1, 1), -6, "f4"))


def grow(rows: Floats, labels: ArrayLike, depth: int, rounds: int, **settings: object) -> Trees:
    if not len(rows):
        return NEVER
    fixed = {"objective": "binary", "max_depth": depth, "num_leaves": 2**depth, "max_bin": 31}
    fixed |= {"verbose": -1, "deterministic": True, "force_col_wise": True, "use_missing": False}
    data = lightgbm.Dataset(rows, np.asarray(labels, np.float32))
    grown: Sequence[Any] = lightgbm.train(fixed | settings, data, rounds).dump_model()["tree_info"]
    inner = 2**depth - 1
    trees = Trees(
        np.zeros((len(grown), inner), np.int16),
        np.zeros((len(grown), inner), np.float32),
        np.zeros((len(grown), inner + 1), np.float32),
    )

    def fill(tree: int, place: int, node: dict[str, Any]) -> None:
        if place >= inner:
            trees.leaves[tree, place - inner] = node["leaf_value"]
            return
        trees.features[tree, place] = node.get("split_feature", 0)
        trees.thresholds[tree, place] = node.get("threshold", 0)
        fill(tree, 2 * place + 1, node.get("left_child", node))  # A shallow leaf fills both sides.
        fill(tree, 2 * place + 2, node.get("right_child", node))

    for number, tree in enumerate(grown):
        fill(number, 0, tree["tree_structure"])
    return trees
