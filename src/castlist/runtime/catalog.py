"""The publishers' files that castlist downloads, and the shipped graphs that they fill."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

SHIPPED = Path(__file__).parents[1] / "models"
DETECTIVE = SHIPPED / "detective.safetensors"
DETECTOR_RANGES = SHIPPED / "detector-ranges.json"

Int8 = Literal["convolutions", "dynamic", "tamed", "blocks"]


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    sha256: str
    size: int
    name: str = "model.safetensors"


@dataclass(frozen=True)
class Model:
    """A file that is made once from a download: a shipped graph filled with it, or a copy of it."""

    file: str
    job: str
    source: HubFile
    int8: Int8 | None  # How the graph is quantised for a CPU. None for a copy.
    converter: str | None = None  # A module that, run as a program, makes it from the download.


DETR = HubFile(
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    166_587_896,
)
DINO = HubFile(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    88_249_960,
)
SIGLIP = HubFile(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
    812_672_320,
)
SIGLIP_TOKENIZER = replace(
    SIGLIP,
    sha256="c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
    size=2399357,
    name="tokenizer.json",
)

DETECTOR = Model("detector.onnx", "finds figures", DETR, "convolutions")
PATCHES = Model("patches.onnx", "compares figures", DINO, "dynamic")
CROPS = Model("crops.onnx", "matches figures to phrases", SIGLIP, "tamed")
PHRASES = Model("phrases.onnx", "matches phrases to figures", SIGLIP, "blocks")
PHRASE_TOKENIZER = Model("phrases.json", "splits phrases into pieces", SIGLIP_TOKENIZER, None)
MODELS = (DETECTOR, PATCHES, CROPS, PHRASES, PHRASE_TOKENIZER)
