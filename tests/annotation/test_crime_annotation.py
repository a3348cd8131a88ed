import base64
import json
import re

import pytest
from label_studio_sdk.label_interface import LabelInterface
from studio import EXPORTS, TICK, annotate, annotation, choice, export, load, predicted, span

from castlist import Segment, Story
from castlist.annotation.crime_tasks import crime_projects
from castlist.annotation.folders import read_labels
from castlist.annotation.roles import Mark
from castlist.errors import InputError
from castlist.readers import read_story
from castlist.readers.csi import read_cases
from helpers import MYSTERY, series, tables


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crime")
    assert "Victor" not in annotate("whodunit", MYSTERY, "--out", folder)
    return folder


def passes(*segments, name="episode"):
    files = crime_projects({name: Story(segments)}, {}, 2)
    return [json.loads(files[f"{one}-tasks.json"]) for one in ("guesses", "words")]


def guess(task, answer="no", case="1", **more):
    more = {"minute": task["data"]["sentence"], **more}
    return [annotation([choice("guess", answer), choice("case", case)], **more)]


def marked(tasks, role):
    values = [one["value"] for task in tasks for one in predicted(task)]
    return {value["text"].lower() for value in values if value["labels"] == [role]}


def words_at(sentence, places):
    return [sentence.segment.text[at:].split(" ")[0] for at in sorted(places)]


def test_the_sdk_accepts_both_passes(project):
    screens = {}
    for name in ("guesses", "words"):
        screens[name] = LabelInterface((project / f"{name}-config.xml").read_text())
        screens[name].validate()
        for task in load(project / f"{name}-tasks.json"):
            assert screens[name].validate_task({"data": task["data"]})
        for task in load(EXPORTS / f"{name}-2.json"):
            assert screens[name].validate_annotation(task["annotations"][0])
    for task in load(project / "words-tasks.json"):
        [prediction] = task["predictions"]
        assert screens["words"].validate_prediction(prediction, return_errors=True) == []


def test_a_guess_shows_nothing_ahead_and_no_prediction(project):
    segments, tasks = read_story(MYSTERY).segments, load(project / "guesses-tasks.json")
    for number, (segment, task) in enumerate(zip(segments, tasks, strict=True)):
        before, text = (base64.b64decode(task["data"][key]).decode() for key in ("before", "text"))
        assert list(task) == ["data"]
        assert text.endswith(segment.text)
        assert before.endswith(segments[number - 1].text) if number else not before
        assert segment.text not in json.dumps(task)


def test_the_words_are_prefilled_by_the_detective_or_by_name(project, tmp_path):
    tasks = load(project / "words-tasks.json")
    assert {"victor crane", "he"} <= marked(tasks, "perpetrator")
    assert {"owen pryce", "victim"} <= marked(tasks, "other")
    script = tmp_path / "short.fountain"
    script.write_text("INT. MILL - DAY\n\nMara Pryce met Ivo Lund, Tom Lund and Hale.\n")
    annotate("whodunit", script, "--culprit", "ivo", "--suspect", "MARA", "--out", tmp_path / "a")
    tasks = load(tmp_path / "a/words-tasks.json")
    assert marked(tasks, "perpetrator") == {"ivo lund"}
    assert marked(tasks, "suspect") == {"mara pryce"}
    for name, message in (("Zed", "nobody has"), ("Lund", "several characters")):
        with pytest.raises(InputError, match=message):
            annotate("whodunit", script, "--culprit", name, "--out", tmp_path / "b")


def test_real_exports_of_two_annotators(tmp_path):
    exports = [EXPORTS / f"{name}-{user}.json" for name in ("words", "guesses") for user in (1, 2)]
    assert "mill: sentences of no case, left out: 1" in annotate(
        "read", *exports, "--out", tmp_path
    )
    first, second = read_cases(tmp_path / "labels")
    assert [one.segment.text for one in second.sentences] == ["The stolen van is ours now ."]
    assert [one.guess for one in first.sentences] == [0, 0, 0, 1, 0, 1, 1, 1]
    assert words_at(first.sentences[4], first.sentences[4].marked) == ["Victor", "he"]
    assert words_at(first.sentences[5], first.sentences[5].marked) == ["You", "him", "Victor"]
    edited, _ = read_cases(tmp_path / "annotator-2")
    assert words_at(edited.sentences[5], edited.sentences[5].marked) == ["him", "Victor"]
    assert words_at(edited.sentences[2], edited.sentences[2].suspected) == ["Who"]
    rows = tables(tmp_path / "annotator-1", tmp_path / "annotator-2")["Agreement"]
    assert rows["Gold labels"] == {"κ": 1.0, "Sentences": 9}
    assert rows["Guesses"] == {"κ": 0.55, "Sentences": 9}


