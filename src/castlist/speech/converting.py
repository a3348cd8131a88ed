"""OpenAI's Whisper tensors as a CTranslate2 model in int8.

CTranslate2's own converter needs PyTorch. This runs as a process of its own, because it takes
several times the memory that transcribing does.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open

_HEAD = 64  # The width of an attention head, in every size of Whisper.


def convert(weights: Path, target: Path) -> None:
    """It leaves other files beside `target`, which are of no use."""
    with safe_open(weights, "numpy") as file:
        tensors = {name.removeprefix("model."): file.get_tensor(name) for name in file.keys()}  # noqa: SIM118

    def linear(spec: Any, *names: str) -> None:
        """Several are stacked. Keys have no bias."""
        own = [tensors.pop(f"{name}.weight") for name in names]
        zero = np.zeros(len(own[0]), own[0].dtype)
        spec.weight = np.concatenate(own)
        spec.bias = np.concatenate([tensors.pop(f"{name}.bias", zero) for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = tensors.pop(f"{name}.weight"), tensors.pop(f"{name}.bias")

    def attention(spec: Any, name: str, *stacks: str) -> None:
        norm(spec.layer_norm, f"{name}_layer_norm")
        for product, stack in zip(spec.linear, [*stacks, "out"], strict=True):
            linear(product, *(f"{name}.{part}_proj" for part in stack.split()))

    pieces = tensors.pop("decoder.embed_tokens.weight")
    heads = pieces.shape[1] // _HEAD
    encoders, decoders = (
        sum(name.startswith(side) and name.endswith("fc1.weight") for name in tensors)
        for side in ("encoder", "decoder")
    )
    model = WhisperSpec(encoders, heads, decoders, heads)
    linear(model.encoder.conv1, "encoder.conv1")
    linear(model.encoder.conv2, "encoder.conv2")
    model.decoder.embeddings.weight = model.decoder.projection.weight = pieces
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        stack.position_encodings.encodings = tensors.pop(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    model.register_vocabulary([str(number) for number in range(len(pieces))])
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target.parent))
    target.with_name("model.bin").replace(target)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
