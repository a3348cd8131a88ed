"""The LSTM detective, and the MLP that is the same but for its memory."""

import copy
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from castlist.baselines.frermann.inputs import WORD_WIDTH, Inputs, respelt, sentence_words
from castlist.cases import Case, best_threshold, folds
from castlist.runtime.archive import Archive
from castlist.stages import Floats
from castlist.story import Segment
from castlist.whodunit.senses import Senses, check_width, scales_of

_FILTERS, _WIDEST, _FUSED, _HIDDEN = 75, 5, 300, 128
_PAD, _UNKNOWN = 0, 1
_RATE = 2e-3

_Memory = tuple[Tensor, Tensor] | None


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

    def forward(self, encoded: _Encoded, before: _Memory = None) -> tuple[Tensor, _Memory]:
        """Two logits a sentence, and what the LSTM remembers after the last."""
        words, sentences, media = encoded
        # A convolution, worked out only where a window starts on a word.
        starts = torch.nonzero(words != _PAD)[:, 0]
        windows = self.words(words[starts[:, None] + torch.arange(_WIDEST)]).flatten(1)
        found = torch.cat([one(windows[:, : one.in_features]) for one in self.filters], 1)
        pooled = found.new_zeros(len(media), found.shape[1]).scatter_reduce(
            0, sentences[starts, None].expand_as(found), found, "amax"
        )
        mean, spread = self.get_buffer("scales")
        media = ((media - mean) / spread).nan_to_num()
        fused = self.dropout(self.fuse(torch.cat([self.dropout(pooled), media], 1)).relu())
        if self.hidden:
            return self.output(self.hidden(fused)), None
        assert self.memory
        states, after = self.memory(fused, before)
        return self.output(states), after


@dataclass
class Neural:
    kind: str  # "lstm" or "mlp".
    senses: Senses
    vocabulary: dict[str, int]
    network: Network
    threshold: float = 0.5

    @classmethod
    def fit(
        cls,
        kind: str,
        senses: Senses,
        cases: Sequence[Case],
        inputs: Inputs,
        seed: int,
        epochs: int,
    ) -> Self:
        """A sixth of the episodes is kept to choose the epoch and the threshold."""
        torch.manual_seed(seed)
        rng = random.Random(seed)
        learnt, checked = ([cases[n] for n in part] for part in next(folds(cases, 6)))
        counts = Counter(w for c in learnt for s in c.sentences for w in sentence_words(s.segment))
        words = ["", " ", *sorted(word for word in counts if counts[word] > 1)]
        scales = scales_of(np.concatenate([inputs.media(case, senses) for case in learnt]))
        network = Network(len(words), scales.shape[1], kind == "lstm")
        network.words.weight.data = torch.from_numpy(inputs.word_vectors(words))
        network.get_buffer("scales").copy_(torch.from_numpy(scales))
        system = cls(kind, senses, {word: n for n, word in enumerate(words)}, network)
        examples = [(system._case(c, inputs), torch.tensor(c.labels).long()) for c in learnt]
        optimiser = torch.optim.Adam(network.parameters(), _RATE, fused=True)
        true = np.concatenate([case.labels for case in checked])
        best, best_f1 = system, -1.0
        for _ in range(epochs):
            network.train()
            for encoded, labels in rng.sample(examples, len(examples)):
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(encoded)[0], labels).backward()
                optimiser.step()
            chances = np.concatenate([system._chances(case, inputs) for case in checked])
            system.threshold = best_threshold(chances, true)
            said = chances > system.threshold
            if (f1 := (said & true).sum() / max(said.sum() + true.sum(), 1)) > best_f1:
                best, best_f1 = copy.deepcopy(system), f1
        return best

    def marks(self, case: Case, inputs: Inputs) -> list[bool]:
        return [chance > self.threshold for chance in self._chances(case, inputs)]

    def follow(self, sentences: Iterable[tuple[Segment, Floats]]) -> Iterator[tuple[float, bool]]:
        memory = None
        for segment, sensed in sentences:
            encoded = self._encode([respelt(segment, self.vocabulary)], sensed[None])
            [chance], memory = self._run(encoded, memory)
            yield chance, chance > self.threshold

    def pack(self) -> Archive:
        about = {**asdict(self.senses), "words": list(self.vocabulary)}
        arrays = {name: value.numpy() for name, value in self.network.state_dict().items()}
        return Archive(self.kind, about | {"threshold": self.threshold}, arrays)

    @classmethod
    def unpack(cls, archive: Archive) -> Self:
        kind, about, arrays = archive
        network = Network(len(about["words"]), arrays["scales"].shape[1], kind == "lstm")
        network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        vocabulary = {word: number for number, word in enumerate(about["words"])}
        return cls(kind, Senses.unpack(about), vocabulary, network, about["threshold"])

    def _chances(self, case: Case, inputs: Inputs) -> list[float]:
        return self._run(self._case(case, inputs), None)[0]

    @torch.inference_mode()
    def _run(self, encoded: _Encoded, before: _Memory) -> tuple[list[float], _Memory]:
        logits, after = self.network.eval()(encoded, before)
        return logits.softmax(1)[:, 1].tolist(), after

    def _case(self, case: Case, inputs: Inputs) -> _Encoded:
        segments = [sentence.segment for sentence in case.sentences]
        return self._encode(segments, inputs.media(case, self.senses))

    def _encode(self, segments: Sequence[Segment], media: Floats) -> _Encoded:
        check_width(media, self.network.get_buffer("scales").shape[1])
        words, sentences = [], []
        for number, segment in enumerate(segments):
            own = [self.vocabulary.get(word, _UNKNOWN) for word in sentence_words(segment)]
            words += own + [_PAD] * (_WIDEST - 1)
            sentences += [number] * (len(own) + _WIDEST - 1)
        return _Encoded(torch.tensor(words), torch.tensor(sentences), torch.from_numpy(media))
