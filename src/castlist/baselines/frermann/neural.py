"""The LSTM detective, and the MLP that is the same but for its memory."""

import copy
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from castlist.baselines.frermann.inputs import WORD_WIDTH, Inputs, sentence_words
from castlist.cases import Case, best_threshold, folds
from castlist.runtime.archive import Archive

_FILTERS, _WIDEST, _FUSED, _HIDDEN = 75, 5, 300, 128
_PAD, _UNKNOWN = 0, 1
_RATE = 2e-3


class _Encoded(NamedTuple):
    """A case's sentences end to end, with padding between them as wide as a filter reaches."""

    words: Tensor
    sentences: Tensor  # Of each word.
    media: Tensor


class Network(nn.Module):
    def __init__(self, words: int, media: int, recurrent: bool) -> None:
        super().__init__()
        self.words = nn.Embedding(words, WORD_WIDTH, _PAD)
        widths = range(3, _WIDEST + 1)
        self.filters = nn.ModuleList(nn.Linear(WORD_WIDTH * width, _FILTERS) for width in widths)
        self.register_buffer("scales", torch.stack([torch.zeros(media), torch.ones(media)]))
        self.fuse = nn.Linear(_FILTERS * len(widths) + media, _FUSED)
        self.memory = nn.LSTM(_FUSED, _HIDDEN) if recurrent else None
        layers = nn.Linear(_FUSED, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, _HIDDEN), nn.ReLU()
        self.hidden = None if recurrent else nn.Sequential(*layers)
        self.output = nn.Linear(_HIDDEN, 2)
        self.dropout = nn.Dropout(0.3)

    def forward(self, words: Tensor, sentences: Tensor, media: Tensor) -> Tensor:
        # A convolution, worked out only where a window starts on a word.
        starts = torch.nonzero(words != _PAD)[:, 0]
        windows = self.words(words[starts[:, None] + torch.arange(_WIDEST)]).flatten(1)
        found = torch.cat([one(windows[:, : one.in_features]) for one in self.filters], 1)
        pooled = found.new_zeros(len(media), found.shape[1]).scatter_reduce(
            0, sentences[starts, None].expand_as(found), found, "amax"
        )
        mean, spread = self.get_buffer("scales")
        fused = self.fuse(torch.cat([self.dropout(pooled), (media - mean) / spread], 1)).relu()
        layer = self.memory or self.hidden
        assert layer
        states = layer(self.dropout(fused))
        return self.output(states[0] if self.memory else states)


@dataclass
class Neural:
    kind: str  # "lstm" or "mlp".
    modalities: str
    vocabulary: dict[str, int]
    network: Network
    threshold: float = 0.5

    @classmethod
    def fit(
        cls,
        kind: str,
        modalities: str,
        cases: Sequence[Case],
        inputs: Inputs,
        seed: int,
        epochs: int,
    ) -> Self:
        """A sixth of the episodes is kept to choose the epoch and the threshold."""
        torch.manual_seed(seed)
        rng = random.Random(seed)
        learnt, checked = ([cases[n] for n in part] for part in next(folds(cases, 6)))
        counts = Counter(w for c in learnt for s in c.sentences for w in sentence_words(s))
        words = ["", " ", *sorted(word for word in counts if counts[word] > 1)]
        media = torch.from_numpy(
            np.concatenate([inputs.media(case, modalities) for case in learnt])
        )
        network = Network(len(words), media.shape[1], kind == "lstm")
        network.words.weight.data = torch.from_numpy(inputs.word_vectors(words))
        if media.shape[1]:
            network.get_buffer("scales").copy_(torch.stack([media.mean(0), media.std(0) + 1e-6]))
        system = cls(kind, modalities, {word: n for n, word in enumerate(words)}, network)
        examples = [(system._encode(c, inputs), torch.tensor(c.labels).long()) for c in learnt]
        optimiser = torch.optim.Adam(network.parameters(), _RATE, fused=True)
        true = np.concatenate([case.labels for case in checked])
        best, best_f1 = system, -1.0
        for _ in range(epochs):
            network.train()
            for encoded, labels in rng.sample(examples, len(examples)):
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(*encoded), labels).backward()
                optimiser.step()
            chances = np.concatenate([system._chances(case, inputs) for case in checked])
            system.threshold = best_threshold(chances, true)
            said = chances > system.threshold
            if (f1 := (said & true).sum() / max(said.sum() + true.sum(), 1)) > best_f1:
                best, best_f1 = copy.deepcopy(system), f1
        return best

    def marks(self, case: Case, inputs: Inputs) -> list[bool]:
        return [chance > self.threshold for chance in self._chances(case, inputs)]

    def pack(self) -> Archive:
        about = {"modalities": self.modalities, "words": list(self.vocabulary)}
        arrays = {name: value.numpy() for name, value in self.network.state_dict().items()}
        return Archive(self.kind, about | {"threshold": self.threshold}, arrays)

    @classmethod
    def unpack(cls, archive: Archive) -> Self:
        kind, about, arrays = archive
        network = Network(len(about["words"]), arrays["scales"].shape[1], kind == "lstm")
        network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        vocabulary = {word: number for number, word in enumerate(about["words"])}
        return cls(kind, about["modalities"], vocabulary, network, about["threshold"])

    @torch.inference_mode()
    def _chances(self, case: Case, inputs: Inputs) -> list[float]:
        return self.network.eval()(*self._encode(case, inputs)).softmax(1)[:, 1].tolist()

    def _encode(self, case: Case, inputs: Inputs) -> _Encoded:
        words, sentences = [], []
        for number, sentence in enumerate(case.sentences):
            own = [self.vocabulary.get(word, _UNKNOWN) for word in sentence_words(sentence)]
            words += own + [_PAD] * (_WIDEST - 1)
            sentences += [number] * (len(own) + _WIDEST - 1)
        media = torch.from_numpy(inputs.media(case, self.modalities))
        return _Encoded(torch.tensor(words), torch.tensor(sentences), media)
