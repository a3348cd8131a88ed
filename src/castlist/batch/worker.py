"""A process that keeps the models loaded. It takes a story at a time, so a crash has one cause."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from threading import Lock

from castlist.batch.jobs import Job, Options, Outcome

_TRIES = 3
_THREAD_COUNTS = ("OMP", "OPENBLAS", "MKL", "RAYON")


class Worker:
    """Its process starts with the first story, in the folder `home`, and again if it dies."""

    def __init__(self, options: Options, threads: int, home: Path) -> None:
        self._options, self._threads, self._home = options, threads, home
        self._process: Popen[bytes] | None = None
        self._closed, self._starting = False, Lock()

    def analyze(self, job: Job) -> Outcome:
        ever_ready, status = False, 0
        for _ in range(_TRIES):
            with self._starting:
                if self._closed:
                    break
                running = self._process is not None
                process = self._process = self._process or self._start()
            assert process.stdin
            assert process.stdout
            if running or process.stdout.readline():
                ever_ready = True
                with suppress(OSError):
                    process.stdin.write(job.line().encode() + b"\n")
                    process.stdin.flush()
                if (answer := process.stdout.readline()).endswith(b"\n"):
                    return Outcome.parse(answer)
            status = self._reap()
        how = (signal.strsignal(-status) or "").lower() if status < 0 else f"exit status {status}"
        remedy = "If memory ran out, use fewer --workers"
        if not ever_ready:
            error = "castlist batch", f"a worker died as it started ({how})", remedy
            return Outcome(job.id, error=error, fatal=True)
        cause = f"its worker died on each of {_TRIES} tries ({how})"
        return Outcome(job.id, error=(job.source, cause, f"{remedy}, or split the story"))

    def close(self) -> None:
        """Another thread may be in `analyze`, which then returns."""
        with self._starting:
            self._closed = True
        self._reap()

    def _start(self) -> Popen[bytes]:
        program = [sys.executable, "-P", "-m", "castlist.batch.analysing"]
        limits = {f"{name}_NUM_THREADS": str(self._threads) for name in _THREAD_COUNTS}
        return Popen(
            [*program, self._options.line()],
            stdin=PIPE,
            stdout=PIPE,
            cwd=self._home if self._home.is_dir() else None,  # Another machine may lack it.
            env=os.environ | limits,
            start_new_session=True,  # Ctrl-C is for the process in charge.
        )

    def _reap(self) -> int:
        with self._starting:
            process, self._process = self._process, None
        if process is None:
            return 0
        end_worker(process.pid)
        assert process.stdin
        with suppress(OSError):
            process.stdin.close()
        return process.wait()


def end_worker(pid: int) -> None:
    """With whatever it has started, such as the making of a model."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)
