"""castlist train"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from castlist.cli.options import with_settings
from castlist.settings import Training


@with_settings
def train(
    training: Training,
    corpus: Annotated[Path, Argument(help="A folder of episodes in the CSI corpus's layout.")],
    out: Annotated[Path, Option(help="The model file to write: NAME.safetensors.")],
    system: Annotated[
        str,
        Option(
            help="detective, crf, mlp or lstm. All but crf may add +V for frames and +A for sound, "
            "and the detective +time."
        ),
    ] = "detective",
) -> None:
    """Train a detective, or a published system, on a labelled series."""
    from castlist.experiments import crimes

    cases = crimes.train(corpus, system, training, out)
    print(f"Trained {system} on {cases} cases. Wrote {out}")
