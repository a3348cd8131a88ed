"""Fill a weightless graph with its publisher's tensors, and quantise it for a CPU.

The store runs this as a process of its own: it takes over a gigabyte that would stay with the
caller, and ONNX Runtime's quantisers set up the root logger when they are imported.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
from onnx import helper, numpy_helper
from onnxruntime import quantization
from safetensors import safe_open

from castlist.runtime.catalog import DETECTOR_RANGES
from castlist.runtime.outliers import tame_outliers

_BACKBONE = ["Conv", "Relu", "Add", "MaxPool"]
_BLOCK = 128


def bind(graph: Path, weights: Path, target: Path) -> None:
    """Each empty tensor of `graph` has its name in `weights` as its doc string."""
    model = onnx.load(graph)
    with safe_open(weights, "numpy") as file:
        for tensor in model.graph.initializer:
            if tensor.doc_string:
                tensor.raw_data = file.get_tensor(tensor.doc_string).tobytes()
    onnx.save(model, bound := target.with_suffix(".bound"))
    del model
    # Fold the constants. This level of optimisation gives a graph that suits any device.
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 3
    options.add_session_config_entry("session.disable_prepacking", "1")
    ort.InferenceSession(bound, options, ["CPUExecutionProvider"])
    bound.unlink()


def quantize_convolutions(
    source: Path, target: Path, photos: quantization.CalibrationDataReader | None = None
) -> None:
    """The detector's backbone, with shipped ranges. Its transformer is far worse in int8."""
    nodes = onnx.load(source).graph.node
    makers = {output: node for node in nodes for output in node.output}
    backbone, wanted = set(), [node.input[0] for node in nodes if node.op_type == "Conv"]
    while wanted:
        node = makers.get(wanted.pop())
        if node and node.op_type in _BACKBONE and node.name not in backbone:
            backbone.add(node.name)
            wanted += node.input
    quantization.quantize_static(
        source,
        target,
        photos,
        op_types_to_quantize=_BACKBONE,
        nodes_to_quantize=sorted(backbone),
        per_channel=True,
        reduce_range=True,  # Seven bits cannot overflow on a CPU without VNNI.
        activation_type=quantization.QuantType.QUInt8,
        calibration_cache_path=DETECTOR_RANGES,
    )


def quantize_products(source: Path, target: Path, operators: Sequence[str] = ("MatMul",)) -> None:
    quantization.quantize_dynamic(
        source, target, list(operators), per_channel=True, reduce_range=True
    )


def quantize_blocks(source: Path, target: Path) -> None:
    """A scale for each block of activations. It takes twice as long as one scale, and loses less.

    ONNX Runtime has a quantiser for this, but it needs SymPy, which weighs 85 MB.
    """
    model = onnx.load(source)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for node in model.graph.node:
        weight = tensors.get(node.input[1]) if node.op_type == "MatMul" else None
        if weight and len(weight.dims) == 2 and not weight.dims[0] % _BLOCK:
            rows, columns = weight.dims
            blocks = numpy_helper.to_array(weight).T.reshape(columns, -1, _BLOCK)
            scales = np.take_along_axis(blocks, np.abs(blocks).argmax(2)[..., None], 2) / -128
            steps = (blocks / np.where(scales, scales, 1) + 128).round().clip(0, 255)
            weight.CopyFrom(numpy_helper.from_array(steps.astype(np.uint8), weight.name))
            node.input.append(f"{weight.name}_scales")
            model.graph.initializer.append(numpy_helper.from_array(scales[..., 0], node.input[2]))
            node.op_type, node.domain = "MatMulNBits", "com.microsoft"
            shape = {"K": rows, "N": columns, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
            node.attribute.extend(helper.make_attribute(*item) for item in shape.items())
    if all(opset.domain != "com.microsoft" for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(model, target)


def build(graph: Path, weights: Path, target: Path, how: str) -> None:
    """`how` is one of `catalog.Int8`, or "float"."""
    whole = target if how == "float" else target.with_stem("whole")
    bind(graph, weights, whole)
    if how == "convolutions":
        quantize_convolutions(whole, target)
    elif how == "dynamic":
        quantize_products(whole, target)
    elif how == "blocks":
        quantize_blocks(whole, target)
    elif how == "tamed":
        tame_outliers(whole)
        quantize_products(whole, target)


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4])
