"""The options that the commands share."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from castlist.settings import Format

HELP = {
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
    "label": "Crime: the column that marks the words to find.",
    "glove": "Crime, published systems: glove.6B.50d.txt.",
    "videos": "Crime, +V and +A: the folder of the episodes' videos.",
    "features": "Crime, +V and +A: a folder of sound and frame features, in place of videos.",
    "frame_model": "Crime, published systems: the hub name of the timm model that reads frames.",
    "epochs": "Crime, published systems: the most epochs to train.",
    "system": "Crime: a system to cross-validate, as in `castlist train`. May be repeated.",
    "model": 'Crime: score this trained model, or "shipped", and train nothing.',
    "seeds": "Crime: how often to train the MLP and the LSTM.",
    "held_out": "Crime: also train on all the episodes and score on this folder.",
    "robustness": "Crime: also try the detective on renamed, unsplit and properly spelt episodes.",
    "plots": "Crime: write an HTML page of plots.",
}

FormatOption = Annotated[
    Format | None, Option(help="The layout of a text document. By default it is recognised.")
]
BESIDE = " By default it is looked for beside the input."
SubtitlesOption = Annotated[Path | None, Option(help="Video: a file of subtitles." + BESIDE)]
ScreenplayOption = Annotated[Path | None, Option(help="Video: its screenplay." + BESIDE)]
SpeechModelOption = Annotated[
    str | None, Option(help="Video: the Whisper model that transcribes it.")
]


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Offer each of a command's parameters that is a dataclass as one option for each field."""
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        one.name: one.annotation for one in parameters if is_dataclass(one.annotation)
    }

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        for name, group in groups.items():
            arguments[name] = group(**{one.name: arguments.pop(one.name) for one in fields(group)})
        command(**arguments)

    own = [one for one in parameters if one.name not in groups]
    added = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=Annotated[field.type, Option(help=HELP[field.name])],
        )
        for group in groups.values()
        for field in fields(group)
    ]
    wrapped.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    wrapped.__annotations__ = {one.name: one.annotation for one in (*own, *added)}
    return wrapped
