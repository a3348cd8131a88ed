"""What the published systems read: words and their vectors, sound, and a frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from castlist.cases import Case, Sentence
from castlist.errors import InputError, ModelError
from castlist.pictures import load_picture
from castlist.readers.files import reading_as
from castlist.readers.folder import read_folder
from castlist.stages import Floats

WORD_WIDTH = 50
STAND_IN = "sentence-transformers/all-MiniLM-L12-v2"
_SOUND = 5 * 13  # Five vectors of MFCCs.
_NAMES = {"A": "audio", "V": "video"}


def sentence_words(sentence: Sentence) -> list[str]:
    segment = sentence.segment
    return [f"{segment.speaker or ''}:".lower(), *segment.text.lower().split()]


@dataclass
class Inputs:
    """`features` holds EPISODE.npz, with a row of "audio" and of "video" for each sentence.

    In place of "video" it may hold a folder EPISODE of the sentences' centre frames.
    """

    glove: Path | None
    features: Path | None
    frame_model: str
    _read: dict[tuple[str, str], Floats] = field(default_factory=dict)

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

    def media(self, case: Case, modalities: str) -> Floats:
        """A row for each sentence: its sound if "A" is asked for, and its frame if "V" is."""
        rows = [sentence.row for sentence in case.sentences]
        parts = [np.zeros((len(rows), 0), np.float32)]
        for letter in (letter for letter in _NAMES if letter in modalities):
            key = case.episode, _NAMES[letter]
            if key not in self._read:
                self._read[key] = self._episode(*key)
            if len(self._read[key]) <= max(rows):
                cause = f"{key[0]} has more sentences than rows of {key[1]}"
                raise InputError(self.features, cause, "Give a row for each sentence, in order")
            parts.append(self._read[key][rows])
        return np.hstack(parts)

    def _episode(self, episode: str, name: str) -> Floats:
        if not self.features:
            raise InputError(name, "the corpus has no sound or frames", "Give --features")
        if name == "video" and (self.features / episode).is_dir():
            return self._embed(self.features / episode)
        path = self.features / f"{episode}.npz"
        with reading_as(f'a NumPy file with "{name}"', path), np.load(path) as file:
            rows = file[name].reshape(len(file[name]), _SOUND if name == "audio" else -1)
        if not np.isfinite(rows).all():
            raise InputError(path, f"its {name} holds a value that is not finite", "Write 0 there")
        return rows.astype(np.float32)

    def _embed(self, folder: Path) -> Floats:
        """The last hidden layer of an image classifier."""
        import timm
        import torch

        try:
            model = timm.create_model(f"hf-hub:{self.frame_model}", pretrained=True, num_classes=0)
        except Exception as error:  # The hub's errors share no class.
            remedy = "Check the network, or name another timm model with --frame-model"
            raise ModelError(self.frame_model, "this model cannot be loaded", remedy) from error
        settings = timm.data.resolve_model_data_config(model.eval())  # type: ignore[attr-defined, no-untyped-call]
        prepare = timm.data.create_transform(**settings)  # type: ignore[attr-defined]
        frames = (load_picture(path, 640).image for path in read_folder(folder).pictures.values())
        with torch.inference_mode():
            return np.concatenate([model(prepare(frame)[None]).numpy() for frame in frames])
