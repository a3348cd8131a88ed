"""Align CSI scripts to subtitles made from their own times, with lines dropped, split and reworded.

    python benchmarks/alignment.py DATA/csi [--development]

The subtitles are written as SRT and read back. The aligner's settings were chosen on the first
season, which `--development` measures; the default is the other four.
"""

import argparse
import random
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pysubs2

from castlist.errors import InputError
from castlist.evaluation.tables import Table
from castlist.readers import read_story
from castlist.readers.alignment import aligned
from castlist.readers.csi import episode_files, read_cases
from castlist.story import Story


@dataclass(frozen=True)
class Damage:
    """Each is a chance for a line, but `words`, which is one for each word of a reworded line."""

    dropped: float = 0
    split: float = 0  # Over two cues.
    joined: float = 0  # To the cue before.
    reworded: float = 0
    words: float = 0
    added: float = 0  # A line of another episode, where there is a silence for it.
    cuts: int = 0  # Runs of 25 lines that are dropped,
    moves: int = 0  # and of 40 segments that the script has elsewhere.


LEVELS = {
    "clean": Damage(),
    "mild": Damage(0.1, 0.2, 0.1, 0.2, 0.25, 0.1, 1, 0),
    "harsh": Damage(0.25, 0.4, 0.3, 0.5, 0.4, 0.4, 3, 3),
}


def episode(path):
    """Its sentences in the order of their times, with contractions joined up."""
    sentences = [one for case in read_cases(path, None) for one in case.sentences]
    segments = [one.segment for one in sorted(sentences, key=lambda one: one.segment.time or ())]
    return [
        replace(one, text=re.sub(r" (?=n't|'\w)", "", one.text)) for one in segments if one.time
    ]


def reworded(words, chance, others, rng):
    """A changed word is lost, replaced or has another put before it."""
    changed = []
    for word in words:
        other = rng.choice(rng.choice(others).split())
        changed += rng.choice([[], [other], [other, word]]) if rng.random() < chance else [word]
    return changed or words


def subtitles(segments, damage, others, rng):
    """SRT text, the numbers of the lines that are in it, and the times of the added lines."""
    lines = [number for number, one in enumerate(segments) if one.speaker]
    for _ in range(damage.cuts):
        at = rng.randrange(len(lines))
        del lines[at : at + 25]
    lines = [number for number in lines if rng.random() >= damage.dropped]
    cues, added = [], []
    for number in lines:
        words, (start, end) = segments[number].text.split(), segments[number].time
        if rng.random() < damage.reworded:
            words = reworded(words, damage.words, others, rng)
        text = " ".join(words).capitalize() + "."
        ended = cues[-1][1] if cues else 0
        if start - ended > 4 and rng.random() < damage.added:
            added.append(start - 3)
            cues.append([start - 3, start - 1, rng.choice(others).capitalize() + "."])
        if len(words) > 3 and rng.random() < damage.split:
            at = rng.choice([found.start() for found in re.finditer(" ", text)])
            middle = start + (end - start) * at / len(text)
            cues += [[start, middle, text[:at]], [middle, end, text[at + 1 :]]]
        elif (
            cues and start - ended < 0.5 and end - cues[-1][0] < 7 and rng.random() < damage.joined
        ):
            cues[-1][1:] = end, f"{cues[-1][2]}\\N- {text}"
        else:
            cues.append([start, end, text])
    file = pysubs2.SSAFile()
    file.extend(pysubs2.SSAEvent(round(a * 1000), round(b * 1000), text) for a, b, text in cues)
    return file.to_string("srt"), set(lines), added


def script_of(segments, damage, rng):
    script = [replace(one, text=Numbered(one.text, n), time=None) for n, one in enumerate(segments)]
    order = list(range(len(script)))
    for _ in range(damage.moves):
        at = rng.randrange(len(order))
        moved, order[at : at + 40] = order[at : at + 40], []
        at = rng.randrange(len(order))
        order[at:at] = moved
    return Story([script[number] for number in order])


class Numbered(str):
    """A segment's text that knows which segment it is, since many lines are said twice."""

    def __new__(cls, text, number):
        made = super().__new__(cls, text)
        made.number = number
        return made


def heard_in(srt):
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "episode.srt").write_text(srt, encoding="utf-8")
        return read_story(path).segments


def score(segments, damage, others, rng):
    srt, survivors, added = subtitles(segments, damage, others, rng)
    script, heard = script_of(segments, damage, rng), heard_in(srt)
    began = time.process_time()
    result = aligned(script, heard, max(one.time[1] for one in segments) + 1)
    counts = Counter(seconds=time.process_time() - began)
    found = defaultdict(list)
    for one in result:
        found[getattr(one.text, "number", None)].append(one.time)

    def tally(name, right):
        counts.update({name: right, f"all {name}": 1})

    for number, one in enumerate(segments):
        errors = [[abs(a - b) for a, b in zip(one.time, own, strict=True)] for own in found[number]]
        if number in survivors:
            tally("start", any(start <= 1 for start, _ in errors))
            tally("both", any(max(both) <= 1 for both in errors))
        elif one.speaker:
            tally("dropped", not errors)
        else:
            tally("kept", bool(errors))
            if errors:
                tally("description", errors[0][0] <= 3)
    for start in added:
        tally("added", any(abs(own[0] - start) <= 1 for own in found[None]))
    return counts


def refused(script, other):
    """Whether one episode's script is refused for the subtitles of another."""
    rng = random.Random(0)
    heard = heard_in(subtitles(other, Damage(), [], rng)[0])
    try:
        aligned(script_of(script, Damage(), rng), heard, other[-1].time[1])
    except InputError:
        return True
    return False


COLUMNS = {
    "start": "Surviving lines: start within 1 s",
    "both": "start and end",
    "dropped": "Dropped lines left out",
    "added": "Added lines kept apart",
    "kept": "Descriptions kept",
    "description": "of those, within 3 s",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--development", action="store_true")
    arguments = parser.parse_args()
    paths = episode_files(arguments.corpus)
    paths = [path for path in paths if path.stem.startswith("s01") == arguments.development]
    episodes = [episode(path) for path in paths]
    pairs = list(pairwise([*episodes, episodes[0]]))
    rows = {}
    for level, damage in LEVELS.items():
        scores = [
            score(own, damage, [one.text for one in other if one.speaker], random.Random(seed))
            for seed, (own, other) in enumerate(pairs)
        ]
        total = sum(scores, Counter())
        rows[level] = [
            *(round(100 * total[c] / n, 1) if (n := total[f"all {c}"]) else None for c in COLUMNS),
            round(min(100 * one["start"] / one["all start"] for one in scores), 1),
            total["all start"],
            round(total["seconds"] / len(scores), 2),
        ]
    columns = [*COLUMNS.values(), "Worst episode's starts", "Lines", "CPU seconds an episode"]
    print(Table(f"Alignment of {len(episodes)} episodes, in percent", columns, rows).markdown())
    print(f"\nThe wrong script is refused for {sum(refused(*pair) for pair in pairs)} of them.")


if __name__ == "__main__":
    main()
