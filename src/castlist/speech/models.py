"""The sizes of Whisper, from OpenAI's own files to ones that are ready to run."""

import logging
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from castlist.errors import ModelError
from castlist.runtime.catalog import HubFile, Model
from castlist.runtime.hashes import sha256
from castlist.runtime.store import Store

log = logging.getLogger(__name__)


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


def ready(model: str) -> tuple[Path, Path]:
    """The weights and the tokenizer, downloaded and converted if they are absent or damaged."""
    weights = Model(f"whisper-{model}.bin", "transcribes speech", size_of(model).weights, None)
    return _Store().ready(weights), _Store().ready(TOKENIZER)


class _Store(Store):
    def _make(self, model: Model, path: Path) -> None:
        from castlist.runtime.downloads import fetch  # Slow to import, and needed once.

        try:
            source = fetch(model.source)
        except ModelError as error:
            remedy = "Check the network and the disk and try again, or give the video's subtitles"
            raise ModelError(error.source, error.cause, remedy) from error
        if model == TOKENIZER:
            super()._make(model, path)
            return
        command = [sys.executable, "-P", "-m", "castlist.speech.converting", str(source)]
        log.info("Preparing the model that %s. This is done once.", model.job)
        with TemporaryDirectory(prefix="partial-", dir=self.folder) as scratch:
            run = subprocess.run([*command, scratch], capture_output=True, text=True)
            if run.returncode:
                raise OSError((run.stderr.splitlines() or ["the process was stopped"])[-1])
            made = Path(scratch) / "model.bin"
            path.with_suffix(".sha256").write_text(sha256(made))
            made.replace(path)
