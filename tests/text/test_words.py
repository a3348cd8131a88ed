from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlist import Segment, Story
from castlist.text.names import Name
from castlist.text.turns import transcribe
from castlist.text.words import split_words


def words(text):
    return [word.text for word in split_words(text)]


def test_typed_and_tokenised_text_give_the_same_words():
    typed = "“I’m sure Tom’s great-aunt couldn’t see O'Brien, [male].”"
    tokenised = "`` I 'm sure Tom 's great-aunt could n't see O'Brien , [male] . ''"
    assert words(typed) == words(tokenised)
    assert words(typed)[1:8] == ["I", "'m", "sure", "Tom", "'s", "great-aunt", "could"]


@given(st.text())
def test_every_letter_is_in_exactly_one_word(text):
    covered = [at for word in split_words(text) for at in range(word.start, word.end)]
    assert covered == sorted(set(covered))
    assert {at for at, letter in enumerate(text) if letter.isalnum()} <= set(covered)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Mr. Marsh met J. R. Lin. They left.", ["Mr. Marsh met J. R. Lin.", "They left."]),
        ('"Stop!" she said. "Now." He did.', ['"Stop!" she said.', '"Now."', "He did."]),
        ("A title\r\n\r\nA hard\r\nwrapped line.", ["A title", "A hard\r\nwrapped line."]),
        ("so did I. then we ate .", ["so did I.", "then we ate ."]),
    ],
)
def test_sentences(text, sentences):
    assert [segment.text for segment in Story.from_text(text).segments] == sentences


@given(st.text(st.sampled_from('aJ .!"\n\r\u00a0😀'), min_size=1).filter(str.strip))
def test_sentences_lose_nothing_and_keep_their_places(text):
    story = Story.from_text(text)
    assert story.text == text
    assert "".join("".join(s.text for s in story.segments).split()) == "".join(text.split())
    assert all(
        text.startswith(s.text, at) for s, at in zip(story.segments, story.starts, strict=True)
    )


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ('"Go," she said, "now."', ['" Go , "', '" now . "']),
        ("'Well,' he said, 'it is late.'", ["' Well , '", "' it is late . '"]),
        ("'I can't,' said Ida's aunt.", ["' I ca n't , '"]),
        ('We saw "Cats" and the boys\' 5" nails.', []),
        ("\"He said 'No!' twice.\"", ["\" He said ' No ! ' twice . \""]),
        ('"One.\n\n"Two." He left.', ['" One .', '" Two . "']),
    ],
)
def test_quotations(text, spoken):
    script = transcribe(Story.from_text(text).segments, 0)
    found = [" ".join(word.text for word in script.words[t.start : t.end]) for t in script.turns]
    assert found == spoken


def test_a_quotation_stays_open_between_steps():
    first = transcribe([Segment('Ida said, "I ran.')], 0)
    second = transcribe([Segment('I fell." Tom laughed.')], 1, first.unclosed)
    assert (second.quotes, second.unclosed) == ([(0, 5, 1, True)], "")


def test_quotations_nest_and_run_over_paragraphs():
    text = "“He came.\n\n“‘I saw her,’ said he. ‘She ran.\n\n“‘“Stop!” I cried.’ So it ended.”"
    script = transcribe(Story.from_text(text).segments, 0)
    found = [
        (" ".join(w.text for w in script.words[start:end] if w.text.isalpha()), depth, continued)
        for start, end, depth, continued in script.quotes
    ]
    assert found == [
        ("He came", 1, False),
        ("I saw her said he She ran", 1, True),
        ("I saw her", 2, False),
        ("She ran", 2, False),
        ("Stop I cried So it ended", 1, True),
        ("Stop I cried", 2, True),
        ("Stop", 3, False),
    ]


@given(st.lists(st.sampled_from(['"', "'", "Go", ".", ",", " ", "\n\n"]), min_size=1).map("".join))
def test_quotations_never_cross(text):
    quotes = transcribe(Story.from_text(text + "a").segments, 0).quotes
    for one, other in combinations(quotes, 2):
        assert one.start < other.start
        assert one.end <= other.start or (other.end <= one.end and other.depth > one.depth)


@pytest.mark.parametrize(
    ("one", "other", "conflict"),
    [
        ("Mr. Sherlock Holmes", "Holmes", False),
        ("Tom", "little Tommy", False),
        ("Zoë", "zoe", False),
        ("Grandma", "Rose", False),
        ("Bill", "William", False),
        ("Doctor Rao", "Doctor Lin", True),
        ("Mr. Marsh", "Mrs. Marsh", True),
        ("Edith Marsh", "John Marsh", True),
        ("Paul", "Paula", True),
        ("John Lee", "Nathan Lee", True),
        ("Mr. King", "Mr. Lord", True),
        ("Stephen King", "Mr. King", False),
    ],
)
def test_names(one, other, conflict):
    assert Name.parse(words(one)).fits([Name.parse(words(other))]) != conflict
