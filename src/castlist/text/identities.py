"""Where the story itself says that two are one: a narrator's name, and an alias."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from castlist.cast import Identification
from castlist.text.clues import find_clues
from castlist.text.draft import NARRATOR, Draft, Note
from castlist.text.lexicon import Sort

_INTRODUCES = re.compile(r"(?i)\b(?:my name(?: is| was|['’]s)|call me|i am|i['’]m),?\s+\Z")
_IS = r"(?:is|was|being|proved to be|turned out to be|must be)"
_SAME = re.compile(
    r"(?i)[\s,(—-]*(?:(?:who|which) )?(?:alias|a\.?k\.?a\.?|n[ée]e"
    rf"|(?:{_IS} )?(?:also|better|otherwise|formerly) known as"
    rf"|(?:{_IS} )?(?:in fact |really |in truth |of course )?(?:none|no) other than"
    rf"|{_IS} (?:really|in fact|in reality|the same (?:man|woman|person) as)"
    r"|(?:['’]s|whose)? ?(?:real|true) name (?:is|was))[\s,:\"“'‘]*"
)
_ONE_AND_THE_SAME = re.compile(
    r"(?i)\s+(?:are|were) (?:one and the same|the same (?:man|woman|person))"
)
_DOUBT = re.compile(
    r"(?i)\b(?:if|whether|suppose|perhaps|not|never|thought|wish|dream\w*)\b|n['’]t"
)
_IT_WAS = re.compile(r"(?i)[.!?:]\s+it was (?:just |only )?\Z")
_SOMEONE = re.compile(r"(?i)some ?(?:one|body)")
_QUESTION = re.compile(r"[^.!?]{0,200}\?")
_NAME_ENDS = re.compile(r"(?!['’]s)")


def name_the_narrator(draft: Draft) -> None:
    """A narrator gives their name, or is called by one that the narration has no use for."""
    if not any(note.owner == NARRATOR for note in draft.notes):
        return
    given = [name.owner for name in _introductions(draft) if not name.speech]
    clues = list(find_clues(draft, [speech for speech in draft.speeches if speech.depth == 1]))
    tagged = [one.tag.owner if one.tag else None for one in clues]
    called: Counter[int] = Counter()
    answered: Counter[int] = Counter()
    for number, one in enumerate(clues):
        if one.called:
            near = tagged[max(number - 1, 0) : number + 2]
            called[one.called.owner] += 1
            vote = -3 if tagged[number] == NARRATOR else one.to_narrator or NARRATOR in near
            answered[one.called.owner] += vote
    named = Counter(note.owner for note in draft.notes if note.name)
    narrated = Counter(note.owner for note in draft.notes if note.name and not note.speech)
    given += [
        owner
        for owner, votes in answered.most_common()
        if votes > 0 and narrated[owner] * 10 <= named[owner] <= 3 * called[owner]
    ]
    if given or (often := [one for one, n in called.most_common(1) if n > 2 and not narrated[one]]):
        draft.join([(NARRATOR, (given or often)[0])])


def join_stated(draft: Draft) -> None:
    pairs = []
    for one, other, end in _statements(draft):
        if one.owner != other.owner and other.owner < NARRATOR:
            pairs.append((one.owner, other.owner))
            draft.identifications.append((one.owner, Identification(one.mention.start, end)))
    # A guessed speaker who has a name already is not trusted with a second one.
    pairs += [
        (name.speech.owners[0], name.owner)
        for name in _introductions(draft)
        if name.speech and name.speech.owners and name.speech.owners[0] > NARRATOR
    ]
    draft.join([*pairs, *_revealed(draft)])


def _revealed(draft: Draft) -> Iterator[tuple[int, int]]:
    """Someone knocked, and it was Ida."""
    for note in draft.notes:
        if note.name and _IT_WAS.search(draft.before(note)) and _NAME_ENDS.match(draft.after(note)):
            for other in draft.between(note.mention.start - 120, note.mention.start):
                words = draft.story.text[other.mention.start : other.mention.end]
                if other.owner > NARRATOR and _SOMEONE.fullmatch(words):
                    yield other.owner, note.owner
                    break


def _introductions(draft: Draft) -> Iterator[Note]:
    for note in draft.notes:
        named = note.name and note.owner < NARRATOR and note.animate
        if named and _INTRODUCES.search(draft.before(note)) and _NAME_ENDS.match(draft.after(note)):
            yield note


def _statements(draft: Draft) -> Iterator[tuple[Note, Note, int]]:
    """Two individuals that a sentence says are one, and where it has said so."""
    text = draft.story.text
    people = [note for note in draft.notes if note.single and note.animate]
    for one, other in pairwise(people):
        if (
            one.segment != other.segment
            or not other.name
            or not _NAME_ENDS.match(draft.after(other))
        ):
            continue
        between = " ".join(
            text[(at := one.mention.head[1]) : min(other.mention.start, at + 80)].split()
        )
        end = other.mention.end
        if between == "and" and (same := _ONE_AND_THE_SAME.match(text, end)):
            end = same.end()
        elif not _SAME.fullmatch(between):
            continue
        # A pronoun may have been linked wrongly, and that must not fuse two named people.
        own_words = one.sort == Sort.ME and one.speech and one.speech.sure
        sure = one.name or one.owner >= NARRATOR or own_words
        asked = _QUESTION.match(text, end) or _DOUBT.search(draft.before(one, 30))
        if sure and not asked:
            yield one, other, end
