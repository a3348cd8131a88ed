"""Label Studio's JSON exports, down to one answer for each task and annotator."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from natsort import natsort_key
from pydantic import AfterValidator, BaseModel, BeforeValidator

from castlist.annotation.project import Data
from castlist.annotation.results import CHECKED, Json, Result, chosen, fingerprint
from castlist.errors import InputError
from castlist.readers.files import checked, parse_json, read_text

D = TypeVar("D", bound=Data, covariant=True)

_EXPORT = "Export the project from Label Studio as JSON, not JSON-MIN"
_Moment = Annotated[datetime, AfterValidator(lambda at: at.replace(tzinfo=at.tzinfo or UTC))]
_NEVER = datetime.min.replace(tzinfo=UTC)


def _user(user: object) -> object:
    """Some exports give the whole user. Only the number goes into the labels."""
    return (user.get("id") if isinstance(user, dict) else user) or 0


class _Annotation(BaseModel):
    result: list[Result]
    completed_by: Annotated[int, BeforeValidator(_user)] = 0
    was_cancelled: bool = False
    ground_truth: bool = False
    created_at: _Moment = _NEVER
    updated_at: _Moment = _NEVER


class _Task(BaseModel):
    id: int | None = None
    data: Json
    annotations: list[_Annotation] = []


@dataclass(frozen=True)
class Answer(Generic[D]):
    data: D
    results: Sequence[Result]
    annotator: str
    ground_truth: bool
    unchanged: bool  # The annotator confirmed the prediction as it stood.
    created: datetime
    updated: datetime
    path: Path
    task: int

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            cause = f"in task {self.task}, {error}"
            raise InputError(self.path, cause, "Correct it in Label Studio") from error


def read_exports(
    paths: Sequence[Path], shapes: Mapping[str, type[Data]], notes: Counter[str]
) -> list[Answer[Data]]:
    """`notes` counts what is left out. Predictions and drafts are never looked at."""
    tasks, found = set(), list[Answer[Data]]()
    for path in paths:
        for number, task in enumerate(_tasks(path), 1):
            data = _data(task, shapes, path)
            tasks.add(data.key)
            found += _answers(task.annotations, data, path, task.id or number, notes)
    found.sort(key=lambda one: one.updated)
    # An annotation may be in an older export too.
    distinct = list({(one.data.key, one.annotator, one.created): one for one in found}.values())
    ranked = sorted(_told_apart(distinct, paths), key=lambda one: (one.ground_truth, one.updated))
    latest = list({(one.data.key, one.annotator): one for one in ranked}.values())
    notes["Annotations that their annotator made again, left out"] = len(ranked) - len(latest)
    notes["Tasks with no annotation, left out"] = len(tasks - {one.data.key for one in latest})
    notes["Predictions confirmed without a change"] = sum(one.unchanged for one in latest)
    return latest


def _answers(
    annotations: Sequence[_Annotation], data: Data, path: Path, task: int, notes: Counter[str]
) -> Iterator[Answer[Data]]:
    for one in annotations:
        unchanged = fingerprint(one.result) == data.prefilled
        if one.was_cancelled or not one.result:
            notes["Skipped or empty annotations, left out"] += 1
        elif unchanged and not chosen(one.result, CHECKED):
            notes["Copies of a prediction that nobody confirmed, left out"] += 1
        else:
            made = str(one.completed_by), one.ground_truth, unchanged
            yield Answer(data, one.result, *made, one.created_at, one.updated_at, path, task)


def _tasks(path: Path) -> list[_Task]:
    text = read_text(path)
    if not text.lstrip().startswith("["):
        raise InputError(path, "this is not a list of tasks", _EXPORT)
    return checked(list[_Task], parse_json(text, path), path, _EXPORT)


def _data(task: _Task, shapes: Mapping[str, type[Data]], path: Path) -> Data:
    remedy = "Export a project whose tasks came from `castlist annotate`"
    shape = shapes.get(str(task.data.get("castlist")))
    if not shape:
        raise InputError(path, "it has a task that castlist did not write", remedy)
    return checked(shape, task.data, path, remedy)


def _told_apart(answers: Sequence[Answer[Data]], paths: Sequence[Path]) -> list[Answer[Data]]:
    """A user who did one task in two exports is two people, each user 1 of their own server."""
    places = defaultdict(set)
    for one in answers:
        places[one.annotator, one.data.key].add(one.path)
    shared = {annotator for (annotator, _), own in places.items() if len(own) > 1}
    used = {(one.annotator, one.data.castlist, one.path) for one in answers}

    def named(one: Answer[Any]) -> str:
        own = [path for path in paths if (one.annotator, one.data.castlist, path) in used]
        return f"{one.annotator}.{own.index(one.path) + 1}"

    return [replace(a, annotator=named(a)) if a.annotator in shared else a for a in answers]


def by_annotator(answers: Sequence[Answer[D]]) -> dict[str, list[Answer[D]]]:
    names = sorted({one.annotator for one in answers}, key=natsort_key)
    return {name: [one for one in answers if one.annotator == name] for name in names}


def preferred(answers: Sequence[Answer[D]]) -> list[Answer[D]]:
    """For each task the answer starred as ground truth, or else that of whoever did most."""
    ranked = [
        a for own in sorted(by_annotator(answers).values(), key=len, reverse=True) for a in own
    ]
    best: dict[object, Answer[D]] = {}
    for one in sorted(ranked, key=lambda one: not one.ground_truth):
        best.setdefault(one.data.key, one)
    return list(best.values())
