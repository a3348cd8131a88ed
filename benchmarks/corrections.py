"""How far one correction carries.

    python benchmarks/corrections.py LABELS [--images IMAGES --identities IDENTITIES]

LABELS is in the VIST-Character layout, and stands in for a user. With photos, each individual's
first box is pinned, and each album is grounded with weights that were fitted on the others. Without
photos, the first mention of each story that is given to the wrong character is pinned.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from castlist import Settings, Story
from castlist.corrections import Corrections, corrected
from castlist.corrections.entries import Pin
from castlist.evaluation import metrics
from castlist.evaluation.bootstrap import Bootstrap, intervals_note
from castlist.evaluation.matching import Rules, match_mentions, regions
from castlist.evaluation.metrics import Tally
from castlist.evaluation.runs import RecentVision
from castlist.evaluation.tables import Table, as_markdown
from castlist.evaluation.vist_character import read_references
from castlist.methods import build_pipeline
from castlist.text.words import covering, split_words
from castlist.training.grounding import leave_one_album_out

RULES = Rules()
OTHERS = {
    f"Their other boxes, {name}": ("others", name.lower()) for name in ("precision", "recall", "F1")
}
LINKS = {"Identity-link F1": ("identity links", "f1")}
GROUNDING = {
    "Grounding F1": ("grounding", "f1"),
    "Grounding F1, individuals": ("grounding individuals", "f1"),
}


def quoting(cast, mention):
    """The place of a mention, as a corrections file gives it."""
    words = list(split_words(cast.text))
    start, end = covering(words, mention.start, mention.end)
    plain = [word.text.casefold() for word in words]
    count = sum(plain[at : at + end - start] == plain[start:end] for at in range(start + 1))
    return {"words": cast.text[words[start].start : words[end - 1].end], "occurrence": count}


def pinned(pipeline, story, pins):
    entries = {f"pin {number}": Pin.model_validate(pin) for number, pin in enumerate(pins, 1)}
    return corrected(pipeline, story, Corrections(story.source, entries))


def holder(cast, mention):
    """The character who has a labelled mention, and their own span of it."""
    owners = {own: one for one in cast.characters for own in one.mentions}
    found = match_mentions([mention], owners).get(mention)
    return owners.get(found), found


def other_boxes(found, gold):
    """Of an individual's boxes outside the picture of the first, which is the pinned one."""
    found = [one for one in found if one.segment != gold[0].segment]
    right = len(RULES.match_boxes(found, gold[1:]))
    return {"others": Tally(right, len(found), right, len(gold) - 1)}


def with_text(pipeline, reference):
    before = pipeline.analyze(reference.story)
    people = [one for one in reference.cast.characters if one.number == "single"]
    people = [one for one in people if one.appearances and one.mentions]
    pins, taken = [], set()
    for person in people:
        character, mention = holder(before, person.mentions[0])
        who = {"who": quoting(before, mention or person.mentions[0])}
        if not character or character.id in taken or character.number != "single":
            who = {"who": f"Person {person.id}", "new": True}
            pins.append(who | quoting(before, person.mentions[0]))
        taken.add(character and character.id)
        segment, box = regions([person])[0]
        pins.append(who | {"segment": segment, "box": box})
    for cast in (before, pinned(pipeline, reference.story, pins)):
        own = (
            other_boxes(regions(filter(None, holder(cast, one.mentions[0])[:1])), regions([one]))
            for one in people
        )
        yield metrics.total([metrics.score(cast, reference, RULES), *own])


def without_text(pipeline, reference):
    story = Story([replace(segment, text="") for segment in reference.story.segments])
    people = defaultdict(list)
    for region, person in sorted(reference.identities.items()):
        people[person].append(region)
    pins = [
        {"who": f"Person {person}", "new": True, "segment": own[0].segment, "box": own[0].xyxy}
        for person, own in people.items()
    ]
    for cast in (pipeline.analyze(story), pinned(pipeline, story, pins)):
        scores = [metrics.box_scores(cast, reference, RULES)]
        for own in people.values():
            theirs = [c for c in cast.characters if RULES.match_boxes(regions([c]), own[:1])]
            scores.append(other_boxes(regions(theirs[:1]), own))
        yield metrics.total(scores)


def one_mention(pipeline, reference):
    """Scores before, with only the pinned mention moved, and after."""
    before = pipeline.analyze(reference.story)
    wrong = []
    for person in reference.cast.characters:
        held = [holder(before, mention) for mention in person.mentions]
        first, home = next(((one, own) for one, own in held if one), (None, None))
        wrong += [(own, first, home) for one, own in held if one and one != first]
    if not wrong:
        return
    mention, character, home = min(wrong, key=lambda one: one[0])
    moved = [
        replace(
            one, mentions=tuple({*one.mentions} - {mention} | {*[mention] * (one == character)})
        )
        for one in before.characters
    ]
    pin = {"who": quoting(before, home), **quoting(before, mention)}
    after = pinned(pipeline, reference.story, [pin])
    for cast in (before, replace(before, characters=moved), after):
        yield metrics.text_scores(cast, reference)


def table(title, columns, rows, experiment, references, pipelines):
    results = [(one.album, list(experiment(pipelines[one.album], one))) for one in references]
    results = [(album, scores) for album, scores in results if scores]
    draws = [Bootstrap((album, own[n]) for album, own in results) for n in range(len(columns))]
    cells = {name: [one.estimate(*measure) for one in draws] for name, measure in rows.items()}
    return Table(f"{title}: {len(results)} stories", columns, cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--images", type=Path)
    parser.add_argument("--identities", type=Path)
    given = parser.parse_args()
    references = read_references(given.labels, images=given.images, identities=given.identities)
    pipeline = build_pipeline(Settings())
    pipeline = replace(pipeline, vision=RecentVision(pipeline.vision))
    if given.images:
        pipelines, columns = leave_one_album_out(pipeline, references), ["No pins", "One pin each"]
        albums = {one.album: one for one in references}.values()
        tables = [
            table(
                "With text", columns, GROUNDING | LINKS | OTHERS, with_text, references, pipelines
            ),
            table("Without text", columns, LINKS | OTHERS, without_text, albums, pipelines),
        ]
    else:
        columns = ["No pin", "That mention alone", "One pin"]
        rows = {"B³ F1": ("text b3", "f1"), "Exact-match F1": ("text exact", "f1")}
        pipelines = defaultdict(lambda: pipeline)
        tables = [table("A wrong link", columns, rows, one_mention, references, pipelines)]
    print(as_markdown([intervals_note("album")], tables))


if __name__ == "__main__":
    main()
