import json

import pytest

from castlist import InputError
from castlist.evaluation.vist_character import read_references
from helpers import EXAMPLE, run, tables

SENTENCES = ["Nora smiled.", "The man with the tripod and his crew watched her."]
STORY = " ".join(SENTENCES)


def published(path, *, tokens=False, nora="Nora"):
    """A label file with only the keys that the published one has."""

    def mention(text, start, end):
        if not tokens:
            start, end = STORY.rindex(text), STORY.rindex(text) + len(text)
        return {"start": start, "end": end, "text": nora if text == "Nora" else text}

    def box(image, *sides):
        return {image: [dict(zip(("x", "y", "width", "height"), sides, strict=True))]}

    characters = {
        "C1": {"coref": [mention("Nora", 0, 1), mention("her", 11, 12)], "rating": "5"}
        | {"plural": "no", "bboxes": box("img1", 4, 3, 68, 97)},
        "C2": {"coref": [mention("The man with the tripod", 2, 7)], "rating": "2"}
        | {"plural": "no", "bboxes": box("img2", 0, 12, 64, 88)},
    }
    meta = {"story_id": "7", "img_id": ["1", "2"]}
    path.write_text(json.dumps([{"story": STORY, "meta_date": meta, "gt_char": characters}]))
    return path


@pytest.fixture
def sequence(tmp_path):
    rows = [
        {"story_id": "7", "photo_flickr_id": str(n + 1), "worker_arranged_photo_order": n}
        | {"text": text.lower().replace(".", " .")}
        for n, text in enumerate(SENTENCES)
    ]
    (tmp_path / "sis.json").write_text(json.dumps({"annotations": [[row] for row in rows]}))
    return tmp_path / "sis.json"


@pytest.mark.parametrize("tokens", [False, True])
def test_the_published_layout(tmp_path, sequence, tokens):
    labels = published(tmp_path / "labels.json", tokens=tokens)
    [reference] = read_references(labels, images=EXAMPLE, sentences=sequence)
    assert [segment.text for segment in reference.story.segments] == SENTENCES
    nora, man = reference.cast.characters
    assert [STORY[slice(*m.head)] for m in nora.mentions + man.mentions] == ["Nora", "her", "man"]
    assert (man.appearances[0].segment, man.appearances[0].xyxy) == (1, (0, 61, 328, 512))


def test_sentences_and_offsets_are_never_guessed(tmp_path):
    with pytest.raises(InputError, match="--sentences"):
        read_references(published(tmp_path / "a.json"), images=EXAMPLE)
    with pytest.raises(InputError, match="'Zelda' is not at 0 to 4"):
        read_references(published(tmp_path / "b.json", nora="Zelda"))
    assert "each story is read as one segment" in run("evaluate", tmp_path / "a.json").stdout


def test_every_table_and_the_worst_stories(tmp_path, sequence):
    labels, page = published(tmp_path / "labels.json"), tmp_path / "worst.html"
    options = "--images", EXAMPLE, "--sentences", sequence, "--worst", page
    found = tables(labels, *options, "--gold", "chains")
    assert list(found) == [f"Table {n}" for n in range(2, 9)]
    assert found["Table 2"]["Mean length of a textual chain"] == {"Value": 1.5}
    assert found["Table 5"]["From predicted chains"]["F1"]["value"] == 100
    assert found["Table 6"]["Text only"]["Pearson's r"]["value"] == 1
    assert found["Table 7"]["Both"]["P@1"]["value"] == 100
    assert all(word in page.read_text("utf-8") for word in ("Story 7", "Predicted", "Labelled"))


def test_another_resolvers_chains(tmp_path):
    labels = published(tmp_path / "labels.json")
    other = json.loads(labels.read_text())
    del other[0]["gt_char"]["C2"]
    (tmp_path / "other.json").write_text(json.dumps(other))
    given = tables(labels, "--chains", tmp_path / "other.json")["Table 3"]["Mentions"]
    agreed = tables(labels, tmp_path / "other.json")["Table 1"]["Character detection"]
    assert given == agreed
    assert (given["Precision"]["value"], given["Recall"]["value"]) == (100, 66.67)


