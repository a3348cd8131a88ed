"""Mentions by part of speech and WordNet, linked into chains by a pretrained resolver."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import spacy
from spacy.language import Language
from spacy.tokens import Token

from castlist.baselines.liu_keller.wordnet import WordNet
from castlist.cast import Kind, Mention, Number
from castlist.errors import InputError, ModelError
from castlist.stages import Constraints, Reading, TextStage
from castlist.story import Story
from castlist.text.lexicon import PRONOUNS, Sort, word_set

GROUP_WORDS = word_set(  # The paper's Table 9.
    "team class club crowd gang family government committee police couple squad each anyone "
    "everybody else"
)
_MODEL = "en_core_web_sm"


@dataclass(frozen=True)
class WordNetReader:
    resolver: TextStage

    def read(
        self, story: Story, constraints: Constraints, given: Sequence[Mention] | None = None
    ) -> Reading:
        if len(story.text) > self._tagger.max_length:
            cause = f"the published method reads at most {self._tagger.max_length:,} characters"
            raise InputError(story.source, cause, "Use castlist's own method")
        found = {
            (token.idx, token.idx + len(token)): classes
            for token in self._tagger(story.text)
            if (classes := self._classify(token))
        }
        mentions = [Mention(*span, span) for span in found] if given is None else given
        reading = self.resolver.read(story, constraints, mentions)
        characters = []
        for character in reading.characters:
            known = [found[one.head] for one in character.mentions if one.head in found]
            kind: Kind = next((kind for kind, _ in known if kind != "person"), "person")
            number: Number = next((number for _, number in known if number != "single"), "single")
            characters.append(replace(character, kind=kind, number=number, members=()))
        return Reading(characters, reading.quotations)

    def _classify(self, token: Token) -> tuple[Kind, Number] | None:
        lemma, plural = token.lemma_.lower(), token.tag_ in ("NNS", "NNPS")
        if lemma in GROUP_WORDS:
            return "person", "plural" if plural else "group"
        if token.pos_ not in ("NOUN", "PROPN", "PRON"):
            return None
        if token.lower_ in PRONOUNS:
            sort = PRONOUNS[token.lower_]
            number: Number = "plural" if sort in (Sort.WE, Sort.THEY) else "single"
            return None if sort == Sort.IT else ("person", number)
        is_name = token.pos_ == "PROPN" and token.ent_type_ == "PERSON"
        kind = "person" if is_name else self._wordnet.kind(lemma)
        if not kind or token.pos_ == "PRON" or token.dep_ == "compound":
            return None
        return kind, "plural" if plural else "single"

    @cached_property
    def _wordnet(self) -> WordNet:
        return WordNet()

    @cached_property
    def _tagger(self) -> Language:
        try:
            return spacy.load(_MODEL)
        except OSError as error:
            remedy = f"Run `python -m spacy download {_MODEL}`"
            raise ModelError(_MODEL, "spaCy's English model is not installed", remedy) from error
