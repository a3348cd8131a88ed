"""The command line: arguments and printing only. Commands import what they need when they run."""

import io
import logging
import sys

import typer

from castlist import progress
from castlist.cli import analyze, annotate, audit, batch, evaluate, export, models, train, whodunit
from castlist.cli.meter import meter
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
app.command()(batch.batch)
app.command()(audit.audit)
app.command()(export.export)
app.add_typer(annotate.app, name="annotate")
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
    progress.listener.set(meter)
    try:
        try:
            app(prog_name="castlist")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # Whoever was reading, such as `head`, has had enough.
        sys.stdout = sys.stderr
        sys.exit(1)
    except (CastlistError, OSError, MemoryError) as error:
        complain(_explained(error))
        sys.stdout = sys.stderr  # Or Python, as it ends, would try the same write again.
        sys.exit(2)


def _explained(error: CastlistError | OSError | MemoryError) -> CastlistError:
    """The failures that can come at any point."""
    if isinstance(error, MemoryError):
        return CastlistError("memory", "there is not enough", "Split the story into parts")
    if isinstance(error, OSError):
        cause = f"the system refused ({error.strerror or error})"
        return CastlistError(error.filename or "output", cause, "Check the path and the free space")
    return error
