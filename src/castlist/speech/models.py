"""The sizes of Whisper, from OpenAI's own files to ones that are ready to run."""

from dataclasses import replace
from typing import NamedTuple

from castlist.errors import ModelError
from castlist.runtime.catalog import HubFile, Model


class Size(NamedTuple):
    weights: HubFile
    timing_heads: list[tuple[int, int]]  # By layer, those whose attention follows the sound.


SIZES = {
    "tiny": Size(
        HubFile(
            "openai/whisper-tiny",
            "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
            "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
            151_061_672,
        ),
        [(2, 2), (3, 0), (3, 2), (3, 3), (3, 4), (3, 5)],
    ),
    "base": Size(
        HubFile(
            "openai/whisper-base",
            "e37978b90ca9030d5170a5c07aadb050351a65bb",
            "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            290_403_936,
        ),
        [(3, 1), (4, 2), (4, 3), (4, 7), (5, 1), (5, 2), (5, 4), (5, 6)],
    ),
    "small": Size(
        HubFile(
            "openai/whisper-small",
            "973afd24965f72e36ca33b3055d56a652f456b4d",
            "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            966_995_080,
        ),
        [(5, 3), (5, 9), (8, 0), (8, 4), (8, 7), (8, 8), (9, 0), (9, 7), (9, 9), (10, 5)],
    ),
}
DEFAULT_MODEL = "small"
TOKENIZER = Model(
    "whisper.json",
    "spells what is heard",
    replace(
        SIZES["base"].weights,
        sha256="27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
        size=2_480_466,
        name="tokenizer.json",
    ),
    None,
)


def size_of(model: str) -> Size:
    if model not in SIZES:
        raise ModelError(model, "this is no speech model", f"Choose one of {', '.join(SIZES)}")
    return SIZES[model]


def files_of(model: str) -> tuple[Model, Model]:
    """Its weights and its tokenizer."""
    source, converter = size_of(model).weights, "castlist.speech.converting"
    return Model(f"whisper-{model}.bin", "transcribes speech", source, None, converter), TOKENIZER
