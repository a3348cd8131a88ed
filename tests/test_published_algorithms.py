"""Liu and Keller's algorithms on cases small enough to work out on paper."""

import numpy as np
import pytest

from castlist.baselines.largest import LargestFigure
from castlist.baselines.liu_keller.alignment import Aligner, align, clip_based, distributional
from castlist.baselines.liu_keller.counting import CountRanker
from castlist.stages import Constraints
from helpers import labelled, shown, sighting

LEFT, RIGHT = (0, 0, 40, 100), (60, 20, 100, 100)
CAST = labelled("{A Tom} ran.", "{A He} met {B Ann}.", "{C They} left.", groups="C")
# Visual chain 0 is in pictures 0 and 1, chain 1 in picture 1, and chains 2 and 3 in picture 2.
FIGURES = (0, LEFT, 0), (1, LEFT, 0), (1, RIGHT, 1), (2, LEFT, 2), (2, RIGHT, 3)
IDENTITIES = [0, 0, 1, 2, 3]
CHAINS = np.arange(4)[:, None] == IDENTITIES


def test_algorithm_1():
    expected = [[2 / (2 * 2), 1 / (2 * 1), 0, 0], [1 / (1 * 2), 1, 0, 0], [0, 0, 1, 1]]
    assert distributional(CAST, sighting(3, *FIGURES), CHAINS).tolist() == expected


def test_equation_1():
    scores = {("Tom", 0): 0.4, ("Tom", 1): 0.2, ("He", 0): 0.1, ("He", 1): 0.1, ("He", 2): 0.3}
    similarity = clip_based(CAST, sighting(3, *FIGURES, scores=scores), CHAINS)
    assert similarity[0] == pytest.approx([0.8 / 4, 0.3 / 2, 0, 0])


def test_kuhn_munkres_beats_taking_the_best_pair_first():
    aligned = align(np.array([[0.9, 0.8], [0.7, 0.1]]), np.array([True, True]), 0.6)
    assert aligned.tolist() == [[False, True], [True, False]]


def test_a_visual_chain_joins_its_best_group_only_above_the_threshold():
    aligned = align(np.array([[0.7, 0.6, 0.9], [0.8, 0.5, 0.1]]), np.array([False, False]), 0.6)
    assert aligned.tolist() == [[False, False, True], [True, False, False]]


def test_alignment_and_equation_2():
    cast = Aligner().ground(CAST, sighting(3, *FIGURES, identities=IDENTITIES), Constraints())
    ranked = CountRanker().rate(cast, {}).characters
    assert [(one.id, one.importance, shown(one)) for one in ranked] == [
        ("A", 5, [(0, LEFT), (1, LEFT)]),
        ("C", 4, [(2, LEFT), (2, RIGHT)]),
        ("B", 3, [(1, RIGHT)]),
    ]


def test_a_visual_chain_left_over_is_a_character():
    seen = sighting(3, *FIGURES, identities=IDENTITIES)
    cast = Aligner(group_threshold=1).ground(CAST, seen, Constraints())
    assert [len(one.mentions) for one in cast.characters] == [2, 1, 1, 0, 0]


def test_the_simple_rule():
    cast = LargestFigure().ground(CAST, sighting(3, *FIGURES), Constraints())
    assert [shown(one) for one in cast.characters] == [
        [(0, LEFT), (1, LEFT)],
        [(1, LEFT)],
        [(2, LEFT), (2, RIGHT)],
    ]
