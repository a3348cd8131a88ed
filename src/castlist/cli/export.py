"""castlist export"""

from collections import Counter
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from castlist.settings import Device, Settings


class To(StrEnum):
    CSV = "csv"
    CONLL = "conll"
    GEXF = "gexf"
    COCO = "coco"
    JSONL = "jsonl"


def _print_schema(wanted: bool) -> None:
    if wanted:
        from castlist.writers.cast_file import cast_schema

        print(cast_schema(), end="")
        raise Exit


def export(
    inputs: Annotated[
        list[Path],
        Argument(help="Cast files, folders of them, or stories to analyse first.", readable=False),
    ],
    to: Annotated[list[To], Option(help="The format. May be repeated.")],
    out: Annotated[Path, Option(help="The folder to write to.")],
    pictures: Annotated[
        Path | None,
        Option(help="For coco and jsonl: the story, its folder of pictures, or its video."),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace files that hold something else.")
    ] = False,
    device: Annotated[Device, Option(help="Where the picture models run.")] = "auto",
    schema: Annotated[
        bool,
        Option(
            "--schema",
            help="Only print the cast file's JSON Schema.",
            callback=_print_schema,
            is_eager=True,
        ),
    ] = False,
) -> None:
    """Write casts as tables, CoNLL-2012, GEXF, COCO, or JSON Lines for a story generator."""
    from castlist.api import analyze
    from castlist.exports import formats

    files = formats.export(
        inputs,
        to,
        out,
        analyze=partial(analyze, settings=Settings(device=device)),
        pictures=pictures,
        device=device,
        overwrite=overwrite,
    )
    for name, count in Counter(file.split("/")[0] for file in files).items():
        print(f"Wrote {out / name}" + (f" ({count:,} in all)" if (out / name).is_dir() else ""))
