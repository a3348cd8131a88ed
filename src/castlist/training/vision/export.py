"""Export the picture models as graphs without weights, each tensor named after the hub's."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader
from safetensors import safe_open

from castlist.pictures import load_picture
from castlist.runtime import catalog
from castlist.runtime.building import bind, quantize_convolutions
from castlist.runtime.downloads import fetch
from castlist.training.onnx_export import export_graph
from castlist.training.vision import networks
from castlist.vision.detector import detector_pixels
from castlist.vision.sizes import CROP, DESCRIBED_CROP, PHRASE_PIECES, WORKING_SIDE


def export(photos: Path) -> None:
    """`photos` is a folder on which to measure the ranges of the detector's activations."""

    def pixels(count: int, size: tuple[int, int]) -> dict[str, torch.Tensor]:
        return {"pixels": torch.zeros(count, *size[::-1], 3, dtype=torch.uint8)}

    pieces = {"pieces": torch.ones(2, PHRASE_PIECES, dtype=torch.long)}
    for graph, network, inputs, outputs, dynamic in (
        (catalog.DETECTOR, networks.Detector, pixels(1, (512, 384)), "classes boxes looks", [1, 2]),
        (catalog.PATCHES, networks.PatchEncoder, pixels(2, CROP), "middle last", [0]),
        (catalog.CROPS, networks.CropEncoder, pixels(2, DESCRIBED_CROP), "vectors", [0]),
        (catalog.PHRASES, networks.PhraseEncoder, pieces, "vectors", [0]),
    ):
        model = export_graph(network(), inputs, outputs.split(), dynamic=dynamic, optimize=False)
        _unbind(model, fetch(graph.source))
        (catalog.SHIPPED / graph.file).write_bytes(model.SerializeToString())

    catalog.DETECTOR_RANGES.unlink(missing_ok=True)
    with TemporaryDirectory() as scratch:
        whole = Path(scratch) / "whole.onnx"
        bind(catalog.SHIPPED / catalog.DETECTOR.file, fetch(catalog.DETR), whole)
        quantize_convolutions(whole, Path(scratch) / "int8.onnx", _Photos(photos))


class _Photos(CalibrationDataReader):
    def __init__(self, folder: Path) -> None:
        self._paths = sorted(folder.glob("*.jpg"))

    def get_next(self) -> dict[str, object] | None:
        if not self._paths:
            return None
        return {"pixels": detector_pixels(load_picture(self._paths.pop(), WORKING_SIDE).image)}


def _unbind(model: onnx.ModelProto, weights: Path) -> None:
    """Empty each tensor that is byte for byte in the hub's file, and note its name there."""
    with safe_open(weights, "numpy") as file:
        names = {_digest(file.get_tensor(name).tobytes()): name for name in file.keys()}  # noqa: SIM118
    for tensor in model.graph.initializer:
        if name := names.get(_digest(tensor.raw_data)):
            tensor.ClearField("raw_data")
            tensor.doc_string = name
    model.graph.ClearField("value_info")


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()
