"""Time castlist beside the same models in stock PyTorch. It needs the `recipes` extra.

    python benchmarks/speed.py INPUT...

Each figure is the median of five runs. Peak memory is that of the command-line process.
"""

import argparse
import os
import subprocess
import sys
import time
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import castlist
from castlist.readers import read_story

RUNS = 5
TARGETS = """Targets: five photos at 5 times the yardstick and under 2 GB; a novel at 3 times and
under 1 GB; ten times the novel in 11 times as long and under 2 GB."""


def timed(job):
    job()
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return median(times)


def command_line(*arguments):
    """Seconds and peak megabytes of a new process."""
    peaks = []

    def job():
        command = [sys.executable, "-m", "castlist", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0
        peaks.append(usage.ru_maxrss / 1024)

    return timed(job), max(peaks)


@cache
def stock(model, processor, name):
    import transformers

    return tuple(getattr(transformers, kind).from_pretrained(name) for kind in (model, processor))


def pictures_yardstick(story, cast):
    """DETR at its default size on each photo, then DINOv2 and SigLIP on each figure we keep."""
    from PIL import Image, ImageOps

    boxes = {(one.segment, one.xyxy) for who in cast.characters for one in who.appearances}
    detector = stock("DetrForObjectDetection", "AutoImageProcessor", "facebook/detr-resnet-50")
    encoders = (
        stock("AutoModel", "AutoImageProcessor", "facebook/dinov2-small"),
        stock("SiglipVisionModel", "AutoImageProcessor", "google/siglip-base-patch16-224"),
    )
    for segment, path in story.pictures.items():
        photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
        detector[0](**detector[1](images=photo, return_tensors="pt"))
        if crops := [photo.crop(box) for at, box in boxes if at == segment]:
            for model, processor in encoders:
                model(**processor(images=crops, return_tensors="pt"))


def text_yardstick(story, cast):
    """One forward pass of RoBERTa-base in windows of 256."""
    model, tokenizer = stock("AutoModel", "AutoTokenizer", "FacebookAI/roberta-base")
    for window in tokenizer(story.text, return_tensors="pt").input_ids.split(256, 1):
        model(window)


def row(path, process):
    import torch

    story = read_story(path)
    cast = castlist.analyze(story)
    ours = timed(lambda: castlist.analyze(path))
    yardstick = pictures_yardstick if story.pictures else text_yardstick
    with torch.inference_mode():
        theirs = timed(lambda: yardstick(story, cast))
    seconds, peak = process
    cells = f"{ours:.3f} s | {theirs:.2f} s | {theirs / ours:.1f} | {seconds:.2f} s | {peak:.0f} MB"
    return f"| {path.name} | {cells} |"


def detective(path):
    """Milliseconds a verdict at the 95th percentile, early and late in a long stream."""
    segments, reader, times = read_story(path).segments, castlist.Detective(), []
    for segment in islice(cycle(segments), 10_100):
        start = time.perf_counter()
        reader.read(segment)
        times.append(1000 * (time.perf_counter() - start))
    early, late = (quantiles(times[at - 100 : at + 100], n=20)[-1] for at in (100, 10_000))
    print(f"A verdict: {early:.1f} ms at segment 100 and {late:.1f} ms at 10,000 (target: 50).")
    seconds, _ = command_line("whodunit", path, "--jsonl")
    length = max(segment.time[1] for segment in segments if segment.time)
    print(f"{path.name}: {seconds:.1f} s for {length:.0f} s of film (target: 1%).")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("inputs", nargs="*", type=Path, help="anything that castlist analyses")
    parser.add_argument("--episode", type=Path, help="a story with times, for the detective")
    arguments = parser.parse_args()
    inputs = arguments.inputs
    if arguments.episode:
        detective(arguments.episode)
    if not inputs:
        return
    # Before this process grows: a child's peak memory starts from its parent's.
    with TemporaryDirectory() as out:
        processes = [command_line("analyze", path, "--out", out) for path in inputs]
    print(f"castlist --help: {command_line('--help')[0]:.2f} s")
    print(f"{TARGETS}\n")
    print("| Input | Python, warm | Yardstick | Times as fast | Command line | Peak memory |")
    print("| --- " * 6 + "|")
    for path, process in zip(inputs, processes, strict=True):
        print(row(path, process), flush=True)


if __name__ == "__main__":
    main()
