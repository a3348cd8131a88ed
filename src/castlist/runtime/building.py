"""Fill a weightless graph with its publisher's tensors, and quantise it for a CPU.

The store runs this as a process of its own: it takes over a gigabyte that would stay with the
caller, and ONNX Runtime's quantisers set up the root logger when they are imported.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import onnx
import onnxruntime as ort
from onnxruntime import quantization
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from safetensors import safe_open

from castlist.runtime.catalog import DETECTOR_RANGES

_BACKBONE = ["Conv", "Relu", "Add", "MaxPool"]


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
    """A scale for each block of activations. SigLIP has outliers that one scale would flatten."""
    quantizer = MatMulNBitsQuantizer(str(source), bits=8, is_symmetric=True, accuracy_level=4)
    quantizer.process()
    onnx.save(quantizer.model.model, target)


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


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4])
