"""The answers of both passes, in the layout of the CSI corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from castlist.annotation.crime_tasks import NO_CASE, GuessData, Line, Passage
from castlist.annotation.export import Answer, by_annotator, preferred
from castlist.annotation.project import Files
from castlist.annotation.results import chosen
from castlist.annotation.roles import OTHER, PERPETRATOR, ROLES, SUSPECT
from castlist.errors import InputError
from castlist.text.words import Word, covering, split_words

_GOLD = {"killer_gold": PERPETRATOR, "other_gold": OTHER, "suspect_gold": SUSPECT}
_COLUMNS = ("caseID", "sentID", "speaker", "word", *_GOLD, "human_guess", "start_time", "end_time")


class _Sentence(NamedTuple):
    """What a pass that was not made would have given is None."""

    line: Line
    words: list[Word]
    roles: dict[int, str] | None = None  # By the word's place.
    guess: bool | None = None
    case: str | None = None


def crime_labels(answers: Sequence[Answer[Passage]], notes: Counter[str]) -> Files:
    """Every set of an episode has the same sentences, so that agreement can pair them."""
    episodes = defaultdict(list)
    for one in answers:
        episodes[one.data.episode].append(one)
    several, files = len(by_annotator(answers)) > 1, Files()
    for episode, own in sorted(episodes.items()):
        if other := next((one for one in own if one.data.version != own[0].data.version), None):
            cause = f"task {other.task} is of another version of {episode} than other tasks are"
            raise InputError(other.path, cause, "Label one version in both passes")
        sentences = _both_passes(preferred(own), episode, notes)
        cases = [sentence.case or "1" for sentence in sentences]
        notes[f"{episode}: sentences of no case, left out"] += cases.count(NO_CASE)
        if sentences:
            notes[f"{episode}: sentences with no guess, taken as case 1"] += sum(
                sentence.guess is None for sentence in sentences
            )
            folder = "guesses-only" if sentences[0].roles is None else "labels"
            files[f"{folder}/{episode}.tsv"] = _table(sentences, cases)
        for name, theirs in by_annotator(own).items():
            whose = f"{episode}, annotator {name}"
            notes[f"{whose}: guesses made or changed after a later one"] += _hindsight(theirs)
            if several and (sentences := _both_passes(theirs, whose, notes)):
                files[f"annotator-{name}/{episode}.tsv"] = _table(sentences, cases)
                notes[f"{whose}: sentences with one pass only, so that one κ means nothing"] += sum(
                    sentence.guess is None or sentence.roles is None for sentence in sentences
                )
    return files


def _both_passes(
    answers: Sequence[Answer[Passage]], whose: str, notes: Counter[str]
) -> list[_Sentence]:
    """A pass counts only if it is whole: a sentence that nobody judged is not a "no"."""
    passes: dict[str, dict[int, _Sentence]] = {"guesses": {}, "words": {}}
    for one in answers:
        with one.reading():
            read = _guessed(one) if isinstance(one.data, GuessData) else _marked(one)
            passes[one.data.castlist].update(enumerate(read, one.data.sentence))
    numbers = range(1, answers[0].data.total + 1)
    for name, done in passes.items():
        if done and (first := next((n for n in numbers if n not in done), None)):
            note = f"{whose}: the {name} are left out. Sentences to do, from number {first}"
            notes[note] = len(numbers) - len(done)
            done.clear()
    guesses, words = passes.values()
    if guesses and words:
        return [guesses[number]._replace(roles=words[number].roles) for number in numbers]
    return [sentence for _, sentence in sorted((guesses or words).items())]


def _words(data: Passage, line: Line) -> list[Word]:
    return list(split_words(data.text[line.start : line.end]))


def _guessed(answer: Answer[Passage]) -> Iterator[_Sentence]:
    guess, case = chosen(answer.results, "guess", ("no", "yes")), chosen(answer.results, "case")
    if case and case != NO_CASE and not case.isdecimal():
        raise ValueError(f"the case {case!r} is not a number")
    if guess and case:
        line = answer.data.lines[0]
        yield _Sentence(line, _words(answer.data, line), guess=guess == "yes", case=case)


def _marked(answer: Answer[Passage]) -> Iterator[_Sentence]:
    """A word has one role: that of the shortest span on it, and of equal spans the gravest."""
    spans = []
    for one in answer.results:
        for role in one.value.labels if one.from_name == "words" else ():
            if role not in ROLES:
                raise ValueError(f"the label {role!r} is not one of {', '.join(ROLES)}")
            spans.append((*one.span(answer.data.text), role))
    spans.sort(key=lambda span: (span[1] - span[0], ROLES.index(span[2])), reverse=True)
    for line in answer.data.lines:
        words, roles = _words(answer.data, line), dict[int, str]()
        for start, end, role in spans:
            places = range(*covering(words, start - line.start, end - line.start))
            # Selecting "I" takes in the "'m" of "I'm", which refers to nobody.
            proper = [place for place in places if words[place].text[0].isalnum()]
            roles |= dict.fromkeys(proper or (places if line.start <= start else ()), role)
        yield _Sentence(line, words, roles)


def _hindsight(answers: Sequence[Answer[Passage]]) -> int:
    guesses = [one for one in answers if isinstance(one.data, GuessData)]
    guesses.sort(key=lambda one: -one.data.sentence)
    seen = accumulate((one.created for one in guesses), min)
    return sum(one.updated > later for one, later in zip(guesses[1:], seen, strict=False))


def _table(sentences: Sequence[_Sentence], cases: Sequence[str]) -> str:
    rows, counts = [list(_COLUMNS)], Counter[str]()
    for sentence, agreed in zip(sentences, cases, strict=True):
        if agreed == NO_CASE:
            continue
        case = sentence.case if sentence.case and sentence.case != NO_CASE else agreed
        # What begins a formula in a spreadsheet begins no name. Among words it stands alone.
        speaker = " ".join((sentence.line.speaker or "").split()).lstrip('=+-@" ') or "None"
        times = [_clock(time) for time in sentence.line.time or ()] or ["", ""]
        for place, word in enumerate(sentence.words):
            gold = _gold(sentence.roles, place)
            guess = "" if sentence.guess is None else "NY"[sentence.guess]
            rows.append([case, str(counts[case]), speaker, word.text, *gold, guess, *times])
        counts[case] += 1
    return "".join("\t".join(row) + "\n" for row in rows)


def _gold(roles: Mapping[int, str] | None, place: int) -> list[str]:
    return ["" if roles is None else "NY"[roles.get(place) == role] for role in _GOLD.values()]


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
