"""castlist batch"""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from castlist.cli.options import FormatOption, SpeechModelOption, with_settings
from castlist.cli.printing import complain
from castlist.errors import InputError
from castlist.settings import Settings

if TYPE_CHECKING:
    from castlist.batch.run import Tally

_SHOWN = 20  # Failures.
_LOGGED_EVERY = 10  # Seconds.


@with_settings
def batch(
    settings: Settings,
    corpus: Annotated[
        Path, Argument(help="A folder of stories, JSON Lines, or a VIST file.", readable=False)
    ],
    out: Annotated[Path, Option(help="Write a cast file for each story to this folder.")],
    report: Annotated[bool, Option(help="Write each story's HTML report too.")] = False,
    workers: Annotated[
        int | None, Option(help="How many stories at once. By default, one for each core.")
    ] = None,
    ray: Annotated[
        str | None,
        Option(help="Run on Ray: local to start it here, or a cluster's HOST:PORT, or auto."),
    ] = None,
    format: FormatOption = None,
    images: Annotated[Path | None, Option(help="VIST file: the folder of its photos.")] = None,
    speech_model: SpeechModelOption = None,
) -> None:
    """Analyse a whole corpus. Run it again to resume, or to catch up with changes."""
    from castlist.batch.jobs import FAILURES, INDEX, Options
    from castlist.batch.run import run_batch

    options, display = Options(settings, format, report, speech_model), _Display()
    try:
        with redirect_stdout(sys.stderr), display.bar:  # Ray prints of workers that it lost.
            tally = run_batch(
                corpus, out, options, workers=workers, ray=ray, images=images, watch=display.show
            )
    except KeyboardInterrupt:
        print("castlist: stopped. Run the same command to go on from here.", file=sys.stderr)
        raise Exit(130) from None
    print(f"{tally.analysed:,} analysed, {tally.kept:,} done before, {tally.failed:,} failed.")
    print(f"The cast files are listed in {out / INDEX}")
    if tally.failed:
        print(f"The failures are listed in {out / FAILURES}")
        raise Exit(2)


class _Display:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        console = Console(stderr=True)
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        self.bar = Progress(
            *columns, console=console, transient=True, disable=not console.is_interactive
        )
        self._task = self.bar.add_task("Stories", total=None)
        self._logged = time.monotonic()

    def show(self, tally: "Tally", error: InputError | None) -> None:
        if error and tally.failed <= _SHOWN:
            complain(error)
        # Stories done before are left out, or they would flatter the time remaining.
        done = tally.analysed + tally.failed
        self.bar.update(self._task, completed=done, total=done + tally.waiting or None)
        if self.bar.disable and time.monotonic() - self._logged > _LOGGED_EVERY:
            self._logged = time.monotonic()
            print(f"{done + tally.kept:,} done, {tally.waiting:,} to go", file=sys.stderr)
