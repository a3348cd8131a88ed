"""What the published systems read: words and their vectors, sound, and a frame."""

import logging
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL.Image import Image

from castlist.cases import Case, whole_episodes
from castlist.cues import parse_cue
from castlist.errors import InputError, ModelError
from castlist.media.mfcc import COEFFICIENTS
from castlist.media.survey import survey
from castlist.pictures import load_picture
from castlist.readers.files import reading_as
from castlist.readers.folder import read_folder
from castlist.readers.series import find_videos
from castlist.runtime.catalog import DINO
from castlist.stages import Floats
from castlist.story import Footage, Segment
from castlist.text.words import split_words
from castlist.whodunit.senses import SOUND_SAMPLES, Senses
from castlist.whodunit.sensing import EMBEDDED_SIDE, Moments, dino, sense

log = logging.getLogger(__name__)

WORD_WIDTH = 50
STAND_IN = "sentence-transformers/all-MiniLM-L12-v2"
_SOUND = SOUND_SAMPLES * COEFFICIENTS
_NAMES = {"A": "audio", "V": "video"}


def sentence_words(segment: Segment) -> list[str]:
    return [f"{segment.speaker or ''}:".lower(), *segment.text.lower().split()]


def respelt(segment: Segment, known: Container[str] = ()) -> Segment:
    """As the corpus writes: no punctuation, "do n't", "tinacollins". What is `known` stays."""
    words = [
        word
        for written in segment.text.lower().split()
        for word in ([written] if written in known else [one.text for one in split_words(written)])
        if word in known or any(map(str.isalnum, word))
    ]
    speaker = segment.speaker
    if speaker and sentence_words(segment)[0] not in known:
        speaker = "".join(filter(str.isalnum, parse_cue(speaker).name)) or speaker
    return replace(segment, text=" ".join(words), speaker=speaker)


