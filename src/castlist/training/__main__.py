"""python -m castlist.training: remake the shipped weights, in the package's own folder."""

import json
import logging
from pathlib import Path

import typer

from castlist.evaluation.vist_character import read_references
from castlist.methods import build_pipeline
from castlist.runtime.catalog import DETECTIVE, SHIPPED
from castlist.settings import Settings
from castlist.text.stage import TextReader
from castlist.training.grounding import fit_grounding, prepare
from castlist.training.importance import fit_importance
from castlist.whodunit.storage import pack_reasoning

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)


@app.command()
def text(data: Path, checkpoint: Path = Path("out/text.safetensors")) -> None:
    """Train and export the text model, then fit importance. It resumes from the checkpoint."""
    from castlist.training.text import corpora, export, train

    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    export.export(train.train(data, checkpoint), SHIPPED)
    held_out = corpora.vist_parts(data / "vist-text/train.json")[1]
    _ship("importance", fit_importance(TextReader(), held_out))


@app.command()
def graphs(photos: Path = Path("examples/launch-day")) -> None:
    """Export the picture models without weights, and calibrate the detector on some photos."""
    from castlist.training.vision.export import export

    export(photos)


@app.command()
def grounding(data: Path) -> None:
    """Fit grounding on all the labelled albums."""
    folder = data / "vist-photos"
    references = read_references(
        folder / "dev.json", images=folder / "images", identities=folder / "identities.json"
    )
    _ship("grounding", fit_grounding(prepare(build_pipeline(Settings()), references)))


@app.command()
def detective(data: Path) -> None:
    """Train the detective on all the CSI cases. Run it again after training the text model."""
    from castlist.training.crime.shipped import train_detective

    DETECTIVE.write_bytes(pack_reasoning(train_detective(data)).to_bytes())


def _ship(name: str, weights: object) -> None:
    (SHIPPED / f"{name}.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("castlist").setLevel(logging.INFO)
    app()
