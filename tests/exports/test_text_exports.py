"""Each format that needs no picture, read back by its own ecosystem's reader."""

import json
import sys
from dataclasses import replace

import jsonschema
import networkx as nx
import pandas as pd
import pytest
from exported import NOBODY, STORED, exported, filmed, renamed, tangled
from hypothesis import given
from lxml import etree
from scorch.conll import parse_file, split_blocks

from castlist import CastlistError
from castlist.cast import Cast, CastSegment
from castlist.exports import conll
from castlist.exports.tagging import tagged_segments
from castlist.readers.cast_file import read_cast
from castlist.writers.cast_file import cast_json, cast_schema
from helpers import ROOT, labelled

CAST = read_cast(STORED)
AWKWARD = 'Zoë 🚀 <b>&"x",\x00\x1b\ny'
MENDED = 'Zoë 🚀 <b>&"x",\ufffd\ufffd\ny'


def read_conll(text):
    """By document, the words of each chain's mentions as scorch finds them."""
    lines = text.splitlines()
    blocks = split_blocks(line for line in lines if not line.startswith("#"))
    rows = [[line.split() for line in block] for block in blocks]
    assert all(len(row) == 12 for block in rows for row in block)
    found = {}
    for name, chains in parse_file(lines):
        own = [block for block in rows if f"{block[0][0]}-000" == name]
        found[name] = {
            int(chain): sorted(
                " ".join(row[3] for row in own[block][int(first) : int(last) + 1])
                for block, first, last in mentions
            )
            for chain, mentions in chains.items()
        }
    return found


def test_conll_holds_every_chain_of_every_story(tmp_path):
    pictures_only = Cast("", (CastSegment(0, 0),))
    out = exported(tmp_path, "conll", **{"#1 (a)": CAST, "b": NOBODY, "c": pictures_only})
    text = (out / "stories.conll").read_text("utf-8")
    assert read_conll(text) == {
        "%231%20%28a%29-000": {
            1: ["I", "Nora", "Nora", "Nora", "her", "her"],
            2: ["Ben", "Ben", "Ben", "I", "he", "her brother", "you"],
            3: ["Nora and Ben", "they"],
            4: ["Morecroft", "Mr . Evans"],
            5: ["a cat"],
        },
        "b-000": {},
        "c-000": {},
    }
    speakers = {row[3]: row[9] for line in text.splitlines() if len(row := line.split()) == 12}
    assert [speakers[word] for word in ("🚀", "luck", "said", "never")] == [
        "-",
        "BEN",
        "-",
        "BEN_(V.O.)",
    ]


@given(tangled())
def test_conll_invents_no_mention_and_leaves_out_only_what_brackets_cannot_say(cast):
    def letters(text):
        return "".join(text.replace("\x00", "\ufffd").split())

    [chains] = read_conll("".join(piece for _, piece in conll.write({"a": cast}))).values()
    every = [mention for one in cast.characters for mention in one.mentions]
    for rank, character in enumerate(cast.characters, 1):
        found = set(map(letters, chains.get(rank, ())))
        words = {one: letters(cast.text[one.start : one.end]) for one in character.mentions}
        assert found <= set(words.values())
        for one, own in words.items():
            others = [other for other in every if other is not one]
            repeated = any(letters(cast.text[o.start : o.end]) == own for o in others)
            crossed = any(o.start < one.start < o.end < one.end for o in character.mentions)
            spaced = own != cast.text[one.start : one.end].replace("\x00", "\ufffd")
            assert own in found or repeated or crossed or spaced


@given(tangled())
def test_tags_nest_and_cover_just_the_mentions(cast):
    cast = replace(cast, text=cast.text.replace("\x00", "c"))
    root = etree.fromstring(f"<story>{''.join(tagged_segments(cast))}</story>")
    assert "".join(root.itertext()) == cast.text
    for one in cast.characters:
        places = {place for mention in one.mentions for place in range(mention.start, mention.end)}
        tagged = root.xpath(f"//{one.id}//text()")
        assert "".join(tagged) == "".join(cast.text[place] for place in sorted(places))


def test_tags_of_nested_mentions():
    assert tagged_segments(CAST)[0] == (
        "<c1>Nora</c1> waved 🚀 to <c2><c1>her</c1> brother</c2> <c2>Ben</c2>."
    )


