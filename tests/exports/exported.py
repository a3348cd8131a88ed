"""What the tests of exports share."""

from dataclasses import replace

from hypothesis import strategies as st

import castlist
from castlist import Cast, Character, Mention
from castlist.cast import CastSegment, Video
from castlist.exports.formats import export
from castlist.media.survey import survey
from helpers import ROOT
from videos import hold, write_video

STORED = ROOT / "tests/stored/format-1/story.cast.json"
NOBODY = Cast("It rained.", (CastSegment(0, 10),))


def exported(folder, *formats, pictures=None, **casts):
    """Save casts under their names and export them. The result is the output folder."""
    for name, cast in casts.items():
        castlist.save_cast(cast, folder / f"{name}.cast.json")
    paths = [folder / f"{name}.cast.json" for name in casts]
    export(paths, formats, folder / "out", analyze=None, pictures=pictures)
    return folder / "out"


def renamed(cast, *names):
    characters = [
        replace(one, name=name) for one, name in zip(cast.characters, names, strict=False)
    ]
    return replace(cast, characters=(*characters, *cast.characters[len(names) :]))


def filmed(path):
    """A video of a red second and a blue one, and its cast. Ida has a box in each."""
    write_video(path, hold("red", 1) + hold("blue", 1, start=1))
    boxes = tuple(castlist.Appearance(0, (10, 20, 50, 100), "i1", time) for time in (1.5, 0.5))
    ida = Character("c1", "Ida", mentions=(Mention(0, 3, (0, 3)),), appearances=boxes)
    ida = replace(ida, screen_time=2.0, speaking_time=0.75, first_appearance=0.5)
    video = Video(str(path), survey(path).duration, (160, 120))
    return Cast("Ida ran.", (CastSegment(0, 8, time=(0.25, 1.75)),), (), (ida,), video=video)


@st.composite
def tangled(draw):
    """Mentions that nest, cross, repeat, cut words and run over segments, in awkward text."""
    text = draw(st.text("ab \n<>&(#|)'🚀\x00\x85\u2028", min_size=2, max_size=30))
    places = st.integers(0, len(text))
    cuts = sorted(draw(st.lists(places, max_size=3)))
    spans = st.lists(places, min_size=2, max_size=2, unique=True).map(sorted)
    chains = draw(st.lists(st.lists(spans, max_size=4), max_size=3))
    characters = tuple(
        Character(f"c{rank}", "A", mentions=tuple(Mention(a, b, (a, b)) for a, b in chain))
        for rank, chain in enumerate(chains, 1)
    )
    return Cast(text, tuple(map(CastSegment, [0, *cuts], [*cuts, len(text)])), (), characters)
