"""Give each name to its bearer. Every other mention follows the name before it in its entity.

So a pronoun that the fold linked wrongly is one wrong mention, and fuses nobody.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from castlist.text.draft import NARRATOR, Draft, Note
from castlist.text.lexicon import Sort, word_set
from castlist.text.names import Name, plain_word
from castlist.text.people import Form, Person, bearers
from castlist.text.words import split_words

_AGE = re.compile(r"(?i)^(?:(?:young|younger|old|older|adult|teen|teenage|little|baby|elderly) )+")
_ARTICLE = re.compile(r"(?i)^(?:the|an?) ")
_ANYONE = word_set("man woman boy girl lady guy kid child couple son daughter brother sister")
_RANKS = word_set("king queen prince princess captain colonel inspector professor doctor general")
_OFTEN = 4  # Uses that make a description such as "the Hatter" as good as a name.
_SILENCE, _WELL_KNOWN = 3000, 5  # In code points, and in uses of a name.
_NATION = re.compile(r"\w+(?:man|[ic]an|ese)")


def settle_names(draft: Draft) -> None:
    _doubt_lower_case(draft)
    named = {note: note.name for note in draft.notes if note.name and _is_anchor(note, note.name)}
    labels = _label_names(draft, named)
    named |= dict(_described(draft, named, labels))
    uses: dict[Name, list[Note | str]] = defaultdict(list)
    forms: dict[Name, Form] = {}
    for note in sorted(named, key=lambda note: note.mention):
        form = forms.setdefault(named[note], Form(named[note], personal=note.animate))
        form.places.append(note.mention.start)
        form.narrated.update([] if note.speech else [note.mention.start])
        form.she += note.she
        form.sentences.add(note.segment)
        form.entities.add(note.entity)
        uses[form.name].append(note)
    for label, segment in _speaking(draft):
        form = forms.setdefault(labels[label], Form(labels[label]))
        form.places.append(draft.story.starts[segment])
        form.scenes.add(draft.story.segments[segment].scene)
        uses[form.name].append(label)
    owners: dict[Person, int] = {}
    anchors = {note: NARRATOR for note in draft.notes if note.sort == Sort.ME and not note.speech}
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for name, meant in bearers(forms.values()).items():
        for use, person in zip(uses[name], meant, strict=True):
            owner = owners.setdefault(person, NARRATOR - 1 - len(owners))
            if isinstance(use, Note):
                anchors[use] = owner
            else:
                votes[use][owner] += 1
    draft.labels = {label: own.most_common(1)[0][0] for label, own in votes.items()}
    for speech in draft.speeches:
        if not speech.depth:
            cast = draft.speakers[draft.segment_at(speech.start)]
            speech.owners = tuple(dict.fromkeys(draft.labels[label] for label in cast))
    for note in draft.turns:
        if note.sort == Sort.SPEAKER:
            anchors[note] = draft.labels[draft.speakers[note.segment][0]]
    _pin(draft, anchors)
    _follow(draft, anchors)
    draft.join(_abbreviated(draft, named))


def _speaking(draft: Draft) -> Iterator[tuple[str, int]]:
    return ((label, segment) for segment, own in enumerate(draft.speakers) for label in own)


def _doubt_lower_case(draft: Draft) -> None:
    """Where names have capitals, a word without one is no name, whatever the model thinks."""
    names = [note for note in draft.notes if note.name]
    lower = [note for note in names if draft.head(note).islower()]
    if len(lower) * 10 < len(names):
        for note in lower:
            note.name = None


def _is_anchor(note: Note, name: Name) -> bool:
    """A bare "Mother" or "sir" is somebody else in each mouth."""
    return bool(name.parts or name.title in _RANKS) and (note.single or not note.animate)


def _pin(draft: Draft, anchors: dict[Note, int]) -> None:
    """Each label is the person who bears most of its names, or failing that someone new."""
    notes = [note for note in draft.notes if note.pin]
    votes = Counter((note.pin, anchors[note]) for note in notes if note in anchors)
    owners: dict[str | None, int] = {}
    for (label, owner), _ in votes.most_common():
        if owner not in owners.values():
            owners.setdefault(label, owner)
    lowest = min([NARRATOR, *anchors.values(), *draft.labels.values()])
    for note in notes:
        anchors[note] = owners.setdefault(note.pin, lowest - 1 - len(owners))
    draft.pinned = set(owners.values())


def _follow(draft: Draft, anchors: dict[Note, int]) -> None:
    """In a long story an entity gathers strangers. After a long silence, a mention goes back only
    to a well-known name or to the same description."""
    entities = defaultdict(list)
    for note in sorted((*draft.notes, *draft.turns), key=lambda note: note.mention.head):
        entities[note.entity].append(note)
    uses = Counter(anchors.values())
    for entity, notes in entities.items():
        owner: int | None = None
        described: dict[str, int] = {}
        for number, run in enumerate(_runs(notes)):
            if own := [anchors[note] for note in run if note in anchors]:
                owner = own[0]
            elif owner is None or uses[owner] < _WELL_KNOWN:
                nouns = Counter(draft.head(n).lower() for n in run if n.sort == Sort.NOUN)
                fresh = next(draft.unused) if number else entity
                owner = (
                    described.setdefault(max(nouns, key=nouns.__getitem__), fresh)
                    if nouns
                    else fresh
                )
            for note in run:
                note.owner = owner = anchors.get(note, owner)


def _runs(notes: list[Note]) -> Iterator[list[Note]]:
    starts = [note.mention.start for note in notes]
    cuts = [n for n in range(1, len(notes)) if starts[n] - starts[n - 1] > _SILENCE]
    return (notes[start:end] for start, end in pairwise([0, *cuts, len(notes)]))


def _label_names(draft: Draft, named: dict[Note, Name]) -> dict[str, Name]:
    """YOUNG WILL is Will and DON PRICE is Don, but OLD MAN and WILL'S DATE are only themselves."""
    proper = {
        name.parts[-1]
        for note, name in named.items()
        if name.parts and draft.head(note).istitle() and not _ARTICLE.match(_words(draft, note))
    }
    labels = dict.fromkeys(label for label, _ in _speaking(draft))
    roles = {_role(label) for label in labels}
    names = {}
    for label in labels:
        ageless = _AGE.sub("", label)
        same = _role(ageless) in roles and ageless.lower() not in _ANYONE
        words = [word.text.upper() for word in split_words(ageless)] or ["?"]
        name, role = Name.parse(words), _role(ageless if same else label)
        is_name = (name.title and name.parts) or proper.intersection(name.parts)
        describes = {"'S", "OF", "#", "THE"}.intersection(words) or words[-1].isdigit()
        names[label] = name if is_name and not describes else Name("", (role,))
    return names


