"""The options that choose a method, shared by the commands."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any

from typer import Option

from castlist.settings import Settings

_HELP = {
    "method": "Ours, or Liu and Keller's published method.",
    "text": "The method of this stage alone.",
    "vision": "The method of this stage alone.",
    "grounding": "The method of this stage alone, or the simple rule.",
    "ranking": "The method of this stage alone.",
    "device": "Where the picture models run.",
    "face_model": "A face-recognition model: an ONNX file, its folder, or hf:OWNER/NAME/FILE.",
    "face_features": "Published method: CLIP, or Inception-ResNet trained on VGGFace2.",
    "clip_model": "Published method: the hub name or folder of a CLIP or SigLIP model.",
    "similarity": "Published method: Algorithm 1, or Equation 1.",
    "group_threshold": "Published method: the score above which a figure joins a group.",
}


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Offer a command's `settings` parameter as one option for each field of Settings."""

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        command(settings=Settings(**{name: arguments.pop(name) for name in _HELP}), **arguments)

    own = [one for one in inspect.signature(command).parameters.values() if one.name != "settings"]
    added = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=Annotated[field.type, Option(help=_HELP[field.name])],
        )
        for field in fields(Settings)
    ]
    wrapped.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    wrapped.__annotations__ = {one.name: one.annotation for one in (*own, *added)}
    return wrapped
