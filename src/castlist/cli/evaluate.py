"""castlist evaluate"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from castlist.cli.options import with_settings
from castlist.settings import Settings, Training, Trial


class Gold(StrEnum):
    mentions = "mentions"
    chains = "chains"
    boxes = "boxes"
    identities = "identities"
    grounding = "grounding"


@with_settings
def evaluate(
    settings: Settings,
    training: Training,
    trial: Trial,
    labels: Annotated[
        Path, Argument(help="A file in the VIST-Character layout, or the folder of a corpus.")
    ],
    second: Annotated[
        Path | None, Argument(help="Other labels of the same stories: print their agreement.")
    ] = None,
    images: Annotated[
        Path | None, Option(help="The folder of photos. Without it, only the text is scored.")
    ] = None,
    sentences: Annotated[Path | None, Option(help="VIST's story-in-sequence JSON.")] = None,
    identities: Annotated[Path | None, Option(help="Who each figure of each album is.")] = None,
    rules: Annotated[
        Literal["castlist", "paper"], Option(help="Whose matching rules to score by.")
    ] = "castlist",
    gold: Annotated[
        list[Gold] | None, Option(help="Feed a stage the labels. May be repeated.")
    ] = None,
    chains: Annotated[
        Path | None, Option(help="Another resolver's chains, in the VIST-Character layout.")
    ] = None,
    refit: Annotated[
        bool, Option(help="Fit grounding anew for each album, on the other albums only.")
    ] = False,
    part: Annotated[
        Literal["dev", "test"], Option(help="Of LitBank, GAP, WinoBias or MovieCoref.")
    ] = "test",
    worst: Annotated[Path | None, Option(help="Write an HTML page of the worst stories.")] = None,
    json: Annotated[bool, Option("--json", help="Print JSON instead of Markdown.")] = False,
) -> None:
    """Score a method on labelled stories. For photo stories, print Liu and Keller's tables."""
    from castlist.evaluation.tables import as_json, as_markdown
    from castlist.experiments import crimes
    from castlist.experiments.casts import Experiment

    experiment = Experiment(
        settings,
        labels,
        images,
        sentences,
        identities,
        rules,
        tuple(one.value for one in gold or ()),
        chains,
        refit,
        part,
    )
    if not crimes.is_crime_corpus(labels):
        notes, tables = experiment.agreement(second, worst) if second else experiment.run(worst)
    elif second:
        notes, tables = crimes.agreement(labels, second, training)
    else:
        notes, tables = crimes.evaluate(labels, training, trial)
    print((as_json if json else as_markdown)(notes, tables))