def test_a_series_comes_back_as_it_went_in(tmp_path):
    cases = read_cases(series(tmp_path / "series", episodes=2))
    by_name = {case.episode: case.sentences for case in cases}
    stories = {name: Story([one.segment for one in own]) for name, own in by_name.items()}
    marks = {
        name: {s.row: [Mark(at, at + 1, "perpetrator") for at in s.marked] for s in own}
        for name, own in by_name.items()
    }
    files = crime_projects(stories, marks, 1)

    def as_labelled(task):
        said = by_name[task["data"]["episode"]][task["data"]["sentence"] - 1].guess
        return guess(task, "yes" if said else "no")

    guesses = export(tmp_path / "g.json", json.loads(files["guesses-tasks.json"]), as_labelled)
    words = export(tmp_path / "w.json", json.loads(files["words-tasks.json"])[::-1])
    annotate("read", guesses, words, "--out", tmp_path / "out")
    assert read_cases(tmp_path / "out/labels") == cases


def test_from_spans_to_words(tmp_path):
    line = "😱 \"I'm\this wife,\"\r\nlet's go."
    _, [task] = passes(Segment(line, speaker="=ANN\tLEE", time=(59.9996, 3661.5)), Segment(" "))
    text = task["data"]["text"]
    wanted = {"ANN": "suspect", "I'm": "other", " his wife,": "suspect", "his": "perpetrator"}
    spans = [
        span("words", *re.search(words, text).span(), role)
        for words, role in (wanted | {"'s": "other"}).items()
    ]
    path = export(tmp_path / "e.json", [task], lambda _: [annotation(spans)])
    assert "no guess, taken as case 1: 1" in annotate("read", path, "--out", tmp_path / "out")
    [[sentence]] = [case.sentences for case in read_cases(tmp_path / "out/labels")]
    said = "😱 \" I 'm his wife , \" let 's go ."
    assert sentence.segment == Segment(said, speaker="ANN LEE", time=(60, 3661.5))
    assert words_at(sentence, sentence.marked) == ["his"]
    assert words_at(sentence, sentence.suspected) == ["his", "wife"]
    assert words_at(sentence, sentence.people) == ["I", "his", "wife", "'s"]


def test_an_unfinished_pass_is_not_read_as_no(tmp_path):
    guesses, words = passes(*(Segment(f"Line {number}.") for number in range(30)))
    first_page = export(tmp_path / "w.json", words[:1], lambda _: [annotation([TICK])])
    with pytest.raises(
        InputError, match=r"words are left out\. Sentences to do, from number 26: 5"
    ):
        read_labels([first_page])
    files, _ = read_labels([first_page, export(tmp_path / "g.json", guesses, guess)])
    assert list(files) == ["guesses-only/episode.tsv"]
    assert files["guesses-only/episode.tsv"].splitlines()[1] == "1\t0\tNone\tLine\t\t\t\tN\t\t"
    skipping = export(
        tmp_path / "g.json", guesses, lambda t: guess(t, was_cancelled=t["data"]["sentence"] == 7)
    )
    with pytest.raises(
        InputError, match=r"guesses are left out\. Sentences to do, from number 7: 1"
    ):
        read_labels([skipping])


def test_a_guess_changed_with_hindsight_is_reported(tmp_path):
    guesses, _ = passes(Segment("One."), Segment("Two."), Segment("Three."))
    path = export(
        tmp_path / "g.json", guesses, lambda task: guess(task, updated_at="2027-02-01T00:00:00Z")
    )
    assert (
        "episode, annotator 1: guesses made or changed after a later one: 2"
        in read_labels([path])[1]
    )


def test_exports_that_must_not_be_joined_or_written(tmp_path):
    guesses = export(tmp_path / "g.json", passes(Segment("Tom did it."))[0], guess)
    words = export(
        tmp_path / "w.json", passes(Segment("Ann did it."))[1], lambda _: [annotation([TICK])]
    )
    with pytest.raises(InputError, match="another version of episode"):
        read_labels([guesses, words])
    words.write_text(words.read_text().replace('"episode": "episode"', '"episode": "../up"'))
    with pytest.raises(InputError, match="episode is wrong"):
        read_labels([words])
