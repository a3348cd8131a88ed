"""The two projects for crime stories, after Frermann, Cohen and Lapata.

The guesses measure a first-time viewer. So a task is one sentence with those before it, and has
nothing that comes later and no prediction. The words are marked afterwards, a page at a time.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from pydantic import Base64Str, BaseModel, Field

from castlist.annotation.project import Data, FileName, Files, one_line, project_files, task
from castlist.annotation.results import Json, digest, span_result
from castlist.annotation.roles import ROLES, Mark
from castlist.errors import InputError
from castlist.story import Segment, Story
from castlist.text.words import split_words

NO_CASE = "none"
_BEFORE = 8  # Sentences shown above the one to judge.
_PAGE = 25  # Sentences. A page ends with a scene if it can.


class Line(BaseModel):
    """A sentence, by its place in a task's text."""

    start: int
    end: int
    speaker: str | None = None
    time: tuple[float, float] | None = None


class Passage(Data):
    episode: FileName
    version: str  # Of the words, so that two drafts of a script are not taken for one.
    total: int = Field(gt=0)  # Sentences in the episode.
    sentence: int = Field(gt=0)  # This task's, or its first.
    text: str
    lines: list[Line] = Field(min_length=1)

    @property
    def key(self) -> tuple[object, ...]:
        return self.castlist, self.episode, self.version, self.sentence


class GuessData(Passage):
    """Encoded, because a project opens on a table of its tasks, which would show what is ahead."""

    castlist: str = "guesses"
    before: Base64Str
    text: Base64Str


class WordsData(Passage):
    castlist: str = "words"


def crime_projects(
    stories: Mapping[str, Story], marks: Mapping[str, Mapping[int, Sequence[Mark]]], cases: int
) -> Files:
    """`marks` pre-fill the words of the stories that have any, by segment."""
    guesses: list[Json] = []
    words: list[Json] = []
    for name, story in stories.items():
        require_words(story)
        places = [n for n, segment in enumerate(story.segments) if any(split_words(segment.text))]
        segments = [story.segments[place] for place in places]
        version = digest("\n".join(one.text for one in segments).encode(errors="replace"))
        episode: Json = {"episode": name, "version": version, "total": len(segments)}
        for number in range(len(segments)):
            before, _ = _lay_out(segments, range(max(number - _BEFORE, 0), number), titled=True)
            text, lines = _lay_out(segments, range(number, number + 1), titled=False)
            shown: Json = {"before": before, "text": text, "lines": lines}
            guesses.append(task(GuessData.model_construct(**episode, **shown, sentence=number + 1)))
        for page in _pages(segments):
            text, lines = _lay_out(segments, page, titled=True)
            predicted = [
                span_result("words", text, line.start + start, line.start + end, role)
                for number, line in zip(page, lines, strict=True)
                for start, end, role in marks.get(name, {}).get(places[number], ())
            ]
            data = WordsData(**episode, sentence=page.start + 1, text=text, lines=lines)
            words.append(task(data, predicted if name in marks else None))
    return project_files("guesses", guesses, cases=cases, no_case=NO_CASE) | project_files(
        "words", words, roles=ROLES
    )


def require_words(story: Story) -> None:
    if not any(any(split_words(segment.text)) for segment in story.segments):
        raise InputError(story.source, "there are no words to label", "Give it text or captions")


def _pages(segments: Sequence[Segment]) -> Iterator[range]:
    start = end = 0
    for _, scene in groupby(segments, lambda segment: segment.scene):
        length = len(list(scene))
        if start < end and end + length - start > _PAGE:
            yield range(start, end)
            start = end
        end += length
        while end - start > _PAGE:
            yield range(start, start + _PAGE)
            start += _PAGE
    yield range(start, end)


def _lay_out(segments: Sequence[Segment], shown: range, titled: bool) -> tuple[str, list[Line]]:
    """A line a sentence, under the titles of scenes. If `titled`, the first always has one."""
    text, lines = "", []
    for number in shown:
        segment = segments[number]
        opens = not number or segments[number - 1].scene != segment.scene
        if segment.scene and (opens or (titled and not text)):
            text += "\n" * bool(text) + f"[{one_line(segment.scene)}]\n"
        text += f"{one_line(segment.speaker)}: " if segment.speaker else ""
        start, end = len(text), len(text) + len(segment.text)
        lines.append(Line(start=start, end=end, speaker=segment.speaker, time=segment.time))
        text += one_line(segment.text) + "\n"
    return text.removesuffix("\n"), lines
