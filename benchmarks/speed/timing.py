"""Seconds and peak memory, of calls and of commands."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from castlist.runtime.catalog import SHIPPED
from castlist.runtime.store import default_folder

# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURED = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(status, usage.ru_maxrss / 1024)
"""


def by_turns(jobs, runs):
    """Each job's median, after one run to load. By turns, they share any slow spell."""
    times = [[_seconds(job) for job in jobs] for _ in range(runs + 1)]
    return [median(own) for own in zip(*times[1:], strict=True)]


def command(arguments, runs):
    """Seconds cold and warm, and the peak megabytes of its largest process.

    Every run is a new process. A cold one reads the models from the disk, and not from its cache.
    """
    for model in (*SHIPPED.iterdir(), *default_folder().glob("*.*")):
        with model.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    (cold, *warm), peaks = zip(*(_process(arguments) for _ in range(runs + 1)), strict=True)
    return cold, median(warm) if warm else None, max(peaks)


def _process(arguments):
    with TemporaryDirectory() as out:
        words = [str(Path(out, "out") if word == "OUT" else word) for word in arguments]
        start = time.perf_counter()
        printed = subprocess.check_output(
            [sys.executable, "-S", "-c", _MEASURED, sys.executable, "-m", "castlist", *words]
        )
        seconds, (status, peak) = time.perf_counter() - start, printed.split()
    if int(status):
        raise SystemExit(f"castlist {' '.join(words)} failed")
    return seconds, float(peak)


def _seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
