"""The audit from Python, with the real models on the example photos."""

import shutil

import pytest
from PIL import Image

from castlist import InputError, Settings
from castlist.audit import Candidate, audit_stories
from castlist.vision.stage import FigureFinder
from helpers import ASTRONAUT, CAT, CLOSE_UP, PHOTOGRAPHER

PHOTOS = [ASTRONAUT, CAT, CLOSE_UP]
GOOD = ["Nora wore her orange flight suit.", "Her cat stayed at home.", "Nora smiled."]


def but(place, sentence):
    return Candidate(PHOTOS, [*GOOD[:place], sentence, *GOOD[place + 1 :]])


CANDIDATES = {
    "good": Candidate(PHOTOS, GOOD),
    "one string": Candidate(PHOTOS, " ".join(GOOD)),
    "reversed": Candidate(PHOTOS[::-1], ["Nora smiled.", "Her cat stayed at home.", GOOD[0]]),
    "four sentences": Candidate(PHOTOS, f"{GOOD[0]} {GOOD[1]} It had green eyes. {GOOD[2]}"),
    "protagonist": Candidate(PHOTOS, ["The flag was out.", "A cat sat at home.", "It was late."]),
    "switch": but(2, "Susan smiled."),
    "number": but(1, "Her three cats stayed at home."),
    "pronoun": Candidate(PHOTOS, ["She wore an orange flight suit.", GOOD[1], "She smiled."]),
    "looks": Candidate([CLOSE_UP], "A man wore a flight suit and he smiled."),
    "picture": but(1, "The red fire engine raced across a bridge in the snow."),
    "gender": Candidate([ASTRONAUT], "My sister put on his flight suit and he smiled."),
    "absent": but(2, "Nora thought of her two brothers."),
    "empty": Candidate(PHOTOS, ""),
    "nobody": Candidate(PHOTOS, ["It was a big day.", "It was quiet.", "It was late."]),
    "stock": Candidate(PHOTOS, ["We had a great time."] * 3),
    "foreign": Candidate(PHOTOS, ["Die frau trägt einen anzug und lächelt zufrieden dabei."] * 3),
    "other photos": Candidate([PHOTOGRAPHER] * 3, GOOD),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    copy = shutil.copy(CAT, tmp_path_factory.mktemp("photos") / "copy.jpg")
    candidates = {**CANDIDATES, "copy": Candidate([ASTRONAUT, str(copy), CLOSE_UP], GOOD)}
    seen, see = [], FigureFinder.see

    def watched(self, story):
        seen.extend(story.pictures.values())
        return see(self, story)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FigureFinder, "see", watched)
        result = audit_stories(candidates.values())
    return dict(zip(candidates, result.stories, strict=True)), seen


@pytest.fixture
def audited(run):
    return run[0]


@pytest.mark.parametrize("name", ["good", "reversed", "four sentences", "absent"])
def test_a_sound_story_has_no_findings(audited, name):
    assert audited[name].findings == ()


@pytest.mark.parametrize(
    ("fault", "words", "photos"),
    [
        ("protagonist", [], [0, 2]),
        ("switch", ["Nora", "Susan"], [0, 2]),
        ("number", ["Her three cats"], [1]),
        ("pronoun", ["She"], [0]),
        ("picture", ["The red fire engine raced across a bridge in the snow."], [1]),
    ],
)
def test_a_fault_is_found_with_its_words_and_photos(audited, fault, words, photos):
    story = audited[fault]
    [finding] = story.findings
    assert finding.fault == fault
    assert [story.text[one.start : one.end] for one in finding.words] == words
    assert [(one.photo, one.image) for one in finding.pictures] == [
        (photo, str(PHOTOS[photo])) for photo in photos
    ]
    assert story.score < audited["good"].score


def test_only_a_plain_mismatch_of_looks_is_a_finding(audited):
    [finding] = audited["looks"].findings
    assert (finding.fault, [one.text for one in finding.words]) == ("looks", ["A man"])


def test_a_change_of_gender_is_a_switch(audited):
    [finding] = audited["gender"].findings
    assert (finding.fault, [one.text for one in finding.words]) == ("switch", ["My sister", "his"])


@pytest.mark.parametrize("name", ["empty", "nobody", "foreign"])
def test_saying_nothing_scores_nothing(audited, name):
    assert audited[name].score == 0
    assert audited[name].findings[0].fault == "no story"


@pytest.mark.parametrize("name", ["stock", "other photos"])
def test_words_that_suit_other_photos_score_less(audited, name):
    assert audited[name].score < audited["good"].score - 5


@pytest.mark.parametrize("name", ["one string", "copy"])
def test_the_form_of_a_story_does_not_change_its_score(audited, name):
    assert audited[name].score == audited["good"].score


def test_each_photo_is_analysed_once_whatever_its_order_or_name(run):
    audited, seen = run
    assert sorted(seen) == sorted([*PHOTOS, PHOTOGRAPHER])
    assert len({audited[name].sequence for name in ("good", "reversed", "copy")}) == 1
    assert audited["other photos"].sequence != audited["good"].sequence


def test_a_score_does_not_depend_on_the_other_candidates(audited):
    [alone] = audit_stories([CANDIDATES["reversed"]]).stories
    assert (alone.score, alone.id) == (audited["reversed"].score, "1")


def test_photos_may_be_images_in_memory():
    with Image.open(CAT) as cat:
        result = audit_stories([Candidate([cat], "A cat."), Candidate([cat.copy()], "Two cats.")])
    one, two = result.stories
    assert (one.findings, one.sequence) == ((), two.sequence)
    assert [(found.fault, found.pictures[0].image) for found in two.findings] == [("number", None)]


def test_the_published_method_is_refused():
    with pytest.raises(InputError, match="own stages"):
        audit_stories([CANDIDATES["good"]], Settings(vision="paper"))
