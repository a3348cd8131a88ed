"""Who speaks each quotation, and so who "I" and "you" are.

The likeliest speakers of a whole conversation are found together, so that one "said Ida" settles
the untagged turns before and after it. The odds here are set by hand, not fitted.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from castlist.text.clues import Clues, find_clues
from castlist.text.draft import NARRATOR, Draft, Note
from castlist.text.lexicon import Sort, word_set

# The chance that the next speech is by the same speaker, by the listener, or by someone else.
_CONTINUED = (1.0, 1e-4, 1e-4)
_SAME_PARAGRAPH = (0.94, 0.04, 0.02)
_NEXT_PARAGRAPH = (0.015, 0.835, 0.15)
_AFTER_A_TAG = (0.7, 0.22, 0.08)  # Where paragraphs are not marked.
_AFTER_NARRATION = (0.3, 0.45, 0.25)
_AFTER_A_WHILE = (0.2, 0.2, 0.6)
_A_WHILE = 700  # Code points.
_AROUND = 8  # Speeches on either side, whose clues give the candidates.
_CANDIDATES = 6
_CERTAIN, _GUESS = 14.0, 0.4  # In log odds.
# "Said the girl" is anyone who is a girl, but "said the waiter" is the waiter.
_ANYONE = word_set(
    "man woman girl boy lady gentleman fellow child youth friend companion other latter former "
    "visitor client stranger host hostess"
)

State = tuple[int | None, int | None]  # The speaker and the listener.


def attribute(draft: Draft) -> None:
    """From the outside in, since "said I" in a speech is whoever makes that speech."""
    judge = _Judge(draft)
    for depth in sorted({speech.depth for speech in draft.speeches}):
        speeches = [speech for speech in draft.speeches if speech.depth == depth]
        clues = list(find_clues(draft, speeches))
        if depth:
            odds = [judge.odds(one) for one in clues]
            for one, speaker in zip(clues, _likeliest(draft, clues, odds), strict=True):
                one.speech.owners = () if speaker is None else (speaker,)
                one.speech.sure = bool(one.tag and one.tag.name)
                if one.tag and speaker is not None and not (one.tag.name or one.tag.pin):
                    one.tag.owner = speaker
        _follow_the_speakers(draft, clues)


@dataclass
class _Odds:
    """The log odds that one speech's clues give each owner."""

    genders: Mapping[int, float]
    guess: int | None  # The fold's.
    known: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    she: float = 0.0
    teller: int | None = None  # Who says "he said", and so cannot be him.

    def of(self, owner: int | None) -> float:
        if owner is None:
            return -3.0
        unlike = min(self.she * self.genders.get(owner, 0), 0)
        known = self.known.get(owner, 0) + _GUESS * (owner == self.guess)
        return known + 7 * unlike - 7 * (owner == self.teller)


class _Judge:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._genders = draft, draft.genders()
        self._guesses = {note.mention.start: note.owner for note in draft.turns}
        self._strangers: dict[str, int] = defaultdict(lambda: next(draft.unused))

    def odds(self, clues: Clues) -> _Odds:
        speech, tag = clues.speech, clues.tag
        guess = None if tag or speech.continued else self._guesses.get(speech.start)
        odds = _Odds(self._genders, guess)
        for note, weight in clues.beats:
            odds.known[note.owner] += weight * (1 if note.name or note.sort == Sort.ME else 0.7)
        for note in clues.named:
            odds.known[note.owner] = -3
        if speech.within:
            # Words that are cited without a tag are most often the speaker's own, or nobody's.
            odds.known |= {one: odds.known[one] + 0.1 for one in speech.within.owners}
            # The person who is being told the story is seldom in it.
            odds.known |= {one: odds.known[one] - 4 for one in speech.within.listeners}
        for note in self._draft.between(speech.start, speech.end):
            if note.pin and note.sort == Sort.ME and note.speech is speech:
                odds.known[note.owner] = 2 * _CERTAIN
        if not tag:
            return odds
        head = self._draft.head(tag).lower()
        if tag.name or tag.pin or tag.sort not in (Sort.NOUN, Sort.HE, Sort.SHE) or not tag.single:
            odds.known[tag.owner] = _CERTAIN
            return odds
        odds.she = math.tanh(tag.she / 2)
        odds.teller = [*(speech.within.owners if speech.within else ()), NARRATOR][0]
        if tag.sort != Sort.NOUN or head in _ANYONE:
            odds.known[tag.owner] += 2.0 if tag.owner < NARRATOR else 1.5
        elif tag.owner > NARRATOR:
            odds.known[tag.owner] = _CERTAIN
        else:  # The fold says that "the waiter" has a name, but it may be someone new.
            odds.known[tag.owner] += 6
            odds.known[self._stranger(tag, head)] += 5
        return odds

    def _stranger(self, tag: Note, head: str) -> int:
        start = tag.mention.start
        near = self._draft.between(start - 3 * _A_WHILE, start + 3 * _A_WHILE)
        alike = (n for n in near if n.owner > NARRATOR and self._draft.head(n).lower() == head)
        return next((note.owner for note in alike), self._strangers[head])


