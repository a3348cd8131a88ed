"""PyTorch modules to ONNX graphs."""

from collections.abc import Collection, Mapping, Sequence

import onnx
import torch


def export_graph(
    module: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    *,
    dynamic: Sequence[int],
    fixed: Collection[str] = (),
    optimize: bool = True,
) -> onnx.ModelProto:
    """The `dynamic` axes of every input but the `fixed` ones may have any length."""
    axes = dict.fromkeys(dynamic, torch.export.Dim.DYNAMIC)
    program = torch.onnx.export(
        module.eval(),
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_shapes=tuple(None if name in fixed else axes for name in inputs),
        opset_version=20,
        optimize=optimize,
        verbose=False,
    )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    graph = model.graph
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
    for value in graph.value_info:
        value.ClearField("metadata_props")
    return model
