"""The program that a worker process runs: jobs on standard input, outcomes on standard output."""

import logging
import os
import signal
import sys
from dataclasses import replace
from logging.handlers import QueueHandler
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from castlist import api
from castlist.batch.jobs import Job, Options, Outcome
from castlist.batch.members import read_member
from castlist.batch.worker import end_worker
from castlist.errors import CastlistError, InputError
from castlist.readers import read_story
from castlist.writers.results import results


def analyze(job: Job, options: Options) -> Outcome:
    try:
        return Outcome(job.id, _files(job, options))
    except CastlistError as error:
        fatal = not isinstance(error, InputError)
        return Outcome(job.id, error=(error.source, error.cause, error.remedy), fatal=fatal)
    except Exception as error:
        cause = f"castlist failed on this story ({type(error).__name__}: {str(error)[:200]})"
        return Outcome(job.id, error=(job.source, cause, "Report it as a fault"))


def _files(job: Job, options: Options) -> dict[str, str]:
    if job.data is None:
        story = read_story(job.source, format=options.format, speech_model=options.speech_model)
    else:
        story = read_member(Path(job.source), job.data)
    cast = api.analyze(story, options.settings, corrections=job.corrections)
    return results(cast, story, Path(job.destination), report=options.report)


def _listen(lines: SimpleQueue[bytes]) -> None:
    """Input ends when the process in charge does, however it dies. So must we, even mid-story."""
    for line in sys.stdin.buffer:
        lines.put(line)
    end_worker(os.getpid())


def _serve(options: Options) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # What a library prints must not pass for an outcome.
    logged = SimpleQueue[logging.LogRecord]()  # The user may be at another machine.
    logging.getLogger("castlist").addHandler(QueueHandler(logged))
    lines = SimpleQueue[bytes]()
    Thread(target=_listen, args=[lines], daemon=True).start()
    try:
        answers.write("ready\n")
        while True:
            outcome = analyze(Job.parse(lines.get()), options)
            warnings = [logged.get().getMessage() for _ in range(logged.qsize())]
            answers.write(replace(outcome, warnings=warnings).line() + "\n")
    except BrokenPipeError:
        end_worker(os.getpid())


if __name__ == "__main__":
    _serve(Options.parse(sys.argv[1]))
