"""What is given to Label Studio: a labelling config, and tasks."""

import json
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from castlist.annotation.results import Json, Result, fingerprint
from castlist.errors import OutputError
from castlist.writers.files import write_whole
from castlist.writers.report import templates

Files = dict[str, str | bytes]  # By their paths within a folder.
FileName = Annotated[str, Field(pattern=r"^[^/\\\x00]+$")]


class Data(BaseModel):
    """A task's data comes back in the export, so it holds all that reading the export needs."""

    castlist: str  # Which kind of task it is.
    prefilled: str | None = None  # The fingerprint of the prediction.

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for a task that was imported twice, or into two projects."""
        raise NotImplementedError


def one_line(text: str) -> str:
    """Of the same length. A browser drops or joins control characters, which would move spans."""
    return re.sub(r"[\x00-\x1f]", " ", text)


def task(data: Data, predicted: Sequence[Result] | None = None) -> Json:
    """Label Studio fills the screen from one prediction, so every region goes in that one."""
    if predicted is None:
        return {"data": data.model_dump(exclude_none=True)}
    results = [
        one.model_dump(exclude_unset=True) | {"id": f"r{number}"}
        for number, one in enumerate(predicted)
    ]
    return {
        "data": data.model_dump(exclude_none=True) | {"prefilled": fingerprint(predicted)},
        "predictions": [{"model_version": f"castlist {version('castlist')}", "result": results}],
    }


def project_files(screen: str, tasks: Sequence[Json], **shape: object) -> Files:
    config = templates("castlist.annotation").get_template(f"{screen}.xml")
    return {
        f"{screen}-config.xml": config.render(shape),
        f"{screen}-tasks.json": json_lines(tasks),
    }


def json_lines(records: Sequence[Json]) -> str:
    """A JSON list with a record on each line."""
    return "[\n" + ",\n".join(json.dumps(one, ensure_ascii=False) for one in records) + "\n]\n"


def check_unused(folder: Path) -> None:
    """Configs and labels get edited by hand, and an old file must not pass for a new one."""
    if folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*")):
        raise OutputError(folder, "this is not an empty folder", "Name a new one as --out")


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> None:
    check_unused(folder)
    write_whole({folder / name: content for name, content in files.items()})
