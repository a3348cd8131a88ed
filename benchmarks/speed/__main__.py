"""Time every feature, from the command line and from Python, and hold it to its targets.

    python benchmarks/speed DATA [--only WORD]...

It needs Linux, the corpora, and the `paper` and `speech` extras. Short jobs give the median of
five runs. Those that take a minute or more run once, from the command line.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple

from inputs import Inputs
from timing import by_turns, command
from yardsticks import yardstick

import castlist
from castlist.audit import audit_stories, read_candidates
from castlist.batch.run import run_batch
from castlist.methods import build_pipeline
from castlist.readers import read_story

EXAMPLES = Path(__file__).parents[2] / "examples"
RUNS = 5
COLUMNS = ("cold", "warm", "peak", "python", "yardstick", "paper")
HEADER = "Command, cold | Command, warm | Peak memory | Python | Yardstick | `--method paper`"


class Job(NamedTuple):
    """`make` gives the input, which the command and the call take."""

    name: str
    make: Callable[[], Path]
    arguments: str = "analyze {} --out OUT"
    call: Callable[[Path], object] | None = None
    compared: bool = False
    runs: int = RUNS


def afresh(path, settings=None, **options):
    """With none of the last run's phrases remembered."""
    build_pipeline(castlist.Settings()).vision.eyes.matcher.forget()
    return castlist.analyze(path, settings, **options)


def solve(path):
    return list(castlist.Detective().read_story(read_story(path)))


def batch(path):
    with TemporaryDirectory() as out:
        run_batch(path, Path(out))


def jobs(inputs):
    data = inputs.data
    compared = partial(Job, call=afresh, compared=True)
    once = partial(Job, runs=0)

    def novel_cast():
        novel = inputs.words(100_000)
        return inputs.made("novel.cast.json", lambda to: castlist.save_cast(afresh(novel), to))

    return [
        Job("--help", Path, "--help"),
        compared("Five sentences", inputs.sentences),
        compared("A story of 8,000 words", partial(inputs.words, 8000)),
        once("100,000 words", partial(inputs.words, 100_000)),
        once("A million words", partial(inputs.words, 1_000_000)),
        compared("Five everyday photos", partial(inputs.everyday, 5)),
        compared("Five crew photos, 640 pixels wide", partial(inputs.crews, 640)),
        Job("The same at 12 megapixels", partial(inputs.crews, 4240), call=afresh),
        once("50 photos", partial(inputs.everyday, 50)),
        once("500 photos", partial(inputs.everyday, 500)),
        Job(
            "Five photos with corrections",
            lambda: EXAMPLES / "launch-day",
            f"analyze {{}} --out OUT --corrections {EXAMPLES / 'corrections.toml'}",
            partial(afresh, corrections=EXAMPLES / "corrections.toml"),
        ),
        Job("A video of 16 s", lambda: data / "videos/perspective-video.mp4", call=afresh),
        once("A video of 5 minutes", partial(inputs.video, 5)),
        once("A video of 45 minutes", partial(inputs.video, 45)),
        Job(
            "Who did it: 40 minutes of script", partial(episode, data), "whodunit {} --jsonl", solve
        ),
        Job(
            "Audit of the example",
            lambda: EXAMPLES / "candidates.jsonl",
            "audit {}",
            lambda path: audit_stories(read_candidates(path)),
        ),
        Job(
            "Export of 100,000 words",
            novel_cast,
            "export {} --to csv --to conll --to gexf --to jsonl --out OUT",
        ),
        Job("A project to label", partial(inputs.everyday, 5), "annotate photos {} --out OUT"),
        Job("Batch of 1,720 stories", inputs.corpus, "batch {} --out OUT", batch, runs=1),
    ]


def episode(data):
    return data / "csi/perpetrator_identification/s02e04.tsv"