def _likeliest(draft: Draft, clues: Sequence[Clues], odds: Sequence[_Odds]) -> list[int | None]:
    """Viterbi's algorithm over pairs of a speaker and a listener."""
    paths: dict[State, float] = {(None, None): 0.0}
    pointers: list[dict[State, State]] = []
    tagged = Counter(one.tag.owner for one in clues if one.tag and one.tag.owner <= NARRATOR)
    usual = {owner: 2 * times / tagged.total() for owner, times in tagged.most_common(2)}
    for number, own in enumerate(clues):
        same, reply, other = _turn_taking(draft, clues[number - 1] if number else None, own)
        shares = _candidates(clues, odds, number, usual)
        called = own.called.owner if own.called else None
        scores: dict[State, float] = {}
        pointers.append({})
        for state, score in sorted(paths.items(), key=lambda path: -path[1])[:16]:
            last, listener = state
            for speaker in dict.fromkeys([*shares, *(one for one in state if one is not None)]):
                chance = (other + reply * (listener is None)) * shares.get(speaker, 0.01)
                if speaker is not None and speaker in state:
                    chance = same if speaker == last else reply + chance
                hearer = listener if speaker == last else last
                total = score + math.log(chance) + odds[number].of(speaker)
                if called is not None and called != speaker:
                    total, hearer = total + (called == hearer), called
                if total > scores.get((speaker, hearer), -math.inf):
                    scores[speaker, hearer], pointers[-1][speaker, hearer] = total, state
        paths = scores
    state, speakers = max(paths, key=paths.__getitem__), []
    for back in reversed(pointers):
        speakers.append(state[0])
        state = back[state]
    return speakers[::-1]


def _candidates(
    clues: Sequence[Clues], odds: Sequence[_Odds], number: int, usual: Mapping[int, float]
) -> dict[int | None, float]:
    """Those whom the nearby clues point to, each with a share of the chance of a new speaker."""
    weights: dict[int, float] = defaultdict(float, usual)
    here, own = clues[number].speech.start, odds[number]
    for near in range(max(number - _AROUND, 0), min(number + _AROUND + 1, len(clues))):
        closeness = 1 / (1 + abs(near - number) / 2 + abs(clues[near].speech.start - here) / 1000)
        for owner, value in odds[near].known.items():
            if value > 0:
                weights[owner] += closeness * min(value, 4) * (1 if owner < 0 else 0.5)
        if called := clues[near].called:
            weights[called.owner] += 2 * closeness
    if own.guess is not None:
        weights[own.guess] += 0.1
    kept = sorted(weights, key=lambda owner: -weights[owner])[:_CANDIDATES]
    kept += [owner for owner, value in own.known.items() if value > 0 and owner not in kept]
    total = sum(weights[owner] for owner in kept)
    return {owner: weights[owner] / total for owner in kept} or {None: 1.0}


def _turn_taking(draft: Draft, last: Clues | None, own: Clues) -> tuple[float, float, float]:
    if last is None:
        return _AFTER_A_WHILE
    gap = draft.story.text[last.speech.end : own.speech.start]
    if own.speech.continued:
        return _CONTINUED
    if own.breaks == 0:
        return _SAME_PARAGRAPH if len(gap) < _A_WHILE else _AFTER_NARRATION
    if len(gap) > _A_WHILE or not _same_scene(draft, last, own):
        return _AFTER_A_WHILE
    if own.breaks == 1 or not any(map(str.isalpha, gap)):
        return _NEXT_PARAGRAPH
    only_a_tag = last.tag and draft.segment_at(own.speech.start - 2) <= last.tag.segment
    if own.breaks is None and only_a_tag:
        return _SAME_PARAGRAPH if gap.rstrip().endswith((",", ";")) else _AFTER_A_TAG
    return _AFTER_NARRATION


def _same_scene(draft: Draft, one: Clues, other: Clues) -> bool:
    first, second = (draft.segment_at(own.speech.start) for own in (one, other))
    return draft.story.segments[first].scene == draft.story.segments[second].scene


def _follow_the_speakers(draft: Draft, clues: Sequence[Clues]) -> None:
    for number, own in enumerate(clues):
        if not (speech := own.speech).owners:
            continue
        near = [_neighbour(draft, clues, number, step) for step in (-1, 1)]
        called = [own.called.owner] if own.called else []
        listeners = [one for one in called or near if one is not None and one not in speech.owners]
        speech.listeners = listeners or (clues[number - 1].speech.listeners * speech.continued)
        for note in draft.between(speech.start, speech.end):
            if note.speech is not speech or note.pin:
                continue
            if note.sort == Sort.ME:
                note.owner = speech.owners[0]
            elif note.sort == Sort.YOU and speech.listeners and note.owner not in speech.listeners:
                to_many = not note.single and not called
                note.owner = note.owner if to_many else speech.listeners[0]


def _neighbour(draft: Draft, clues: Sequence[Clues], number: int, step: int) -> int | None:
    """The nearest other speaker of the same conversation, before or after."""
    own = clues[number]
    for place in range(number + step, min(max(number + 12 * step, -1), len(clues)), step):
        first, second = sorted((clues[place - step], clues[place]), key=lambda c: c.speech.start)
        if second.speech.start - first.speech.end > _A_WHILE or not _same_scene(
            draft, first, second
        ):
            break
        if (owners := clues[place].speech.owners) and owners != own.speech.owners:
            return owners[0]
    return None
