"""The choices that the command line and Python share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

from castlist.errors import InputError

Device = Literal["auto", "cpu", "cuda"]
Method = Literal["castlist", "paper"]
Grounding = Literal["castlist", "paper", "largest"]
FaceFeatures = Literal["clip", "vggface2"]
Similarity = Literal["distribution", "clip"]
Format = Literal["prose", "screenplay", "transcript"]
STAGES = ("text", "vision", "grounding", "ranking")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`method` chooses all four stages, but for any that is named on its own."""

    method: Method = "castlist"
    text: Method | None = None
    vision: Method | None = None
    grounding: Grounding | None = None
    ranking: Method | None = None
    device: Device = "auto"
    face_model: str | None = None  # An ONNX file, a folder with one, or hf:owner/name/file.onnx.
    # The published method's own choices.
    face_features: FaceFeatures = "clip"
    clip_model: str = "google/siglip-base-patch16-224"
    similarity: Similarity = "distribution"
    group_threshold: float = 0.6

    def __post_init__(self) -> None:
        for name, hint in get_type_hints(Settings).items():
            literal = next(
                (one for one in (hint, *get_args(hint)) if get_origin(one) is Literal), None
            )
            value = getattr(self, name)
            if literal and value is not None and value not in get_args(literal):
                remedy = f"Use one of {', '.join(get_args(literal))}"
                raise InputError(name, f"{value!r} is not a choice", remedy)

    def stage(self, name: str) -> str:
        return str(getattr(self, name) or self.method)


@dataclass(frozen=True, kw_only=True)
class Training:
    """What a system that finds a culprit learns from."""

    label: str = "killer_gold"
    glove: Path | None = None
    videos: Path | None = None
    features: Path | None = None
    frame_model: str = "timm/inception_v4.tf_in1k"
    epochs: int = 12

    def __post_init__(self) -> None:
        if self.videos and self.features:
            raise InputError(self.features, "the videos give the features too", "Give only one")


@dataclass(frozen=True, kw_only=True)
class Trial:
    """Which of those systems are scored, and how."""

    system: list[str] | None = None
    model: Path | None = None
    seeds: int = 3
    held_out: Path | None = None
    robustness: bool = False
    plots: Path | None = None

    def __post_init__(self) -> None:
        if self.seeds < 1:
            raise InputError("seeds", f"{self.seeds} is too few", "Use 1 or more")
