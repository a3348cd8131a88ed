from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scorch.scores import b_cubed, ceaf_e, muc

from castlist import Story
from castlist.evaluation import metrics
from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.matching import Rules
from castlist.evaluation.metrics import Tally
from castlist.evaluation.reference import Reference
from castlist.evaluation.text.coreference import coreference_scores
from castlist.stages import Region
from helpers import labelled

LEFT, RIGHT, WHOLE = (0, 0, 40, 100), (60, 0, 100, 100), (0, 0, 100, 100)


def score(cast, gold, rules="castlist", **labels):
    return metrics.score(
        cast, Reference("1", "1", Story.from_text("x"), gold, **labels), Rules(rules)
    )


def partition(labels):
    return [{item for item in labels if labels[item] == one} for one in set(labels.values())]


CLUSTERINGS = st.dictionaries(st.integers(0, 11), st.integers(0, 3), min_size=1).map(partition)


@given(CLUSTERINGS, CLUSTERINGS)
def test_b_cubed_agrees_with_scorch(found, gold):
    shared = set().union(*found) & set().union(*gold)
    tally = metrics.chain_scores("x", found, gold, {item: item for item in shared})["x b3"]
    assert (tally.recall, tally.precision, tally.f1) == pytest.approx(b_cubed(gold, found))


@given(CLUSTERINGS, CLUSTERINGS)
def test_muc_and_ceaf_agree_with_scorch(found, gold):
    scores = coreference_scores(found, gold)
    assume(scores["mentions"].precise)
    assert scores["ceaf"].f1 == pytest.approx(ceaf_e(gold, found)[2])
    if scores["muc"].found and scores["muc"].gold:
        assert scores["muc"].f1 == pytest.approx(muc(gold, found)[2])


@given(CLUSTERINGS, CLUSTERINGS)
def test_exact_match_counts_equal_sets(found, gold):
    tally = metrics.chain_scores("x", found, gold, {n: n for n in range(12)})["x exact"]
    assert tally.precise == len(set(map(frozenset, found)) & set(map(frozenset, gold)))


def test_text_scores_worked_by_hand():
    gold = labelled("{A Old Tom} saw {B Ann} and {A he} told {B her} it.")
    found = labelled("Old {A Tom} saw {B Ann} and {A he} told {A her} {C it}.")
    scores = score(found, gold)
    assert scores["mentions"] == (4, 5, 4, 4)
    # Precision: Tom and he 2/3 each, her 1/3, Ann 1, it 0. Recall: 1, 1, 1/2, 1/2.
    assert scores["text b3"] == pytest.approx((8 / 3, 5, 3, 4))
    assert scores["text exact"] == (0, 3, 0, 2)


@pytest.mark.parametrize(
    ("rules", "box", "crowd", "matches"),
    [
        (Rules(), (0, 0, 100, 50), False, True),
        (Rules(), (0, 0, 100, 49), False, False),
        (Rules(), (0, 0, 20, 10), True, True),
        (Rules(), (0, 0, 10, 10), True, False),
        (Rules(), (80, 0, 110, 50), True, False),
        (Rules(faces=True), (91, 0, 101, 10), False, True),
        (Rules("paper"), (0, 0, 100, 60), False, False),
        (Rules("paper"), (0, 0, 100, 61), False, True),
        (Rules("paper", faces=True), (91, 0, 101, 10), False, False),
        (Rules("paper", faces=True), (90, 0, 100, 10), False, True),
    ],
)
def test_box_rules(rules, box, crowd, matches):
    gold = [Region(0, WHOLE)]
    assert bool(rules.match_boxes([Region(0, box)], gold, gold * crowd)) == matches
    assert not rules.match_boxes([Region(1, box)], gold, gold * crowd)


def test_only_a_crowd_box_matches_several():
    found, gold = [Region(0, (0, 0, 100, 90)), Region(0, (0, 0, 100, 80))], [Region(0, WHOLE)]
    assert list(Rules().match_boxes(found, gold)) == found[:1]
    assert len(Rules().match_boxes(found, gold, gold)) == 2


def test_grounding_needs_the_right_owner_number_and_boxes():
    text = "{A Tom} met {B Ann}.", "{C They} saw {D Rex}."
    boxes = {"A": [(0, LEFT), (1, LEFT)], "B": [(0, RIGHT)], "C": [(1, LEFT), (1, RIGHT)]}
    gold = labelled(*text, groups="C", boxes=boxes)
    found = labelled(*text, boxes=boxes | {"A": [(1, LEFT)], "B": [(0, LEFT)], "D": [(1, WHOLE)]})
    scores = score(found, gold)
    assert (scores["grounding"], scores["grounding groups"]) == ((1, 4, 1, 3), (0, 0, 0, 1))


def test_the_paper_matches_chains_by_their_first_mention():
    gold, found = labelled("{A Tom} {A he} {A he} {B Al}"), labelled("{B Tom} {A he} {A he} {B Al}")
    assert (score(found, gold)["p@1"].recall, score(found, gold, "paper")["p@1"].recall) == (1, 0)


def test_precision_at_k_counts_ties_and_small_casts():
    gold = labelled("{A Tom} {B Ann}")
    tied = replace(gold, characters=tuple(replace(one, importance=5) for one in gold.characters))
    found = labelled("{B Tom} {A Ann}")
    assert (score(found, gold)["p@1"].recall, score(found, tied)["p@1"].recall) == (0, 1)
    assert score(found, gold)["p@5"] == (2, 2, 2, 2)


def test_identity_links():
    gold = {Region(0, LEFT): "a", Region(1, LEFT): "a", Region(2, LEFT): "a", Region(2, RIGHT): "b"}
    found = dict(zip(gold, "xxyx", strict=True))
    assert metrics.identity_links(found, gold, Rules()) == (1, 3, 1, 3)
    assert metrics.identity_links(dict(zip(gold, "wxyz", strict=True)), gold, Rules()).f1 == 0


def test_intervals_draw_albums_and_not_stories():
    stories = [{"x": Tally.rate(n % 2, 1)} for n in range(200)]
    by_story = Bootstrap((str(n), one) for n, one in enumerate(stories)).estimate("x", "f1")
    by_album = Bootstrap((str(n % 2), one) for n, one in enumerate(stories)).estimate("x", "f1")
    assert by_story == pytest.approx((50, 43, 57), abs=1)
    assert by_album == (50, 0, 100)
