"""Whisper on CTranslate2, half a minute at a time."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from castlist.cues import Caption
from castlist.media.sound import RATE
from castlist.runtime.store import Store
from castlist.speech.models import files_of, size_of
from castlist.speech.spectrum import HOP, WINDOW, log_mel
from castlist.speech.timing import Word, captions_of, spoken

_TICK = 0.02  # Seconds from one of Whisper's times to the next.
_LEEWAY = 1.0  # Seconds by which a word may lie outside its phrase.
_FAINT = 1e-4  # A level that is silence.
_BEAMS = 5
_FOREIGN = 0.7  # The chance of another language at which the speech is passed over.
_OTHER_LANGUAGE = re.compile(r"foreign|non-english|speak(?:s|ing) (?!\w+ly\b)", re.IGNORECASE)
# The paper's tests of a transcript: the mean log chance of its pieces, the chance that nobody
# speaks, and how far it can be compressed, as a loop can.
_UNSURE, _NO_SPEECH, _LOOPING = -1.0, 0.6, 2.4


class Heard(NamedTuple):
    captions: list[Caption]
    samples: int  # That are done with. The rest are heard again with what follows them.
    foreign: bool = False  # Speech in another language was passed over.


class Whisper:
    """It may write "[music]", which is then dropped. Barred from that, it invents words."""

    def __init__(self, model: str) -> None:
        weights, tokenizer = map(Store().ready, files_of(model))
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        ids = self._tokenizer.get_vocab()
        self._tokens: list[str] = sorted(ids, key=ids.__getitem__)
        self._end, self._zero = ids["<|endoftext|>"], ids["<|0.00|>"]
        start = ids["<|startoftranscript|>"]
        self._prompt = [start, ids["<|en|>"], ids["<|transcribe|>"]]
        # With these marks it would make up speakers' names, and quote what is said.
        marks = [ids[mark] for mark in (":", '"', 'Ġ"')]
        self._barred = [*marks, start, *range(ids["<|translate|>"], self._zero - 1)]
        config = {
            "suppress_ids": [],
            "suppress_ids_begin": [ids["Ġ"], self._end],
            "lang_ids": list(range(start + 1, ids["<|translate|>"])),
            "alignment_heads": size_of(model).timing_heads,
        }
        with weights.open("rb") as file:
            files = {
                "model.bin": file,
                "config.json": json.dumps(config).encode(),
                "vocabulary.json": json.dumps(self._tokens).encode(),
            }
            self._model = ctranslate2.models.Whisper(model, compute_type="int8", files=files)

    def hear(self, samples: NDArray[np.float32], start: float) -> Heard:
        """`samples` begin at `start` seconds, and fill a window unless they are the last."""
        if np.abs(samples).max() < _FAINT:
            return Heard([], len(samples))
        features = np.ascontiguousarray(log_mel(samples)[None])
        encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
        language, chance = self._model.detect_language(encoded)[0][0]
        pieces = self._decode(encoded)
        written = self._text(pieces)
        said = any(spoken(written.split()))
        if language != "<|en|>" and chance >= _FOREIGN:
            # Music can seem to be in some language too, but it is written as a sound.
            foreign = said or not written or _OTHER_LANGUAGE.search(written)
            return Heard([], len(samples), bool(foreign))
        pieces, done = self._whole_phrases(pieces, len(samples))
        if not said:
            return Heard([], done, bool(_OTHER_LANGUAGE.search(written)))
        return Heard(captions_of(list(self._words(encoded, pieces, done)), start), done)

    def _text(self, pieces: Sequence[int]) -> str:
        return self._tokenizer.decode([piece for piece in pieces if piece < self._end])

    def _decode(self, encoded: Any) -> list[int]:
        """No pieces if there is no transcript to trust."""
        for penalty in (1, 1.5):
            [result] = self._model.generate(
                encoded,
                [self._prompt],
                beam_size=_BEAMS,
                repetition_penalty=penalty,
                suppress_tokens=self._barred,
                max_initial_timestamp_index=round(WINDOW / RATE / _TICK),
                return_scores=True,
                return_no_speech_prob=True,
            )
            pieces, score = result.sequences_ids[0], result.scores[0]
            text = " ".join(filter(None, spoken(self._text(pieces).split()))).encode()
            if len(text) <= _LOOPING * len(zlib.compress(text)):
                doubtful = score < _UNSURE and result.no_speech_prob > _NO_SPEECH
                return [] if doubtful else pieces
        return []

    def _whole_phrases(self, pieces: list[int], samples: int) -> tuple[list[int], int]:
        """A phrase lies between two times. One that the window cuts is left for the next."""
        ends = [
            place
            for place in range(1, len(pieces))
            if pieces[place] >= self._zero > pieces[place - 1]
        ]
        if samples == WINDOW and ends:
            done = round((pieces[ends[-1]] - self._zero) * _TICK * RATE)
            if ends[-1] < len(pieces) - 1 and done >= RATE:
                return pieces[: ends[-1]], done
        return pieces, samples

    def _words(self, encoded: Any, pieces: Sequence[int], samples: int) -> Iterator[Word]:
        """Timed by the decoder's attention, since Whisper's own times take in long silences."""
        text: list[int] = []
        bounds: list[tuple[float, float]] = []  # Of each piece's phrase.
        opened = 0.0
        for piece in [*pieces, self._zero + round(samples / RATE / _TICK)]:
            if piece < self._end:
                text.append(piece)
            elif piece >= self._zero:
                closed = (piece - self._zero) * _TICK
                bounds += [(opened, max(opened, closed))] * (len(text) - len(bounds))
                opened = closed
        if not text:
            return
        [path] = self._model.align(encoded, self._prompt, [text], max(samples // HOP, 2))
        begins = [next(own)[1] * _TICK for _, own in groupby(path.alignments, lambda one: one[0])]
        tokens = [self._tokens[piece] for piece in text]
        firsts = [place for place, token in enumerate(tokens) if token[0] == "Ġ" or not place]
        for first, stop in pairwise([*firsts, len(text)]):
            sounded = [n for n in range(first, stop) if re.search("[A-Za-z0-9]", tokens[n])]
            after = min(max(sounded, default=first) + 1, len(begins) - 1)
            opened, closed = bounds[first]
            times = np.clip([begins[first], begins[after]], opened - _LEEWAY, closed + _LEEWAY)
            start, end = np.minimum(times, samples / RATE).tolist()
            word = "".join(self._text(text[first:stop]).split())
            yield Word(word, start, end, opened)
