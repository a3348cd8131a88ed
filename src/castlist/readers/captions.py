"""Subtitle cues to sentences: rolling repeats removed, turns split, and sentences joined."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from castlist.cues import Caption, parse_cue
from castlist.readers.script import split_directions
from castlist.sentences import is_shortened, split_sentences
from castlist.story import Segment

_DASH = re.compile(r"(?:^|(?<=[.!?\])]) )(?:[-–—](?![-\d])|>>+)\s*")
_LABEL = re.compile(
    r"(?:(?P<plain>[A-Z][\w.'#& ]{1,28}(?:\([^()]*\))?):|\[(?P<boxed>[^\[\]]+)\])\s*"
)
_SILENCE = 3.0  # Seconds. No sentence runs across a longer one.
_UNPUNCTUATED = 8  # Cues, after which a sentence is taken to end.


@dataclass
class _Turn:
    """Words of one speaker with no long pause, and the time of the cue that showed each part."""

    speaker: str | None
    spoken: bool = True
    parts: list[str] = field(default_factory=list)
    times: list[tuple[float, float]] = field(default_factory=list)


def caption_segments(captions: Sequence[Caption]) -> list[Segment]:
    segments = []
    for turn in _turns(list(_without_repeats(captions))):
        text, at = " ".join(turn.parts), 0
        ends = list(accumulate(len(part) + 1 for part in turn.parts))
        cue = parse_cue(turn.speaker) if turn.speaker else None
        for sentence in split_sentences(text):
            start = text.index(sentence, at)
            at = start + len(sentence)
            first, last = (sum(end <= place for end in ends) for place in (start, at - 1))
            segments.append(
                Segment(
                    sentence,
                    speaker=cue.name if cue else None,
                    time=(turn.times[first][0], max(turn.times[first][0], turn.times[last][1])),
                    voice=("voice-over" if cue and cue.voice_over else "speech")
                    if turn.spoken
                    else None,
                    opens_paragraph=start == 0,
                )
            )
    return segments


def _without_repeats(captions: Iterable[Caption]) -> Iterator[Caption]:
    """Rolling captions show each line again above the next, or grow a word at a time.

    Two equal cues are a repeat only where the file rolls: "Oh!" is often said twice.
    """
    shown = [caption for caption in captions if caption.lines]
    fresh = [caption.lines for caption in shown]
    for place in range(1, len(shown)):
        before, caption = shown[place - 1], shown[place]
        if caption.start - before.end > 0.1 or caption.voice not in (None, before.voice):
            continue
        old, new = before.lines, caption.lines
        kept = next((n for n in range(len(new), 0, -1) if old[-n:] == new[:n]), 0)
        fresh[place] = new[kept:]
        whole, grown = " ".join(old), " ".join(new)
        if not kept and grown.startswith(whole + " "):
            fresh[place] = [grown[len(whole) + 1 :]]
    rolled = sum(own != one.lines and bool(own) for own, one in zip(fresh, shown, strict=True))
    rolls = rolled * 5 >= len(shown)
    for place, (own, caption) in enumerate(zip(fresh, shown, strict=True)):
        layered = not own and caption.start == shown[place - 1].start
        yield caption._replace(lines=own) if rolls or layered else caption


def _turns(captions: Sequence[Caption]) -> Iterator[_Turn]:
    """A voice tag holds until the next voice or dash. A written label holds for its sentence."""
    said = "\n".join(_LABEL.sub("", line) for caption in captions for line in caption.lines)
    names = set(re.findall(r"(?<=[a-z,] )[A-Z]\w+", said))
    turn, voice = _Turn(None), None
    for caption in captions:
        voice = caption.voice or voice
        for number, (dashed, label, words) in enumerate(_pieces(caption.lines, names)):
            if dashed and not (caption.voice and number == 0):
                voice = None
            for place, part in enumerate(split_directions(words)):
                if not any(map(str.isalnum, part)):
                    continue
                spoken, opens = place % 2 == 0, place == 0 and (dashed or label)
                runs_on = _runs_on(turn, caption, part, names)
                speaker = label or (turn.speaker if runs_on and not opens else None)
                speaker = (caption.voice or speaker or voice) if spoken else None
                if opens or not runs_on or (spoken, speaker) != (turn.spoken, turn.speaker):
                    yield turn
                    turn = _Turn(speaker, spoken)
                elif turn.parts[-1].endswith(("...", "…")) and part.startswith(("...", "…")):
                    turn.parts[-1], part = turn.parts[-1].rstrip(".…"), part.lstrip(".… ")
                turn.parts.append(part)
                turn.times.append((caption.start, caption.end))
    yield turn


def _runs_on(turn: _Turn, caption: Caption, part: str, names: set[str]) -> bool:
    """Whether the words go on with the turn's last sentence."""
    if not turn.parts or caption.start - turn.times[-1][1] > _SILENCE:
        return False
    last, first = turn.parts[-1], re.findall(r"\w+", part)[0]
    if last[-1] in ",;:" or (last[-1] == "." and is_shortened(last[:-1].rpartition(" ")[2])):
        return len(turn.parts) < 3 * _UNPUNCTUATED
    capital_anyway = first in names or first == "I" or part.isupper()
    unfinished = not first[0].isupper() or (last[-1].isalnum() and capital_anyway)
    return unfinished and len(turn.parts) < _UNPUNCTUATED


def _pieces(lines: Sequence[str], names: set[str]) -> Iterator[tuple[bool, str | None, str]]:
    """Each turn in a cue: whether a dash opens it, its written label, and its words."""
    pieces: list[tuple[bool, str | None, str]] = []
    for line in lines:
        for place, words in enumerate(_DASH.split(line)):
            label, words = _labelled(words, names)
            if place or label or not pieces:
                pieces.append((place > 0, label, words))
            else:
                pieces[-1] = (*pieces[-1][:2], f"{pieces[-1][2]} {words}".strip())
    return (piece for piece in pieces if piece[2])


def _labelled(words: str, names: set[str]) -> tuple[str | None, str]:
    """`[Alba] Hello` and `ALBA: Hello` have a label. `[Laughs] Hello` and `Look: a bird` do not."""
    if match := _LABEL.match(words):
        label = (match["plain"] or match["boxed"]).strip()
        named = label.istitle() and label.split()[-1] in names
        if match["plain"]:
            is_label = named or label.split("(")[0].isupper()
        else:
            sound = not label.istitle() or re.search(r"(?:s|ing|ed)\b", label)
            is_label = named or (not sound and match.end() < len(words))
        if is_label and len(label.split()) <= 4:
            return label, words[match.end() :]
    return None, words
