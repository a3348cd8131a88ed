"""An analysis with corrections.

Entries speak of the cast that a user has seen, so the story is first analysed as it would be
without them. They are applied just before ranking, and the stages that they touch are run again.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from castlist.cast import Cast, Character, Mention
from castlist.corrections import regrounding
from castlist.corrections.editing import Editor
from castlist.corrections.file import Corrections
from castlist.corrections.rereading import follow
from castlist.corrections.roll import Roll
from castlist.pipeline import Pipeline
from castlist.stages import Figure, Region, Sighting
from castlist.story import Story


def corrected(pipeline: Pipeline, story: Story, corrections: Corrections) -> Cast:
    """The story's cast, of which every entry is true. One that cannot be is an `InputError`."""
    if not corrections.entries:
        return pipeline.analyze(story)
    stages = _Correcting(pipeline, story, corrections)
    return replace(pipeline, vision=stages, ranking=stages).analyze(story)


@dataclass
class _Correcting:
    """A vision stage that keeps what it saw, and a ranking stage that corrects first."""

    pipeline: Pipeline
    story: Story
    corrections: Corrections
    sighting: Sighting | None = None

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        self.sighting = self.pipeline.vision.see(story, given)
        return self.sighting

    def rate(self, cast: Cast, salience: Mapping[str, float]) -> Cast:
        editor = Editor(cast, self.sighting.figures if self.sighting else (), self.corrections)
        editor.edit()
        roll, claims = editor.roll, editor.claims
        follow(roll, self.pipeline.text, self.story)
        pins = claims.pins(claims.described(roll.current()))
        for mention in (end for end in claims.dropped if isinstance(end, Mention)):
            del roll.owners[mention]
        cast = claims.described(roll.current())
        if self.sighting:
            cast = self._ground(cast, self.sighting, editor, pins)
        else:
            cast = _one_identity_each(cast, {roll.find(key) for key in claims.merged})
        gone = claims.gone().keys() | {one.id for one in cast.characters if _is_empty(one)}
        cast = _without(cast, gone)
        claims.check_wanted(cast)
        return self.pipeline.ranking.rate(cast, _salience(cast, roll, salience))

    def _ground(
        self, cast: Cast, sighting: Sighting, editor: Editor, pins: regrounding.Pins
    ) -> Cast:
        roll, claims = editor.roll, editor.claims
        origins = {at: n for at, n in editor.figures.origins.items() if at not in claims.dropped}
        found = {at: sighting.figures[n] for at, n in origins.items() if n is not None}
        pinned = {key for key, _ in pins}
        silent = {one.id for one in cast.characters if not (one.mentions or one.speaks)}
        bare = tuple(replace(one, appearances=()) for one in cast.characters)
        stated = {roll.find(key) for key, naming in claims.namings.values() if naming.kind}
        cast = _without(replace(cast, characters=bare), silent - pinned)
        cast = regrounding.with_kinds(cast, pins, found, stated)
        known = {one.id: one for one in cast.characters}
        kinds = {
            at: known[key].kind
            for key, at in sorted(pins, key=lambda pin: known[pin[0]].number == "single")
            if known[key].number == "single" or at not in found
        }
        sighting = regrounding.resighted(sighting, origins, kinds, self.pipeline.vision, self.story)
        barred = [(roll.find(key), at) for key, at in claims.barred if at in origins]
        parted = [pair for pair in claims.parted if origins.keys() >= set(pair)]
        asked = pins, [pair for pair in barred if pair[0] in known], parted
        cast = self.pipeline.grounding.ground(cast, sighting, regrounding.constraints(*asked))
        # The stage has numbered the unmentioned afresh, and its ids for them may be taken.
        found_again = (
            replace(one, id=f"seen {one.id}", name="") for one in cast.characters[len(known) :]
        )
        cast = replace(cast, characters=(*cast.characters[: len(known)], *found_again))
        unnamed = [one for one in roll.cast.characters if not (one.mentions or one.speaks)]
        labels = {Region(one.segment, one.xyxy): one.label for one in sighting.figures}
        taken = {one.id for one in unnamed if roll.find(one.id) in known}
        return regrounding.keeping_names(regrounding.held(cast, *asked), unnamed, taken, labels)


def _is_empty(character: Character) -> bool:
    return not (character.mentions or character.speaks or character.appearances)


def _without(cast: Cast, gone: Collection[str]) -> Cast:
    characters = tuple(
        replace(one, members=tuple(member for member in one.members if member not in gone))
        for one in cast.characters
        if one.id not in gone
    )
    quotations = tuple(
        replace(one, character=None) if one.character in gone else one for one in cast.quotations
    )
    return replace(cast, characters=characters, quotations=quotations)


def _one_identity_each(cast: Cast, merged: Collection[str]) -> Cast:
    """For a video, which is not grounded again."""
    same = {
        shown.identity: one.appearances[0].identity
        for one in cast.characters
        if one.id in merged and one.number == "single"
        for shown in one.appearances
    }
    characters = (
        replace(
            one,
            appearances=tuple(
                replace(shown, identity=same.get(shown.identity, shown.identity))
                for shown in one.appearances
            ),
        )
        for one in cast.characters
    )
    return replace(cast, characters=tuple(characters))


def _salience(cast: Cast, roll: Roll, salience: Mapping[str, float]) -> dict[str, float]:
    """Each mention brings that of the character whose it was."""
    return {
        one.id: fmean(salience.get(roll.found.get(mention, ""), 0) for mention in one.mentions)
        for one in cast.characters
        if one.mentions
    }
