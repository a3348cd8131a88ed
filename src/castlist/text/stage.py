"""The text stage: feed the fold a story's segments, then settle names and speakers over all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from castlist.cast import Mention
from castlist.stages import Constraints, Pair, Reading, Span
from castlist.story import Story
from castlist.text import anchors, identities, speakers
from castlist.text.chains import characters
from castlist.text.draft import Draft, Note
from castlist.text.drafting import Pieces, write_draft
from castlist.text.fold import Guidance
from castlist.text.labels import CHARACTER, ENTITY
from castlist.text.language import require_english
from castlist.text.model import TextModel, shipped_text_model

Pairs = Sequence[Pair]


@dataclass
class TextReader:
    # To compare with coreference systems: places and organisations too, and every passer-by.
    everything: bool = field(default=False, kw_only=True)

    @property
    def model(self) -> TextModel:
        return shipped_text_model()

    def read(
        self, story: Story, constraints: Constraints, given: Sequence[Mention] | None = None
    ) -> Reading:
        require_english(story, self.model.vocabulary)
        pieces = Pieces.of(story)
        together, apart = (
            [(pieces.extent(*one, one), pieces.extent(*other, other)) for one, other in _spans(own)]
            for own in (constraints.must_link, constraints.cannot_link)
        )
        extents = None if given is None else [pieces.extent(m.start, m.end, m.head) for m in given]
        pinned = [pieces.extent(one.start, one.end, one.head) for one in constraints.pinned]
        flag = ENTITY if self.everything else CHARACTER
        draft = write_draft(
            self.model, story, pieces, Guidance(together, apart, extents, flag, pinned)
        )
        labels = {mention.head: label for mention, label in constraints.pinned.items()}
        for note in draft.notes:
            note.pin = labels.get(note.mention.head)
        anchors.settle_names(draft)
        identities.name_the_narrator(draft)
        speakers.attribute(draft)
        identities.join_stated(draft)
        _enforce(draft, constraints)
        return characters(draft, self.everything)


def _spans(pairs: Pairs) -> list[tuple[Span, Span]]:
    return [(a, b) for a, b in pairs if isinstance(a, Span) and isinstance(b, Span)]


def _enforce(draft: Draft, constraints: Constraints) -> None:
    """The fold has kept to the constraints, but names and speakers may have undone that."""

    def notes(pairs: Pairs) -> Iterator[list[Note]]:
        for pair in _spans(pairs):
            held = [
                next((n for n in draft.notes if span.start <= n.mention.head[0] < span.end), None)
                for span in sorted(pair)
            ]
            if all(held):
                yield list(filter(None, held))

    draft.join([(one.owner, other.owner) for one, other in notes(constraints.must_link)])
    for one, other in notes(constraints.cannot_link):
        if one.owner == other.owner:
            for note in draft.notes:
                if note.entity == other.entity and note.owner == one.owner:
                    note.owner = note.entity