@dataclass
class Inputs:
    """Sound and frames come from `videos`, or else from `features`.

    That holds EPISODE.npz, with a row of "audio" and of "video" for each sentence. In place of
    "video" it may hold a folder EPISODE of the sentences' centre frames.
    """

    glove: Path | None
    features: Path | None
    frame_model: str
    videos: Path | None = None
    _read: dict[tuple[str, str, str], Floats] = field(default_factory=dict)
    _extracted: dict[tuple[str, Senses], dict[int, Floats]] = field(default_factory=dict)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """GloVe's, or else MiniLM's on their first principal axes. Unknown words get zeros."""
        wanted, vectors = (
            {w: n for n, w in enumerate(words)},
            np.zeros((len(words), WORD_WIDTH), "f4"),
        )
        if self.glove:
            with (
                reading_as("a GloVe file of 50 dimensions", self.glove),
                self.glove.open(encoding="utf-8-sig") as file,
            ):
                for word, _, numbers in (line.partition(" ") for line in file):
                    if word in wanted:
                        vectors[wanted[word]] = np.array(numbers.split(), float).reshape(WORD_WIDTH)
            return vectors
        from huggingface_hub import hf_hub_download
        from safetensors import safe_open
        from tokenizers import Tokenizer

        with safe_open(hf_hub_download(STAND_IN, "model.safetensors"), "np") as weights:
            table = weights.get_tensor("embeddings.word_embeddings.weight")
        table = table - table.mean(0)
        table = table @ np.linalg.eigh(table.T @ table)[1][:, -WORD_WIDTH:]
        known = Tokenizer.from_pretrained(STAND_IN).get_vocab()
        for word in wanted.keys() & known.keys():
            vectors[wanted[word]] = table[known[word]] / table.std() / 2
        return vectors

    def senses(self, modalities: str, frame_model: str | None = None) -> Senses:
        """Those of a system that learns from these inputs."""
        usual = self.frame_model if self.videos else None
        return Senses(modalities, frame_model or usual, bool(self.videos))

    def extract(self, cases: Sequence[Case], senses: Senses) -> None:
        """Read the cases' videos, an episode at once, when all have been found."""
        if senses and senses.extracted != bool(self.videos):
            option = "--videos" if senses.extracted else "--features"
            raise InputError("model", f"it learnt from {option}", f"Give {option} here too")
        episodes = [one for one in whole_episodes(cases) if senses and self._lacks(one, senses)]
        if not (self.videos and episodes):
            return
        for one in episodes:
            if not any(sentence.segment.time for sentence in one.sentences):
                remedy = "Give each sentence a start_time and an end_time"
                raise InputError(one.episode, "the episode has no times", remedy)
        paths = find_videos(self.videos, [one.episode for one in episodes])
        for number, one in enumerate(episodes, 1):
            log.info("Reading %s (%d of %d).", path := paths[one.episode], number, len(episodes))
            found = survey(path)
            moments = [Moments.of(own.segment, own.moments) for own in one.sentences]
            rows = sense(Footage(path, found.duration, found.size), moments, senses, embed)
            self._extracted.setdefault((one.episode, senses), {}).update(
                zip((own.row for own in one.sentences), rows, strict=True)
            )

    def media(self, case: Case, senses: Senses) -> Floats:
        """A row for each sentence."""
        self.extract([case], senses)
        rows = [sentence.row for sentence in case.sentences]
        if senses and self.videos:
            return np.stack([self._extracted[case.episode, senses][row] for row in rows])
        parts = [np.zeros((len(rows), 0), np.float32)]
        for letter in (letter for letter in _NAMES if letter in senses.modalities):
            key = case.episode, _NAMES[letter], senses.frame_model or self.frame_model
            if key not in self._read:
                self._read[key] = self._episode(*key)
            if len(self._read[key]) <= max(rows):
                cause = f"{key[0]} has more sentences than rows of {key[1]}"
                raise InputError(self.features, cause, "Give a row for each sentence, in order")
            first = next(other for other in self._read if other[1:] == key[1:])
            if self._read[first].shape[1] != self._read[key].shape[1]:
                cause = f"the rows of {key[1]} of {first[0]} and of {key[0]} differ in width"
                raise InputError(self.features, cause, "Make them all alike")
            parts.append(self._read[key][rows])
        return np.hstack(parts)

    def _lacks(self, case: Case, senses: Senses) -> bool:
        rows = self._extracted.get((case.episode, senses), {})
        return any(sentence.row not in rows for sentence in case.sentences)

    def _episode(self, episode: str, name: str, frame_model: str) -> Floats:
        if not self.features:
            cause = "the corpus has no sound or frames"
            raise InputError(name, cause, "Give --features, or the episodes' --videos")
        if name == "video" and (self.features / episode).is_dir():
            paths = read_folder(self.features / episode).pictures.values()
            frames = (load_picture(path, EMBEDDED_SIDE).image for path in paths)
            return np.stack([embed(frame_model, frame) for frame in frames])
        path = self.features / f"{episode}.npz"
        with reading_as(f'a NumPy file with "{name}"', path), np.load(path) as file:
            rows = file[name].reshape(len(file[name]), _SOUND if name == "audio" else -1)
        if not np.isfinite(rows).all():
            raise InputError(path, f"its {name} holds a value that is not finite", "Write 0 there")
        return rows.astype(np.float32)


def embed(model: str, frame: Image) -> Floats:
    return dino(model, frame) if model == DINO.repository else _classifier(model)(frame)


@cache
def _classifier(name: str) -> Callable[[Image], Floats]:
    """It gives the last hidden layer of an image classifier."""
    import timm
    import torch

    try:
        model = timm.create_model(f"hf-hub:{name}", pretrained=True, num_classes=0)
    except Exception as error:  # The hub's errors share no class.
        remedy = "Check the network, or train with another timm model as --frame-model"
        raise ModelError(name, "this model cannot be loaded", remedy) from error
    settings = timm.data.resolve_model_data_config(model.eval())  # type: ignore[attr-defined, no-untyped-call]
    prepare = timm.data.create_transform(**settings)  # type: ignore[attr-defined]
    return torch.inference_mode()(lambda frame: model(prepare(frame)[None])[0].numpy())