def measure(job):
    path = job.make()
    arguments = [word.format(path) for word in job.arguments.split()]
    found = dict(zip(COLUMNS, command(arguments, job.runs), strict=False))
    calls = [partial(job.call, path)] if job.call else []
    if job.compared:
        story = read_story(path)
        paper = castlist.Settings(method="paper")
        calls += [partial(yardstick, story, castlist.analyze(story)), partial(afresh, path, paper)]
    return found | dict(zip(COLUMNS[3:], by_turns(calls, job.runs), strict=False))


def cell(found, column):
    if found.get(column) is None:
        return ""
    if column == "peak":
        return f"{found[column]:.0f} MB"
    ratio = f" ({found[column] / found['python']:.1f}×)" if column in COLUMNS[4:] else ""
    return f"{found[column]:.3g} s{ratio}"


def verdicts(path):
    """Milliseconds at the 95th percentile, early and late in a long stream."""
    reader, times = castlist.Detective(), []
    for segment in islice(cycle(read_story(path).segments), 10_100):
        start = time.perf_counter()
        reader.read(segment)
        times.append(1000 * (time.perf_counter() - start))
    return [quantiles(times[at - 100 : at + 100], n=20)[-1] for at in (100, 10_000)]


def targets(rows):
    """Each is a figure and the most that it may be."""

    def over(column, one, other, base=None):
        return lambda: rows[one][column] / rows[other][base or column]

    def of(name, column):
        return lambda: rows[name][column]

    text, few, crews = (
        "A story of 8,000 words",
        "Five everyday photos",
        "Five crew photos, 640 pixels wide",
    )
    film = "A video of 45 minutes"
    return {
        "--help, seconds": (of("--help", "warm"), 0.3),
        "Five sentences from a new process, seconds": (of("Five sentences", "warm"), 1.5),
        "Five photos from a new process, seconds": (of(few, "warm"), 5),
        "Prose, over the yardstick": (over("python", text, text, "yardstick"), 1 / 5),
        "Everyday photos, over the yardstick": (over("python", few, few, "yardstick"), 1 / 12),
        "Crew photos, over the yardstick": (over("python", crews, crews, "yardstick"), 1 / 12),
        "12 megapixels, over small": (over("python", "The same at 12 megapixels", crews), 1.5),
        "Ten times the words, time": (over("cold", "A million words", "100,000 words"), 10),
        "Ten times the words, memory": (over("peak", "A million words", "100,000 words"), 10),
        "Ten times the photos, time": (over("cold", "500 photos", "50 photos"), 10),
        "Ten times the photos, memory": (over("peak", "500 photos", "50 photos"), 10),
        "45 minutes of video, seconds": (of(film, "cold"), 270),
        "45 minutes of video, MB": (of(film, "peak"), 2000),
        "Nine times the video, memory": (over("peak", film, "A video of 5 minutes"), 1.15),
        "An episode's verdicts, seconds": (of("Who did it: 40 minutes of script", "warm"), 24),
        "A live verdict, ms": (lambda: max(rows["verdicts"]), 50),
        "1,720 stories, seconds": (of("Batch of 1,720 stories", "warm"), 1720 / 30),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--only", action="append", help="the jobs with this in their names")
    parser.add_argument("--inputs", type=Path, default=Path(gettempdir(), "castlist-speed"))
    options = parser.parse_args()
    options.inputs.mkdir(parents=True, exist_ok=True)

    def wanted(name):
        return not options.only or any(word in name for word in options.only)

    print(f"| | {HEADER} |\n" + "| --- " * (len(COLUMNS) + 1) + "|")
    rows = {}
    for job in jobs(Inputs(options.data.resolve(), options.inputs)):
        if wanted(job.name):
            rows[job.name] = found = measure(job)
            print(f"| {job.name} | {' | '.join(cell(found, one) for one in COLUMNS)} |", flush=True)
    if wanted("Who did it"):
        rows["verdicts"] = verdicts(episode(options.data))
    print("\n| Target | Measured | At most | |\n| --- | --- | --- | --- |")
    for name, (figure, most) in targets(rows).items():
        try:
            print(
                f"| {name} | {figure():.4g} | {most:.4g} | {'' if figure() <= most else 'missed'} |"
            )
        except KeyError:
            continue


main()