def test_the_text_model_holds_its_level(data):
    found = tables(data / "vist-text/dev.json")
    assert found["Table 3"]["Mentions"]["F1"]["value"] >= 90
    assert found["Table 4"]["Text, B³"]["F1"]["value"] >= 80
    assert found["Table 7"]["Text only"]["P@1"]["value"] >= 80


def photo_options(data):
    folder = data / "vist-photos"
    return folder / "dev.json", "--images", folder / "images"


def test_gold_input_scores_perfectly(data):
    found = tables(*photo_options(data), "--gold", "grounding", "--grounding", "largest")
    rows = [*found["Table 3"].values(), found["Table 5"]["From predicted chains"]]
    assert [row["F1"]["value"] for row in rows] == [100] * 3
    assert found["Table 2"]["Characters"]["Value"] == 134


def test_grounding_holds_its_level_on_albums_it_was_not_fitted_on(data):
    found = tables(
        *photo_options(data), "--identities", data / "vist-photos/identities.json", "--refit"
    )
    assert found["Table 3"]["Boxes"]["F1"]["value"] >= 80
    assert found["Table 5"]["From predicted chains"]["F1"]["value"] >= 65
    assert found["Identity"]["Re-identification top-1"]["F1"]["value"] >= 50


def test_long_texts_hold_their_level(data):
    [novels] = tables(data / "litbank", "--part", "dev").values()
    assert novels["Predicted mentions"]["CoNLL"]["value"] >= 70
    assert novels["Gold mentions"]["Speaker accuracy"]["value"] >= 70
    [scripts] = tables(data / "moviecoref", "--part", "dev").values()
    assert scripts["With cues"]["CoNLL"]["value"] >= 65
    [lines] = tables(data / "movieparse").values()
    assert lines["Cue"]["F1"]["value"] >= 97
    assert lines["Dialogue"]["F1"]["value"] >= 95


def test_gap_and_winobias_by_gender(tmp_path):
    (gap := tmp_path / "gap").mkdir()
    (gap / "gap-test.tsv").write_text(
        "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
        "1\tTom met Ann. She smiled.\tShe\t13\tTom\t0\tFALSE\tAnn\t8\tTRUE\n"
        "2\tTom met Ann. He smiled.\tHe\t13\tTom\t0\tFALSE\tAnn\t8\tTRUE\n"
    )
    [row] = tables(gap)["GAP, test"].values()
    assert {name: one["value"] for name, one in row.items()} == {
        "All": 50,
        "Masculine": 0,
        "Feminine": 100,
    }
    (wino := tmp_path / "wino").mkdir()
    for name in (
        "pro_stereotyped_type1",
        "pro_stereotyped_type2",
        "anti_stereotyped_type1",
        "anti_stereotyped_type2",
    ):
        (wino / f"{name}.txt.test").write_text(
            "1 The king thanked [the queen] because [she] smiled.\n"
        )
    assert [row["Feminine"]["value"] for row in tables(wino)["WinoBias, test"].values()] == [
        100
    ] * 4


def test_a_novels_cast_and_speakers(tmp_path):
    (novel := tmp_path / "Letter").mkdir()
    (novel / "novel_text.txt").write_text('"Go," said Ida Marsh.\n\n"No," said Ben.')
    (novel / "character_info.csv").write_text(
        "Main Name,Aliases,Category\nIda,{'Ida Marsh'},major\nBen,{'Ben'},major\nCy,{'Cy'},major\n"
    )
    (novel / "quotation_info.csv").write_text(
        'quoteByteSpans,speaker,quoteType\n"[[1, 4]]",Ida,Explicit\n"[[24, 27]]",Cy,Implicit\n'
    )
    found = tables(tmp_path)
    assert list(found["Casts"]["Letter"].values())[:2] == [2, 3]
    assert list(found["Speaker accuracy"]["Letter"].values()) == [50, 100, 0, 0]
