"""The publishers' picture models, wrapped to take bytes and to return only what castlist uses."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from transformers import AutoModel, DetrForObjectDetection
from transformers.models.detr.modeling_detr import DetrFrozenBatchNorm2d

from castlist.runtime.catalog import DETR, DINO, SIGLIP

_IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def _normalised(pixels: Tensor, mean: tuple[float, ...], deviation: tuple[float, ...]) -> Tensor:
    centre, spread = (255 * torch.tensor(values)[:, None, None] for values in (mean, deviation))
    return (pixels.permute(0, 3, 1, 2).float() - centre) / spread


class _FoldedConvolution(nn.Module):
    """A convolution and the frozen batch norm after it, as one operation that can be int8."""

    def __init__(self, convolution: nn.Conv2d, norm: DetrFrozenBatchNorm2d) -> None:
        super().__init__()
        self.convolution, self.norm = convolution, norm

    def forward(self, grid: Tensor) -> Tensor:
        convolution, norm = self.convolution, dict(self.norm.named_buffers())
        scale = norm["weight"] * (norm["running_var"] + 1e-5).rsqrt()
        weight = convolution.weight * scale[:, None, None, None]
        bias = norm["bias"] - norm["running_mean"] * scale
        return nn.functional.conv2d(grid, weight, bias, convolution.stride, convolution.padding)


class Detector(nn.Module):
    """Class probabilities, centre-and-size boxes, and where in the picture each query looked."""

    def __init__(self) -> None:
        super().__init__()
        self.detr = DetrForObjectDetection.from_pretrained(
            DETR.repository, revision=DETR.revision, attn_implementation="eager"
        )
        for parent in list(self.detr.modules()):
            for (name, one), (next_name, other) in pairwise(list(parent.named_children())):
                if isinstance(one, nn.Conv2d) and isinstance(other, DetrFrozenBatchNorm2d):
                    setattr(parent, name, _FoldedConvolution(one, other))
                    setattr(parent, next_name, nn.Identity())

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        model = self.detr.model
        grid = model.input_projection(model.backbone.model(_normalised(pixels, *_IMAGENET))[-1])
        everywhere = torch.ones_like(grid[:, 0], dtype=torch.bool)
        places = model.position_embedding(
            shape=grid.shape, device=grid.device, dtype=grid.dtype, mask=everywhere
        )
        places = places.flatten(2).transpose(1, 2)
        encoded = model.encoder(
            inputs_embeds=grid.flatten(2).transpose(1, 2), spatial_position_embeddings=places
        )
        queries = model.query_position_embeddings.weight[None]
        looks: list[Tensor] = []
        # The first two layers attend to the whole picture.
        hooks = [
            layer.encoder_attn.register_forward_hook(lambda _, __, out: looks.append(out[1]))
            for layer in model.decoder.layers[2:]
        ]
        states = model.decoder(
            inputs_embeds=torch.zeros_like(queries),
            spatial_position_embeddings=places,
            object_queries_position_embeddings=queries,
            encoder_hidden_states=encoded.last_hidden_state,
        ).last_hidden_state[0]
        for hook in hooks:
            hook.remove()
        return (
            self.detr.class_labels_classifier(states).softmax(-1),
            self.detr.bbox_predictor(states).sigmoid(),
            torch.cat(looks, 1)[0].mean(0).unflatten(1, grid.shape[2:]),
        )


class PatchEncoder(nn.Module):
    """DINOv2's patches after its sixth layer, which sees texture, and after its last."""

    def __init__(self) -> None:
        super().__init__()
        self.dino = AutoModel.from_pretrained(
            DINO.repository, revision=DINO.revision, attn_implementation="eager"
        )

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        states = [self.dino.embeddings(_normalised(pixels, *_IMAGENET))]
        for layer in self.dino.encoder.layer:
            states.append(layer(states[-1]))
        return states[6][:, 1:], self.dino.layernorm(states[-1])[:, 1:]


def _siglip() -> nn.Module:
    model: nn.Module = AutoModel.from_pretrained(
        SIGLIP.repository, revision=SIGLIP.revision, attn_implementation="eager"
    )
    return model


class CropEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tower = _siglip().get_submodule("vision_model")

    def forward(self, pixels: Tensor) -> Tensor:
        halves = (0.5,) * 3
        output = self.tower(_normalised(pixels, halves, halves), interpolate_pos_encoding=True)
        return nn.functional.normalize(output.pooler_output)


class PhraseEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tower = _siglip().get_submodule("text_model")

    def forward(self, pieces: Tensor) -> Tensor:
        return nn.functional.normalize(self.tower(pieces).pooler_output)
