"""Make a transformer's activations fit for int8."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import GraphProto, TensorProto, helper, numpy_helper

_CONSTANTS = {
    "last_axis": np.array([-1]),
    "margin": np.array(0.25, np.float32),  # More than GELU's least value lies below zero.
}


def tame_outliers(path: Path) -> None:
    """Rewrite a transformer to compute the same, with activations that one int8 scale suits.

    SigLIP has outliers in some channels and in some tokens, which one scale would flatten.
    """
    model = onnx.load(path)
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    graph.initializer.extend(numpy_helper.from_array(one, name) for name, one in _CONSTANTS.items())
    users = defaultdict(list)
    for node in graph.node:
        for name in node.input:
            users[name].append(node)
    for norm in (node for node in graph.node if node.op_type == "LayerNormalization"):
        after = users[norm.output[0]]
        if after and all(one.op_type == "MatMul" and one.input[1] in tensors for one in after):
            gain, shift = (tensors[name] for name in norm.input[1:])
            _smooth(gain, shift, [tensors[one.input[1]] for one in after])
    widened = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    for place, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "MatMul" and node.input[0] in widened:
            _scale_each_token(graph, place)
    onnx.save(model, path)


def _smooth(gain: TensorProto, shift: TensorProto, weights: Sequence[TensorProto]) -> None:
    """Move half of each channel's range, in logarithms, from a norm into the weights after it."""
    sizes = 3 * np.abs(numpy_helper.to_array(gain)) + np.abs(numpy_helper.to_array(shift))
    scales = np.sqrt(sizes + 1e-3)
    for tensor, factor in (
        (gain, 1 / scales),
        (shift, 1 / scales),
        *((weight, scales[:, None]) for weight in weights),
    ):
        tensor.CopyFrom(
            numpy_helper.from_array(numpy_helper.to_array(tensor) * factor, tensor.name)
        )


def _scale_each_token(graph: GraphProto, place: int) -> None:
    """Divide the product's input by each token's greatest value, and multiply its output again."""
    product = graph.node[place]
    given, made = product.input[0], product.output[0]
    top, product.input[0], product.output[0] = f"{given}_top", f"{given}_even", f"{made}_even"
    graph.node.insert(place + 1, helper.make_node("Mul", [product.output[0], top], [made]))
    graph.node.insert(place, helper.make_node("Div", [given, top], [product.input[0]]))
    graph.node.insert(place, helper.make_node("Add", [f"{given}_max", "margin"], [top]))
    graph.node.insert(place, helper.make_node("ReduceMax", [given, "last_axis"], [f"{given}_max"]))
