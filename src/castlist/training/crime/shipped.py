"""The shipped detective: trained on CSI, with a sitcom and novels as stories of no crime."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from castlist.evaluation.text import litbank
from castlist.readers.csi import read_cases
from castlist.text.model import shipped_text_model
from castlist.training.crime.dossier import compile_dossier, hear_case
from castlist.training.crime.fitting import fit_reasoning
from castlist.training.regression import Rows, fit
from castlist.weights import Weights
from castlist.whodunit.reasoning import Reasoning, crime_features
from castlist.whodunit.themes import crime_words

_CRIME_ODDS = 9  # Before a word is read: most stories that are given to a detective have a crime.


def train_detective(data: Path) -> Reasoning:
    cases = read_cases(data / "csi")
    dossiers = [compile_dossier(case, hear_case(shipped_text_model(), case)) for case in cases]
    crimes = [[word for event in one.events for word in event.words] for one in dossiers]
    return fit_reasoning(dossiers, fit_crime(crimes, list(peaceful_stories(data))))


def peaceful_stories(data: Path) -> Iterator[list[str]]:
    for name in litbank.documents(data / "litbank", "train"):
        yield [
            token.lower() for token in litbank.read_layer(data / "litbank", "coref", name).tokens
        ]
    friends = json.loads((data / "friends/character-identification-dev.json").read_bytes())
    for episode in friends["episodes"]:
        lines = (one["transcript"] for scene in episode["scenes"] for one in scene["utterances"])
        yield " ".join(lines).lower().split()


def fit_crime(crimes: Sequence[Sequence[str]], peaceful: Sequence[Sequence[str]]) -> Weights:
    """From the first quarter, half, three quarters and whole of each story's words."""
    parts = [
        Rows(crime_features(end, crime_words(words[:end])), [is_crime], np.ones(1, bool))
        for is_crime, stories in ((True, crimes), (False, peaceful))
        for words in stories
        for end in (len(words) * quarter // 4 for quarter in range(1, 5))
    ]
    weights = fit(parts, logistic=True, penalty=1)
    prior = np.log(_CRIME_ODDS) - np.log(len(crimes) / len(peaceful))
    return {**weights, "bias": round(float(weights["bias"] + prior), 3)}
