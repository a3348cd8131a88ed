"""One run over a corpus."""

import logging
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from castlist.batch import on_cores
from castlist.batch.corpus import entries
from castlist.batch.jobs import FAILURES, INDEX, Options, Outcome
from castlist.batch.plan import Plan
from castlist.batch.results import open_results
from castlist.batch.walking import STATE, walk
from castlist.errors import InputError, ModelError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tally:
    """How many stories stand where. Those `kept` were done by an earlier run."""

    waiting: int = 0
    kept: int = 0
    analysed: int = 0
    failed: int = 0


def run_batch(
    corpus: Path,
    out: Path,
    options: Options | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    images: Path | None = None,
    watch: Callable[[Tally, InputError | None], None] = lambda tally, error: None,
) -> Tally:
    """Bring `out` up to date with the corpus. `watch` hears of each story, and why if it failed."""
    options = options or Options()
    _check(corpus, out, workers, images)
    found = entries(corpus, out.resolve(), images)
    if (first := next(found, None)) is None:
        raise InputError(corpus, "there are no stories here", "Check that it is the one you meant")
    with open_results(out, corpus) as results:
        plan = Plan(results, options)
        for entry in chain([first], found):
            error = plan.add(entry)
            watch(Tally(**plan.counts), error)
        if plan:
            with closing(_outcomes(plan, options, workers, ray)) as outcomes:
                for outcome in outcomes:
                    for warning in outcome.warnings:
                        log.warning(warning)
                    if outcome.error and outcome.fatal:
                        raise ModelError(*outcome.error)
                    plan.record(outcome)
                    error = InputError(*outcome.error) if outcome.error else None
                    watch(Tally(**plan.counts), error)
        plan.finish()
        return Tally(**plan.counts)


def _outcomes(
    plan: Plan, options: Options, workers: int | None, ray: str | None
) -> Generator[Outcome]:
    if ray is None:
        return on_cores.outcomes(plan, options, workers)
    from castlist.batch import on_ray

    return on_ray.outcomes(plan, options, workers, ray)


def _check(corpus: Path, out: Path, workers: int | None, images: Path | None) -> None:
    if workers is not None and workers < 1:
        raise InputError("workers", f"{workers} is too few", "Use 1 or more")
    if images and not images.is_dir():
        raise InputError(images, "there is no such folder", "Check the path")
    source, target = corpus.resolve(), out.resolve()
    if source in (target, target / INDEX, target / FAILURES):
        raise InputError(out, "the results would lie among the stories", "Choose another --out")
    # What is in the output folder is never read, so stories there would be passed over.
    inside = target.is_relative_to(source) and not (out / STATE).exists()
    if inside and any(listing.names for listing in walk(out)):
        raise InputError(out, "this folder holds stories of the corpus", "Choose another --out")
