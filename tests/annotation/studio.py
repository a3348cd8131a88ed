"""What Label Studio does with a project, without its server."""

import json
from pathlib import Path

from typer.testing import CliRunner

from castlist.cli import app

EXPORTS = Path(__file__).parent / "exports"


def annotate(*arguments):
    return (
        CliRunner().invoke(app, ["annotate", *map(str, arguments)], catch_exceptions=False).output
    )


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def choice(name, value):
    return {"type": "choices", "from_name": name, "to_name": "text", "value": {"choices": [value]}}


def span(name, start, end, label):
    value = {"start": start, "end": end, "labels": [label]}
    return {"type": "labels", "from_name": name, "to_name": "text", "value": value}


TICK = choice("checked", "I have checked all of this task")


def annotation(result, user=1, minute=0, **more):
    at = f"2027-01-01T{minute // 60:02}:{minute % 60:02}:00Z"
    return {"result": result, "completed_by": user, "created_at": at, "updated_at": at, **more}


def predicted(task):
    return task["predictions"][0]["result"]


def confirmed(task):
    return [annotation([*predicted(task), TICK])]


def export(path, tasks, answer=confirmed):
    done = [{"id": n, **task, "annotations": answer(task)} for n, task in enumerate(tasks, 1)]
    path.write_text(json.dumps(done))
    return path
