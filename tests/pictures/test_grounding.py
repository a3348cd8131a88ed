"""The shipped grounding weights, on figures that are made up."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from castlist.grounding.descriptions import telling_phrase
from castlist.grounding.identities import cluster
from castlist.grounding.stage import Grounder
from castlist.pairing import best_pairs
from castlist.stages import FACE, Constraints, Region, Span
from helpers import labelled, named, shown, sighting

MIDDLE, LEFT, RIGHT = (30, 5, 70, 95), (5, 10, 45, 95), (55, 10, 95, 95)
SPECK = (90, 40, 96, 55)


def ground(cast, seen, **constraints):
    return Grounder().ground(cast, seen, Constraints(**constraints))


def test_the_background_is_dropped():
    cast = ground(labelled("{A Tom} ran."), sighting(1, (0, MIDDLE, 0), (0, SPECK, 1)))
    assert [shown(one) for one in cast.characters] == [[(0, MIDDLE)]]


def test_looks_decide_between_equally_large_figures():
    seen = sighting(2, (0, MIDDLE, 0), (1, LEFT, 1), (1, RIGHT, 0))
    tom = named(ground(labelled("{A Tom} ran.", "{A Tom} won."), seen), "A")
    assert shown(tom) == [(0, MIDDLE), (1, RIGHT)]
    assert len({one.identity for one in tom.appearances}) == 1


def test_a_small_figure_beats_a_large_bystander_when_it_comes_back():
    small = (40, 30, 58, 70)
    seen = sighting(2, (0, (70, 0, 100, 100), 1), (0, small, 0), (1, MIDDLE, 0))
    cast = ground(labelled("{A Steve} called.", "{A Steve} came."), seen)
    assert shown(named(cast, "A")) == [(0, small), (1, MIDDLE)]


def test_a_phrase_picks_its_figure():
    seen = sighting(1, (0, LEFT, 0), (0, RIGHT, 1), scores={("the bride", 1): 0.05})
    cast = ground(labelled("{A The groom} kissed {B the bride}."), seen)
    assert [shown(one) for one in cast.characters] == [[(0, LEFT)], [(0, RIGHT)]]


def test_a_group_has_every_figure_and_each_keeps_its_identity():
    seen = sighting(2, (0, LEFT, 0), (0, RIGHT, 1), (1, LEFT, 1), (1, RIGHT, 0))
    [boys] = ground(labelled("{A The boys} ran.", "{A They} won.", groups="A"), seen).characters
    a, b, c, d = (one.identity for one in boys.appearances)
    assert a == d != b == c


def test_a_stated_number_limits_a_group():
    seen = sighting(1, (0, LEFT, 0), (0, MIDDLE, 1), (0, (70, 20, 95, 95), 2))
    cast = ground(labelled("{A Two girls} posed.", groups="A"), seen)
    assert shown(named(cast, "A")) == [(0, LEFT), (0, MIDDLE)]


def test_who_has_no_figure_left_is_not_pictured():
    cast = labelled("{A I} saw {B Tom} call {C his parents}.", groups="C")
    assert [shown(one) for one in ground(cast, sighting(1, (0, MIDDLE, 0))).characters] == [
        [],
        [(0, MIDDLE)],
        [],
    ]


def test_the_subject_of_a_picture_is_a_character_even_if_never_mentioned():
    [someone] = ground(
        labelled("What a day."), sighting(1, (0, MIDDLE, 0), (0, SPECK, 1))
    ).characters
    assert (someone.name, shown(someone)) == ("Unnamed person 1", [(0, MIDDLE)])


def test_one_person_all_through_a_long_album_is_one_character():
    seen = sighting(40, *((number, MIDDLE, 0) for number in range(40)))
    [someone] = ground(labelled(*[""] * 40), seen).characters
    assert len(someone.appearances) == 40


def test_constraints_overrule_the_evidence():
    cast = labelled("{A Tom} ran.", "{A Tom} won.")
    seen = sighting(2, (0, MIDDLE, 0), (0, SPECK, 1), (1, MIDDLE, 0))
    pinned = ground(cast, seen, must_link=[(Span(0, 3), Region(0, SPECK))])
    assert shown(named(pinned, "A"))[0] == (0, SPECK)
    barred = ground(cast, seen, cannot_link=[(Span(0, 3), Region(1, MIDDLE))])
    assert shown(named(barred, "A")) == [(0, MIDDLE)]
    parted = ground(cast, seen, cannot_link=[(Region(0, MIDDLE), Region(1, MIDDLE))])
    assert not {(0, MIDDLE), (1, MIDDLE)} <= set(shown(named(parted, "A")))


def test_faces_part_two_who_dress_alike():
    cast, seen = labelled("", ""), sighting(2, (0, MIDDLE, 0), (1, MIDDLE, 0))
    assert len(ground(cast, seen).characters) == 1
    with_faces = replace(seen, looks={**seen.looks, FACE: np.eye(2, dtype="f4")})
    assert len(ground(cast, with_faces).characters) == 2


def test_the_telling_phrase_drops_its_owner_and_skips_empty_words():
    cast = labelled("{A Ann's little boy} and {A he} met {B everyone} and {C some people}.")
    assert [telling_phrase(cast, one) for one in cast.characters] == ["the little boy", None, None]


BOXES = st.sampled_from([MIDDLE, LEFT, RIGHT, SPECK])
FIGURES = st.lists(
    st.tuples(st.integers(0, 2), BOXES, st.integers(0, 3)), unique_by=lambda f: f[:2]
)


@given(FIGURES)
def test_a_box_has_one_individual_and_an_identity_one_box_a_picture(figures):
    told = labelled("{A Tom} met {B Ann}.", "{C We} ate.", "{A He} left {C us}.", groups="C")
    cast = ground(told, sighting(3, *sorted(figures)))
    individuals = [one for one in cast.characters if one.number == "single"]
    boxes = [box for one in individuals for box in shown(one)]
    assert len(boxes) == len(set(boxes))
    assert all(len({box.identity for box in one.appearances}) <= 1 for one in individuals)
    every = {box for one in cast.characters for box in one.appearances}
    assert len({(box.segment, box.identity) for box in every}) == len(every)


@given(st.integers(0, 10_000))
def test_clustering_is_scipys_average_linkage(seed):
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = np.random.default_rng(seed).random(9 * 8 // 2)
    expected = fcluster(linkage(distances, "average"), 0.4, "distance")
    labels = cluster(-squareform(distances), np.zeros((9, 9), bool), [], -0.4)
    assert (np.equal.outer(labels, labels) == np.equal.outer(expected, expected)).all()


@given(st.integers(0, 6), st.integers(0, 6), st.integers(0, 10_000))
def test_pairing_gains_as_much_as_scipys(height, width, seed):
    from scipy.optimize import linear_sum_assignment

    gains = np.random.default_rng(seed).integers(-3, 4, (height, width))
    pairs = best_pairs(gains)
    assert len(set(pairs[0])) == len(set(pairs[1])) == min(height, width)
    assert gains[pairs].sum() == gains[linear_sum_assignment(gains, maximize=True)].sum()