def test_gexf(tmp_path):
    out = exported(tmp_path, "gexf", a=renamed(CAST, AWKWARD), b=NOBODY)
    graph = nx.read_gexf(out / "a.gexf")
    assert type(graph) is nx.Graph
    assert list(graph) == [one.id for one in CAST.characters]
    assert {(a, b): weight for a, b, weight in graph.edges(data="weight")} == {
        tie.characters: tie.scenes for tie in CAST.network
    }
    nora = graph.nodes["c1"]
    assert (nora["label"], nora["importance"], nora["mentions"]) == (MENDED, 4.42, 6)
    assert nora["narrator"] is False
    assert graph.nodes["c3"]["members"] == "c1; c2; c4"
    assert len(nx.read_gexf(out / "b.gexf")) == 0


def read_tables(out):
    names = "characters", "mentions", "appearances"
    return [pd.read_csv(out / f"{name}.csv") for name in names]


def test_tables(tmp_path):
    out = exported(tmp_path, "csv", a=renamed(CAST, AWKWARD), b=NOBODY, c=CAST)
    characters, mentions, appearances = read_tables(out)
    assert characters.story.tolist() == ["a"] * 5 + ["c"] * 5
    assert characters.name[0] == MENDED
    assert characters.importance[:2].tolist() == [4.42, 4.28]
    assert characters.lines[:2].tolist() == [1, 2]
    assert characters.narrator.dtype == bool
    assert [CAST.text[row.start : row.end] for row in mentions.itertuples()] == list(mentions.text)
    assert mentions.text[:3].tolist() == ["Nora", "her brother", "her"]
    for table, column in ((mentions, "mentions"), (appearances, "appearances")):
        counts = table.groupby(["story", "character"]).size()
        keyed = characters.set_index(["story", "character"])[column]
        assert counts.to_dict() == keyed[keyed > 0].to_dict()
    first = appearances.iloc[0]
    assert first["left":].tolist() == [21, 13, 366, 511, 512, 512]
    assert (first.image, first.identity) == ("launch-day/1.jpg", "i1")


def test_tables_of_nobody_keep_their_columns(tmp_path):
    tables = read_tables(exported(tmp_path, "csv", a=NOBODY))
    for table, empty, full in zip(tables, NOBODY.data_frames(), CAST.data_frames(), strict=True):
        assert (len(table), len(empty)) == (0, 0)
        assert list(table) == ["story", *full]
        assert empty.dtypes.equals(full.dtypes)


def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path):
    names = "=1+1", "+SUM(A1)", "-2+3", "@A1", "\t =1+1"
    cast = labelled("{A a} {B b} {C c} {D d} {E e}", boxes={"A": [(0, (-3, 0, 9, 9))]})
    cast = renamed(cast, *names)
    characters, mentions, appearances = read_tables(exported(tmp_path, "csv", **{"=a": cast}))
    assert characters.name.tolist() == mentions.name.tolist() == [f"'{one}" for one in names]
    assert (appearances.story[0], appearances.left[0]) == ("'=a", -3)
    assert cast.data_frames().characters.name.tolist() == list(names)


def test_tables_carry_a_video_s_times(tmp_path):
    cast = filmed(tmp_path / "a.mp4")
    (tmp_path / "a.mp4").unlink()
    for characters, mentions, appearances in (
        read_tables(exported(tmp_path, "csv", a=cast)),
        cast.data_frames(),
    ):
        assert characters.loc[0, "screen_time":].tolist() == [2.0, 0.75, 0.5]
        assert mentions.loc[0, "start_time":].tolist() == [0.25, 1.75]
        assert appearances.time.tolist() == [0.5, 1.5]
        assert appearances.picture_width.tolist() == [160, 160]


def test_data_frames_without_pandas_name_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(CastlistError, match=r"\[pandas\]"):
        CAST.data_frames()


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs/cast.schema.json").read_bytes())
    assert published == json.loads(cast_schema()), (
        "castlist export --schema > docs/cast.schema.json"
    )


def test_real_cast_files_fit_the_schema_and_others_do_not(launch_day, tmp_path):
    schema = json.loads(cast_schema())
    jsonschema.Draft202012Validator.check_schema(schema)
    fits = jsonschema.Draft202012Validator(schema).is_valid
    for cast in (launch_day, NOBODY, filmed(tmp_path / "a.mp4")):
        assert fits(json.loads(cast_json(cast)))
    stored = json.loads(STORED.read_bytes())
    assert fits(stored)
    assert not fits({**stored, "format": 2})
    assert not fits({**stored, "characters": [{"id": "c1", "name": "A", "kind": "robot"}]})
    assert not fits({"segments": [{"text": "Tom waved."}]})
