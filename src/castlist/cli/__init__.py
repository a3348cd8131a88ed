"""The command line: arguments and printing only. Commands import what they need when they run."""

import io
import logging
import sys

import typer

from castlist.cli import analyze, evaluate, models, train, whodunit
from castlist.cli.printing import complain
from castlist.errors import CastlistError

app = typer.Typer(
    help="Who is in this story, where do they appear, who matters, and who did it?",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(analyze.analyze)
app.command()(whodunit.whodunit)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.add_typer(models.app, name="models")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    log = logging.getLogger("castlist")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    # The hub's client logs each retry, and our own message says how it ended.
    logging.getLogger("huggingface_hub.utils._http").setLevel(logging.ERROR)
    try:
        app(prog_name="castlist")
    except CastlistError as error:
        complain(error)
        sys.exit(2)
