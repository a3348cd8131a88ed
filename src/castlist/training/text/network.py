"""The text model: an encoder with word-level heads, and a linker from mentions to entities."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel

from castlist.text.labels import FLAGS, KINDS, MEMBER_WIDTH, NUMBERS
from castlist.text.lexicon import Sort
from castlist.text.memory import ENTITY_FEATURES, PAIR_FEATURES
from castlist.text.windows import MARKS

BASE = "sentence-transformers/all-MiniLM-L12-v2"
VECTOR, HIDDEN, POINTER = 192, 128, 64
REACH = 48  # Words from a head to either end of its phrase.
NEVER = -1e4


class WordOutputs(NamedTuple):
    flags: Tensor  # Logits of labels.FLAGS.
    kinds: Tensor
    numbers: Tensor
    salience: Tensor
    starts: Tensor  # [word, word] logits of where a head's phrase begins,
    ends: Tensor  # and of its last word.
    vectors: Tensor  # For the linker.
    as_group: Tensor  # The product of two chains' means is the logit of membership.
    as_member: Tensor


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(
            BASE,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",  # On a CPU the fused kernel is slower to differentiate.
        )
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        width = self.bert.config.hidden_size
        self.marks = nn.Embedding(MARKS, width)
        nn.init.zeros_(self.marks.weight)
        self.widths = [len(FLAGS), len(KINDS), len(NUMBERS), 1]
        self.widths += [*[POINTER] * 4, VECTOR, *[MEMBER_WIDTH] * 2]
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.heads = nn.Linear(width, sum(self.widths))
        self.reach = nn.Parameter(-torch.log1p(torch.arange(REACH + 1.0)).repeat(2, 1) * 2)

    def forward(
        self, pieces: Tensor, marks: Tensor, firsts: Tensor, mask: Tensor | None = None
    ) -> WordOutputs:
        embedded = self.bert.embeddings.word_embeddings(pieces) + 0.3 * self.marks(marks)
        states = self.bert.embeddings(inputs_embeds=embedded)
        states = self.bert.encoder(states, attention_mask=mask).last_hidden_state
        words = self.norm(states.gather(1, firsts[..., None].expand(-1, -1, states.shape[-1])))
        outputs = self.heads(words + self.mix(words)).float().split(self.widths, -1)
        flags, kinds, numbers, salience, to_start, start, to_end, end, *rest = outputs
        places = torch.arange(firsts.shape[1])
        after = places[None] - places[:, None]
        padding = NEVER * (firsts == 0)[:, None]
        starts = self._point(to_start, start, -after, self.reach[0]) + padding
        ends = self._point(to_end, end, after, self.reach[1]) + padding
        return WordOutputs(flags, kinds, numbers, salience[..., 0], starts, ends, *rest)

    @staticmethod
    def _point(query: Tensor, key: Tensor, distance: Tensor, bias: Tensor) -> Tensor:
        scores = (query @ key.transpose(1, 2)).float() / 8 + bias[distance.clamp(0, REACH)]
        return scores + NEVER * ((distance < 0) | (distance > REACH))


class Linker(nn.Module):
    """Scores "a new entity" and each entity in memory, for a batch of mentions."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(VECTOR, VECTOR + 2 * HIDDEN + 1)
        self.key = nn.Linear(VECTOR, VECTOR + HIDDEN)
        self.product = nn.Linear(VECTOR, HIDDEN)
        self.pair_features = nn.Embedding(PAIR_FEATURES, HIDDEN)
        self.entity_features = nn.Embedding(ENTITY_FEATURES, HIDDEN)
        for table in (self.pair_features, self.entity_features):
            nn.init.normal_(table.weight, std=0.05)
        self.sorts = nn.Linear(len(Sort), HIDDEN)
        self.pair_score = nn.Linear(HIDDEN, 1)
        self.pooled = nn.Linear(2 * HIDDEN, HIDDEN)
        self.entity_score = nn.Linear(HIDDEN, 1)

    def forward(
        self,
        mention: Tensor,
        keys: Tensor,
        pairs: Tensor,
        entities: Tensor,
        sorts: Tensor,
        filled: Tensor,
    ) -> Tensor:
        """`keys` is `self.key` of each slot's vector; the rest are `memory.Features`."""
        query, for_pair, for_entity, new = self.query(mention).split(
            [VECTOR, HIDDEN, HIDDEN, 1], -1
        )
        key, own = keys.split([VECTOR, HIDDEN], -1)
        hidden = self.product(query[:, None, None] * key) + for_pair[:, None, None] + own
        hidden = (hidden + _summed(self.pair_features, pairs)).relu() * filled[..., None]
        scores = self.pair_score(hidden)[..., 0] + NEVER * (1 - filled)
        attended = (scores.softmax(-1)[..., None] * hidden).sum(-2)
        mean = hidden.sum(-2) / filled.sum(-1, keepdim=True).clamp(min=1)
        entity = self.pooled(torch.cat([attended, mean], -1)) + for_entity[:, None]
        entity = entity + self.sorts(sorts) + _summed(self.entity_features, entities)
        known = scores.logsumexp(-1) + self.entity_score(entity.relu())[..., 0]
        return torch.cat([new, known], -1)


def _summed(table: nn.Embedding, indices: Tensor) -> Tensor:
    if not table.training:
        return table(indices).sum(-2)
    # The same sum, several times faster to differentiate, but it does not export.
    bags = nn.functional.embedding_bag(indices.flatten(0, -2), table.weight, mode="sum")
    return bags.unflatten(0, indices.shape[:-1])


class TextNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.linker = Linker()
