"""Story to Cast: the stages in order."""

from dataclasses import dataclass, replace

from castlist.cast import Cast, CastSegment
from castlist.errors import InputError
from castlist.presence import with_scenes
from castlist.stages import (
    Constraints,
    FilmStage,
    GroundingStage,
    RankingStage,
    Reading,
    TextStage,
    VisionStage,
)
from castlist.story import Story
from castlist.timing import with_times


@dataclass(frozen=True)
class Pipeline:
    """Each stage loads its models when it is first needed, and keeps them."""

    text: TextStage
    vision: VisionStage
    grounding: GroundingStage
    ranking: RankingStage
    film: FilmStage | None = None  # For a video, in place of vision and grounding.

    def analyze(self, story: Story, constraints: Constraints | None = None) -> Cast:
        constraints = constraints or Constraints()
        if story.video and not self.film:
            cause = "the published method and face models are for photos, and this is a video"
            raise InputError(story.source, cause, "Use the default settings")
        sighting = self.vision.see(story) if story.pictures else None
        reading = self.text.read(story, constraints) if story.text else Reading()
        segments = CastSegment.of(story, sighting.sizes if sighting else {})
        cast = Cast(story.text, segments, tuple(reading.quotations), tuple(reading.characters))
        if sighting:
            cast = self.grounding.ground(cast, sighting, constraints)
        if story.video and self.film:
            cast = self.film.watch(cast, story.video)
        return with_scenes(with_times(_numbered(self.ranking.rate(cast, reading.salience))))


def _numbered(cast: Cast) -> Cast:
    """Ids in order of rank: c1, c2 for characters and i1, i2 for identities."""
    ids = {character.id: f"c{rank}" for rank, character in enumerate(cast.characters, 1)}
    seen = dict.fromkeys(one.identity for c in cast.characters for one in c.appearances)
    identities = {identity: f"i{number}" for number, identity in enumerate(seen, 1)}
    characters = tuple(
        replace(
            character,
            id=ids[character.id],
            members=tuple(ids[member] for member in character.members),
            appearances=tuple(
                replace(one, identity=identities[one.identity]) for one in character.appearances
            ),
        )
        for character in cast.characters
    )
    quotations = tuple(
        replace(quotation, character=ids.get(quotation.character or ""))
        for quotation in cast.quotations
    )
    return replace(cast, characters=characters, quotations=quotations)
