"""Ends processes that would outlive this one if it were killed."""

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen


@contextmanager
def ending_with_us(pids: Iterable[int]) -> Iterator[None]:
    """A watcher holds a pipe from this process, which the system closes when it dies."""
    command = [sys.executable, "-I", __file__, *map(str, pids)]
    with Popen(command, stdin=PIPE, start_new_session=True) as watcher:
        try:
            yield
        finally:
            watcher.kill()


if __name__ == "__main__":
    sys.stdin.read()
    for pid in sys.argv[1:]:
        with suppress(OSError):
            os.kill(int(pid), getattr(signal, "SIGKILL", signal.SIGTERM))
