"""Write a trained text model as the int8 ONNX files that the package ships."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from castlist.runtime.building import quantize_products
from castlist.text import memory
from castlist.text.model import WordScores
from castlist.training.onnx_export import export_graph
from castlist.training.text.network import BASE, VECTOR, TextNetwork


class _EncoderWithKeys(nn.Module):
    def __init__(self, network: TextNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, marks: Tensor, firsts: Tensor) -> tuple[Tensor, ...]:
        outputs = self.network.encoder(pieces, marks, firsts)
        return *outputs, self.network.linker.key(outputs.vectors)


def export(network: TextNetwork, folder: Path) -> None:
    Tokenizer.from_pretrained(BASE).save(str(folder / "text-tokenizer.json"), pretty=False)
    pieces = torch.ones(1, 20, dtype=torch.long)
    inputs = {"pieces": pieces, "marks": pieces.clone(), "firsts": torch.arange(1, 9)[None]}
    with TemporaryDirectory() as scratch:
        whole = Path(scratch) / "encoder.onnx"
        graph = export_graph(_EncoderWithKeys(network), inputs, WordScores._fields, dynamic=[1])
        whole.write_bytes(graph.SerializeToString())
        quantize_products(whole, folder / "text-encoder.onnx", ("MatMul", "Gather"))

    known = memory.Memory()
    mention = np.ones(memory.NUMBER + 1, np.int64)
    for entity in range(3):
        known.remember(entity, mention)
    features = memory.features(mention, known.traces, known.tallies)._asdict()
    inputs = {
        "mention": torch.zeros(1, VECTOR),
        "keys": torch.zeros(1, 3, memory.SLOTS, network.linker.key.out_features),
        **{name: torch.from_numpy(value)[None] for name, value in features.items()},
    }
    graph = export_graph(network.linker, inputs, ["scores"], dynamic=[1], fixed=["mention"])
    (folder / "text-linker.onnx").write_bytes(graph.SerializeToString())
