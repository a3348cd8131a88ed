import pytest

from castlist import InputError
from castlist.cases import folds, whole_episodes
from castlist.evaluation.crime import marks, respelling
from castlist.readers import read_story
from castlist.readers.csi import read_cases
from helpers import series, tables

HEADER = "caseID\tsentID\tspeaker\tword\tkiller_gold\tother_gold\thuman_guess"
ROWS = """1 0 None tinacollins Y N N
1 0 None runs N N N
2 0 nick i N Y Y
1 1 tinacollins i Y N Y
1 1 tinacollins ran N N Y
1 2 nick tina Y N N
1 3 nick go N N N"""


def episode(folder, rows=ROWS, newline="\n"):
    folder.mkdir(exist_ok=True)
    text = f"\ufeff{HEADER}\n{rows.replace(' ', chr(9))}\n\n"
    (folder / "e.tsv").write_bytes(text.replace("\n", newline).encode())
    return folder


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_words_become_sentences_and_cases_sequences(tmp_path, newline):
    one, two = cases = read_cases(episode(tmp_path, newline=newline))
    assert (one.labels, two.labels) == ([True, True, True, False], [False])
    assert (one.perpetrators, two.perpetrators) == ({"tinacollins"}, set())
    assert whole_episodes(cases)[0].labels == [True, False, True, True, False]
    assert read_cases(tmp_path, "other_gold")[1].labels == [True]
    assert [(s.speaker, s.text) for s in read_story(tmp_path / "e.tsv").segments[:2]] == [
        (None, "tinacollins runs"),
        ("nick", "i"),
    ]


def test_bad_labels(tmp_path):
    with pytest.raises(InputError, match=r'sentence 0 of case 1 is wrong .*"maybe"'):
        read_cases(episode(tmp_path, "1 0 None tina maybe N N"))
    with pytest.raises(InputError, match="no column where_gold"):
        read_cases(tmp_path, "where_gold")


def test_kappa_worked_on_paper(tmp_path):
    # Of five sentences 3 and 2 are marked and 4 agree. By chance 0.48 would: κ = 0.32 / 0.52.
    other = episode(tmp_path / "b", ROWS.replace("tina Y", "tina N"))
    found = tables(episode(tmp_path / "a"), other)["Agreement"]
    assert (found["Gold labels"]["κ"], found["Guesses"]["κ"]) == (0.615, 1)


def test_renaming_keeps_labels_and_first_names_in_step(tmp_path):
    old, new = read_cases(episode(tmp_path))[0], respelling.renamed(read_cases(tmp_path))[0]
    full, first = new.sentences[1].segment.speaker, new.sentences[2].segment.text
    assert full.startswith(first)
    assert first != "tina"
    assert (new.labels, new.perpetrators) == (old.labels, {full})


def test_the_slides_analyses(tmp_path):
    page = tmp_path / "plots.html"
    found = tables(series(tmp_path / "s"), "--system", "pro", "--plots", page)
    scores = found["Sentences that mention the perpetrator"]
    assert scores["pro"]["Recall"]["value"] == scores["Humans"]["Precision"]["value"] == 100
    assert (
        scores["Humans"]["Last 10%: recall"]["value"] == 100 > scores["Humans"]["Recall"]["value"]
    )
    assert found["The first sentence that is rightly marked"]["Humans"]["Earliest"] > 45
    assert [found["When the marks are made"]["Humans"][at] for at in ("50%", "100%")] == [0, 100]
    assert page.read_text("utf-8").count('class="chart plot"') == 2 + 2 * 6


def test_the_corpus_and_its_readers(data):
    cases = read_cases(data / "csi")
    assert (len(cases), len({case.episode for case in cases})) == (53, 35)
    found = tables(data / "csi", "--system", "pro")["Sentences that mention the perpetrator"]
    assert [round(found[name]["F1"]["value"], 1) for name in found if marks.HUMANS in name] == [
        57.2,
        59.6,
    ]
    splits = list(folds(cases))
    assert sorted(case for _, left_out in splits for case in left_out) == list(range(53))
    for learnt, left_out in splits:
        assert {cases[n].episode for n in learnt}.isdisjoint(cases[n].episode for n in left_out)


def test_an_episode_as_a_spreadsheet_saves_it(tmp_path):
    clean = read_cases(episode(tmp_path / "a"))
    rows = [HEADER.upper().split("\t"), *(row.split() for row in ROWS.split("\n"))]
    lines = ["My series", *("\t".join(f'"{cell}" ' for cell in row) for row in rows), "\t\t"]
    (tmp_path / "e.TSV").write_text("\n".join(lines))
    assert read_cases(tmp_path) == clean
    with pytest.raises(InputError, match="line 3 does not fit"):
        read_cases(episode(tmp_path / "b", "1 0 None tina Y N N\nruns N N"))
