"""How well a phrase such as "the bride" describes a figure, by SigLIP."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from castlist.runtime import catalog
from castlist.runtime.loaded import session
from castlist.runtime.store import Store
from castlist.stages import Floats
from castlist.vision.sizes import PHRASE_PIECES

_BATCH = 8
_END = 1  # SigLIP pads with its end-of-text piece.


class PhraseMatcher:
    """It loads the text half when first asked, which a story of pictures alone never does."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._phrase = lru_cache(maxsize=1024)(self._encode)

    def crops(self, crops: Sequence[Image.Image]) -> Floats:
        batches = (
            np.stack([np.asarray(crop) for crop in crops[start : start + _BATCH]])
            for start in range(0, len(crops), _BATCH)
        )
        tower = session(self._store, catalog.CROPS)
        return np.concatenate([tower.run(None, {"pixels": batch})[0] for batch in batches])

    def phrases(self, phrases: Sequence[str]) -> Floats:
        return np.stack([self._phrase(phrase) for phrase in phrases])

    def forget(self) -> None:
        self._phrase.cache_clear()

    def _encode(self, phrase: str) -> Floats:
        pieces = np.array([self._tokenizer.encode(f"a photo of {phrase}").ids], np.int64)
        return session(self._store, catalog.PHRASES).run(None, {"pieces": pieces})[0][0]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._store.ready(catalog.PHRASE_TOKENIZER)))
        tokenizer.enable_truncation(PHRASE_PIECES)
        tokenizer.enable_padding(length=PHRASE_PIECES, pad_id=_END)
        return tokenizer
