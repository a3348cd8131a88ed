import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import castlist
from castlist import Appearance, Cast, Character, Mention, Segment, Story
from castlist.cast import CastSegment
from castlist.stages import GIST, Figure, Sighting
from castlist.vision.looks import WIDTHS, unit

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples/launch-day"
MYSTERY = ROOT / "examples/last-ferry.fountain"
ASTRONAUT, PHOTOGRAPHER, CAT, CLOSE_UP, ROCKET = (EXAMPLE / f"{n}.jpg" for n in range(1, 6))


def run(*arguments, typed=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "castlist", *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONUTF8": "1", **environment},
        check=False,
    )


def read(text):
    return castlist.analyze(Story.from_text(text))


def named(cast, name):
    [character] = [one for one in cast.characters if one.name == name]
    return character


def chains(cast):
    """Each character's mentions as words, in order of first mention."""
    told = sorted(
        (one.mentions for one in cast.characters if one.mentions), key=lambda m: m[0].head
    )
    return [[cast.text[one.start : one.end] for one in mentions] for mentions in told]


def labelled(*sentences, groups="", boxes=None):
    """A cast from sentences such as "{A Tom} waved.", each with a picture of 100 by 100.

    The characters are ranked by their letters. `boxes` gives each one's (segment, xyxy) pairs.
    """
    text, mentions = "", {}
    for part in re.split(r"(\{\w [^}]*\})", " ".join(sentences)):
        if part.startswith("{"):
            start, words = len(text), part[3:-1]
            end = start + len(words)
            head = end - len(words.split()[-1]), end
            mentions.setdefault(part[1], []).append(Mention(start, end, head))
            part = words
        text += part
    boxes = boxes or {}
    characters = tuple(
        Character(
            key,
            key,
            number="plural" if key in groups else "single",
            importance=5 - rank,
            mentions=tuple(mentions.get(key, ())),
            appearances=tuple(Appearance(*box, key) for box in boxes.get(key, ())),
        )
        for rank, key in enumerate(sorted({*mentions, *boxes}))
    )
    story = Story([Segment(re.sub(r"\{\w ([^}]*)\}", r"\1", one), "a.jpg") for one in sentences])
    sizes = dict.fromkeys(range(len(sentences)), (100, 100))
    return Cast(text, CastSegment.of(story, sizes), (), characters)


def sighting(pictures, *figures, identities=None, scores=None):
    """Figures as (segment, xyxy, who). Those of one `who` look the same, and others unlike."""
    people = np.array([who for *_, who in figures], int)
    rng = np.random.default_rng(0)
    usual = {"texture": 0.87, "meaning": 0.56, "colour": 0.67}
    looks = {
        cue: unit(
            usual[cue] ** 0.5 * rng.normal(size=width)
            + (1 - usual[cue]) ** 0.5 * rng.normal(size=(20, width))[people]
        ).astype("f4")
        for cue, width in WIDTHS.items()
    }

    looks[GIST] = unit(
        0.65**0.5 * rng.normal(size=99) + 0.35**0.5 * rng.normal(size=(20, 99))[people]
    )

    def describe(phrases, which):
        return np.array([[(scores or {}).get((p, n), 0) for n in which] for p in phrases], "f4")

    found = [Figure(segment, box) for segment, box, _ in figures]
    return Sighting(dict.fromkeys(range(pictures), (100, 100)), found, looks, describe, identities)


def shown(character):
    return [(one.segment, one.xyxy) for one in character.appearances]


def tables(*arguments):
    """What `castlist evaluate` prints, by the first part of each title."""
    result = run("evaluate", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)["tables"]
    return {title.split(":")[0]: rows for title, rows in found.items()}


def series(folder, episodes=6, carrier="T", first=0):
    """Episodes in the CSI layout, in which only the words, the sound or the frames tell.

    In the words, the culprit is the guest who keeps sweating.
    """
    folder.mkdir(exist_ok=True)
    for episode in range(first, first + episodes):
        rng, noise = random.Random(episode), np.random.default_rng(episode)
        guests = rng.sample(["alice", "brian", "carol", "david", "emily", "frank", "helen"], 3)
        rows, marks = ["caseID\tsentID\tspeaker\tword\tkiller_gold\thuman_guess"], []
        for number in range(90):
            speaker = rng.choice(guests)
            guilty = speaker == guests[0] if carrier == "T" else rng.random() < 0.3
            words = "i keep sweating" if guilty and carrier == "T" else "i saw the murder"
            marks.append(guilty)
            guess = "NY"[guilty and number >= 45]
            rows += [
                f"1\t{number}\t{speaker}\t{word}\t{'NY'[guilty and word == 'i']}\t{guess}"
                for word in words.split()
            ]
        (folder / f"e{episode}.tsv").write_text("\n".join(rows))
        tell = 2.0 * np.array(marks)
        audio = noise.normal(size=(90, 5, 13)) + tell[:, None, None] * (carrier == "A")
        video = noise.normal(size=(90, 16)) + tell[:, None] * (carrier == "V")
        np.savez(folder / f"e{episode}.npz", audio=audio, video=video)
    return folder