def _role(words: str) -> str:
    plain = (plain_word(word) for word in _ARTICLE.sub("", words).split())
    return " ".join(filter(None, plain)) or words


def _words(draft: Draft, note: Note) -> str:
    return " ".join(draft.story.text[note.mention.start : note.mention.head[1]].split())


def _described(
    draft: Draft, named: dict[Note, Name], labels: dict[str, Name]
) -> Iterator[tuple[Note, Name]]:
    """Descriptions that serve as names: a script's roles, "the Hatter", and a fable's "the fox"."""
    roles = defaultdict(set)
    for label, segment in _speaking(draft):
        roles[draft.story.segments[segment].scene].add(labels[label])
    has_name = {note.entity for note in named}
    known = {name.parts[-1:] for name in named.values()}
    common = defaultdict(list)
    for note in draft.notes:
        if note.sort != Sort.NOUN:
            continue
        words, head = _words(draft, note), draft.head(note)
        role = Name("", (_role(words),))
        if role in roles[draft.story.segments[note.segment].scene] and (
            note.name or not note.speech
        ):
            yield note, role
        elif note not in named and note.single and note.animate and _ARTICLE.match(words):
            if head.istitle():
                common[Name.parse([word.text for word in split_words(words)])].append(note)
            elif note.kinds[1] > 0.5 and words.lower().startswith("the "):
                common[Name("", (plain_word(head),))].append(note)
    for name, notes in common.items():
        nameless = sum(note.entity not in has_name for note in notes)
        capital = draft.head(notes[0]).istitle()
        # "The Gryphon" is a name, but "the Italian" and "the dog" may have another.
        own_name = capital and not _NATION.fullmatch("".join(name.parts))
        often = len(notes) >= _OFTEN and (own_name or nameless * 1.5 >= len(notes))
        if often or (own_name and name.parts and name.parts[-1:] in known):
            for note in notes:
                note.name = name if capital else note.name
                yield note, name


def _abbreviated(draft: Draft, named: dict[Note, Name]) -> Iterator[tuple[int, int]]:
    """Fan transcripts cut labels to four letters: RACH is Rachel and MNCA is Monica."""
    mentioned = {note.owner for note in named}
    silent = {
        name.parts[0]: note.owner
        for note, name in named.items()
        if name.parts and note.owner not in draft.labels.values()
    }
    short = [label for label in draft.labels if len(label) == 4 and label.isalpha()]
    if len(short) < max(3, 0.7 * len(draft.labels)):
        return
    counts = Counter(note.owner for note in named)
    for label in short:
        letters = re.compile(".*".join(label.lower()))
        if fitting := [owner for part, owner in silent.items() if letters.match(part)]:
            best = max(fitting, key=counts.__getitem__)
            if draft.labels[label] not in mentioned or counts[best] > counts[draft.labels[label]]:
                yield draft.labels[label], best
