"""Progress on standard error: a bar on a terminal, and else a line now and then."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from castlist.cli.printing import plain
from castlist.progress import Done

_QUIET = 10.0  # Seconds between lines, and before the first.


@contextmanager
def meter(what: str, total: float) -> Iterator[Done]:
    if not sys.stderr.isatty():
        yield _lines(plain(what), total)
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(plain(what)), total=total)
        yield lambda done: bar.update(task, completed=done)


def _lines(what: str, total: float) -> Done:
    last = time.monotonic()

    def tell(done: float) -> None:
        nonlocal last
        if time.monotonic() - last > _QUIET:
            last = time.monotonic()
            print(f"{what}: {done / (total or 1):.0%}", file=sys.stderr, flush=True)

    return tell
