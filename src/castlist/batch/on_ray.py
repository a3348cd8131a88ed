"""Jobs on Ray Data, on a cluster or on one that is started here for the run."""

import logging
import math
import os
import socket
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from castlist.batch.jobs import Job, Jobs, Options, Outcome
from castlist.batch.on_cores import usable_cores
from castlist.batch.reaper import ending_with_us
from castlist.batch.worker import Worker
from castlist.errors import InputError, ModelError
from castlist.methods import needing_extra

LOCAL = "local"
_BLOCK = 32  # Stories. A stopped run loses the blocks in hand, and smaller ones cost more.
_BLOCKS_A_WORKER = 8  # At least, so that the workers finish together.
_RETRIES = 3
_QUIET: dict[str, Any] = {"logging_level": logging.CRITICAL, "log_to_driver": False}


class Analyst:
    """One of Ray's actors. Ray would blame a whole block for a crash, so it has its own worker."""

    def __init__(self, options: str, threads: int, home: str) -> None:
        self._worker = Worker(Options.parse(options), threads, Path(home))

    def __call__(self, block: dict[str, Any]) -> dict[str, list[str]]:
        return {"outcome": [self._worker.analyze(Job.parse(one)).line() for one in block["job"]]}


def outcomes(jobs: Jobs, options: Options, workers: int | None, address: str) -> Generator[Outcome]:
    with connected(address, workers) as resources:
        gpu = options.settings.device == "cuda"
        slots = int(resources.get("GPU" if gpu else "CPU", 0))
        if gpu and not slots:
            raise ModelError("device cuda", "the Ray cluster has no GPU", "Use the cpu")
        count = workers or max(slots, 1)
        threads = max(usable_cores() // min(count, len(jobs)), 1) if address == LOCAL else 1
        # A block is lost if Ray keeps ending its actor, as for want of memory. Its stories then
        # go one by one, so that only the one to blame is left.
        for most in (_BLOCK, 1):
            if jobs:
                yield from _through_actors(jobs, options, min(count, len(jobs)), threads, most)
    for job in jobs:
        cause = "Ray lost its worker on every try"
        remedy = "If memory ran out, use fewer --workers, or split the story"
        yield Outcome(job.id, error=(job.source, cause, remedy))


def _through_actors(
    jobs: Jobs, options: Options, count: int, threads: int, most: int
) -> Iterator[Outcome]:
    import pyarrow
    import ray.data

    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.max_errored_blocks = -1
    context.execution_no_progress_timeout_s = -1  # A film may take hours.
    size = min(most, math.ceil(len(jobs) / count / _BLOCKS_A_WORKER))
    lines, blocks = (job.line() for job in jobs), list[Any]()
    while block := list(islice(lines, size)):
        blocks.append(ray.put(pyarrow.table({"job": block})))
    # Ray's default is to retry for ever, and it has no other way to set a limit.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    analysed = ray.data.from_arrow_refs(blocks).map_batches(
        Analyst,
        fn_constructor_args=(options.line(), threads, str(Path.cwd())),
        batch_size=size,
        compute=ray.data.ActorPoolStrategy(size=count),
        num_cpus=1,
        num_gpus=int(options.settings.device == "cuda"),
        max_task_retries=_RETRIES,
    )
    for answers in analysed.iter_batches(batch_size=None):
        yield from map(Outcome.parse, answers["outcome"])


@contextmanager
def connected(address: str, workers: int | None = None) -> Iterator[dict[str, float]]:
    """Join a cluster, or start one, and give its resources."""
    # Ray reads these as it is imported, and the processes that it starts inherit them.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == LOCAL:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On any system: loopback only.
    with needing_extra("ray"):
        import ray.data
    for name in ("ray", "ray.data"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        if address == LOCAL:
            with ending_with_us(_start(workers or usable_cores())):
                yield ray.cluster_resources()
        else:
            _join(address)
            yield ray.cluster_resources()
    except ray.exceptions.RayError as error:
        cause = f"Ray failed ({str(error).strip().splitlines()[-1][:200]})"
        remedy = "Check that the cluster is up and has castlist on every node, then run this again"
        raise ModelError(address, cause, remedy) from error
    finally:
        ray.shutdown()


def _start(cores: int) -> list[int]:
    """Gives the ids of Ray's agents, which alone would linger if this process were killed."""
    import psutil  # Ray brings its own.
    import ray
    from ray._private import node, ray_constants

    if ray_constants.ENABLE_RAY_CLUSTER:
        cause = "Ray was imported earlier, so a new cluster would be open to the network"
        raise InputError(LOCAL, cause, "Import it later, or give the address of a cluster")
    # Even with the dashboard and usage statistics off, Ray starts the dashboard's process, and
    # that asks the metadata services of three clouds where it is. No setting prevents it.
    with patch.object(node.Node, "start_api_server"):
        ray.init(LOCAL, num_cpus=cores, include_dashboard=False, **_QUIET)
    with suppress(psutil.Error):
        raylets = (one for one in psutil.Process().children() if one.name() == "raylet")
        started = (one for raylet in raylets for one in raylet.children())
        return [one.pid for one in started if "agent" in str(one.cmdline()[:3]).lower()]
    return []


def _join(address: str) -> None:
    import ray

    remedy = "On a node of the cluster, give its head's HOST:PORT, or auto"
    if "://" in address:
        raise InputError(address, "Ray Data does not run through Ray Client", remedy)
    try:
        if address != "auto":  # Ray would try a wrong address for minutes, and then abort.
            host, _, port = address.rpartition(":")
            if not (host and port.isdecimal()):
                raise InputError(address, "this is not an address", f"{remedy}; or give {LOCAL}")
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, **_QUIET)
    except (OSError, OverflowError, ValueError, RuntimeError) as error:
        cause = f"no Ray cluster can be joined there ({str(error).splitlines()[0][:200]})"
        raise InputError(address, cause, remedy) from error
