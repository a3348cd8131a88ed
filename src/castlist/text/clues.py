"""What the words in and around a speech say of who speaks it, and to whom."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from castlist.text.draft import Draft, Note, Speech
from castlist.text.lexicon import Sort

_SAYS = (
    r"(?:said|says?|ask|answer|repl[yi]|crie|cry|exclaim|whisper|shout|murmur|mutter|remark|observ"
    r"|add|continu|began|went on|inquir|enquir|demand|call|told|tells?|explain|declar|repeat|sigh"
    r"|return|rejoin|respond|interrupt|suggest|protest|insist|gasp|snap|growl|scream|yell|thought"
    r"|agree|urg|plead|announc|ejaculat|quer[yi]|retort|pursu|resum|roar|groan|laugh|stammer|spoke)"
    r"(?:e?[ds])?\b"
)
_THEN_SAYS = re.compile(rf"(?i),?\s+(?:(?:\w+ly|then|had|would|at last|now)\s+){{0,2}}{_SAYS}")
_INVERTED = re.compile(r"[\s,_-]*(?:[a-z]+\s+){1,3}")
_NO_WORDS = re.compile(r"[\W_]*")
_PREPOSITION = re.compile(
    r"(?i)\b(?:of|to|at|with|for|from|by|on|upon|in|about|towards?|than|like|behind|beside)\s+\Z"
)
_CALL_OPENS = re.compile(r"""(?i)(?:(,)|[.!?;"'“‘—-]|\b(?:oh|ah|hey|hi|hello|dear|you))[\s_]*\Z""")
_CALL_CLOSES = re.compile(r"[\s_]*(?:(,)|(!)|[.?;:—…]|--)")
_SUBJECTS = ("i", "he", "she")
_REACH = 300  # Code points of narration on either side.


class Clues(NamedTuple):
    speech: Speech
    tag: Note | None  # The subject of "she said".
    beats: list[tuple[Note, float]]  # Who acts nearby, with the log odds that it adds.
    called: Note | None  # Who is addressed by name.
    named: list[Note]  # Everyone named in it.
    to_narrator: bool  # The tag says "to me".
    breaks: int | None  # Paragraphs begun since the last speech of its depth, if that is known.


def find_clues(draft: Draft, speeches: Sequence[Speech]) -> Iterator[Clues]:
    """For speeches of one depth, in order."""
    for number, speech in enumerate(speeches):
        low = speeches[number - 1].end if number else 0
        high = speeches[number + 1].start if number + 1 < len(speeches) else len(draft.story.text)
        paragraph = bisect_right(draft.paragraphs, speech.start)
        breaks = paragraph - bisect_right(draft.paragraphs, low - 1) if draft.paragraphs else None
        own = [note for note in draft.between(speech.start, speech.end) if note.speech is speech]
        named = [note for note in own if note.name and note.single]
        called = next((one for one in named if _is_called(draft, one, speech, own)), None)
        if not speech.depth:
            yield Clues(speech, None, [], called, named, False, breaks)
            continue
        starts = draft.paragraphs[paragraph - 1] if paragraph else 0
        ends = [*draft.paragraphs[paragraph : paragraph + 1], high][0]
        before = _people(draft, max(low, speech.start - _REACH), speech.start, speech)
        after = _people(draft, speech.end, min(high, ends, speech.end + _REACH), speech)
        tag = _tag_after(draft, speech, after) or _tag_before(draft, speech, before, low)
        beats = []
        if subject := _subject(draft, before, last=True):
            apart = subject.mention.start < starts
            # The rest of the last speaker's paragraph says nothing of the next speaker.
            if not (apart and breaks == 1 and number):
                beats.append((subject, 1.5 if apart or breaks is None else 3.0))
        if subject := _subject(draft, after, last=False):
            beats.append((subject, 0.3 if breaks is None else 2.0))
        to_me = any(draft.head(one) == "me" and tag and one.segment == tag.segment for one in after)
        yield Clues(speech, tag, beats, called, named, to_me, breaks)


def _people(draft: Draft, start: int, end: int, speech: Speech) -> list[Note]:
    """The outermost mentions of people in the narration that holds a speech."""
    found: list[Note] = []
    for note in draft.between(start, end):
        inside = found and note.mention.end <= found[-1].mention.end
        if note.speech is speech.within and note.animate and not inside:
            found.append(note)
    return found


def _tag_after(draft: Draft, speech: Speech, after: Sequence[Note]) -> Note | None:
    if not after:
        return None
    text, note = draft.story.text, after[0]
    gap, head = text[speech.end : note.mention.start], draft.head(note)
    stop = text[speech.start : speech.end].rstrip("\"'”’»_ ")[-1:]
    can_be_subject = note.sort == Sort.NOUN or head.lower() in (*_SUBJECTS, "they", "it")
    if note.sort in (Sort.MALE_PLACEHOLDER, Sort.FEMALE_PLACEHOLDER):
        can_be_subject = True
    if not can_be_subject or draft.after(note, 2) in ("'s", "’s"):
        return None
    if _NO_WORDS.fullmatch(gap):
        goes_on = stop == "," or "," in gap or (stop != "." and text[note.mention.start].islower())
        return note if goes_on or (stop != "." and _THEN_SAYS.match(draft.after(note))) else None
    inverted = _INVERTED.fullmatch(gap) and not _PREPOSITION.search(gap)
    return note if inverted and (stop == "," or re.search(_SAYS, gap)) else None


def _tag_before(draft: Draft, speech: Speech, before: Sequence[Note], low: int) -> Note | None:
    lead = draft.story.text[max(low, speech.start - 60) : speech.start].rstrip(" \t\r\n-—\"“'‘")
    if not before or not (lead.endswith((",", ":")) or re.search(rf"{_SAYS}\Z", lead)):
        return None
    sentence = [note for note in before if note.segment == before[-1].segment]
    if before[-1].segment < draft.segment_at(max(low, speech.start - 60) + len(lead) - 1):
        return None
    saying = [note for note in sentence if _THEN_SAYS.match(draft.after(note))]
    saying = [
        note for note in saying if note.sort == Sort.NOUN or draft.head(note).lower() in _SUBJECTS
    ]
    return saying[-1] if saying else _subject(draft, sentence, last=True)


def _subject(draft: Draft, notes: Sequence[Note], last: bool) -> Note | None:
    """The first individual of the nearest sentence that has one who could be its subject."""
    able = [
        note
        for note in notes
        if note.single
        and (
            draft.head(note).lower() in _SUBJECTS
            or note.mention.start == draft.story.starts[note.segment]
            or (note.sort == Sort.NOUN and not _PREPOSITION.search(draft.before(note, 12)))
        )
    ]
    return next((one for one in able if one.segment == able[-1 if last else 0].segment), None)


def _is_called(draft: Draft, note: Note, speech: Speech, own: Sequence[Note]) -> bool:
    """Set off by commas, and not in apposition as in "my friend, Holmes, who"."""
    start = note.mention.start
    if not is_set_off(draft.before(note, 12), draft.after(note, 4), first=start == speech.start):
        return False
    return not any(one.sort == Sort.NOUN and 0 < start - one.mention.end <= 2 for one in own)


def is_set_off(before: str, after: str, *, first: bool) -> bool:
    """Whether a name between these words is called out. It is `first` if it opens the speech."""
    opens, closes = _CALL_OPENS.search(before), _CALL_CLOSES.match(after)
    if not closes or not (opens or first):
        return False
    return bool((opens and (opens[1] or opens[0][0].isalpha())) or closes.lastindex)
