"""Jobs on this machine's cores."""

import math
import os
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

from castlist.batch.jobs import Job, Jobs, Options, Outcome
from castlist.batch.worker import Worker


def usable_cores(quota: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """A container, or a scheduler such as Slurm, may allow fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        allowed, period = map(int, quota.read_text().split())
    except (OSError, ValueError):
        return cores or 1
    return min(cores or 1, math.ceil(allowed / period))


def outcomes(jobs: Jobs, options: Options, workers: int | None) -> Generator[Outcome]:
    """In the order in which they finish. Few jobs are taken ahead, so memory stays level."""
    cores = usable_cores()
    count = min(workers or cores, len(jobs))
    team = [Worker(options, max(cores // count, 1), Path.cwd()) for _ in range(count)]
    idle = SimpleQueue[Worker]()
    for worker in team:
        idle.put(worker)

    def analyze(job: Job) -> Outcome:
        worker = idle.get()
        try:
            return worker.analyze(job)
        finally:
            idle.put(worker)

    waiting, taken = iter(jobs), set[Future[Outcome]]()
    with ThreadPoolExecutor(count) as pool:
        try:
            while True:
                taken |= {pool.submit(analyze, j) for j in islice(waiting, 2 * count - len(taken))}
                if not taken:
                    return
                finished, taken = wait(taken, return_when=FIRST_COMPLETED)
                yield from (one.result() for one in finished)
        finally:
            for worker in team:
                worker.close()
