"""The stories of one run and how each stands. It is kept on disk, so that memory stays level."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from castlist.batch import fingerprints
from castlist.batch.corpus import Entry
from castlist.batch.jobs import FAILURES, INDEX, Job, Options, Outcome
from castlist.batch.names import file_names
from castlist.batch.results import Results
from castlist.errors import InputError
from castlist.paths import folded
from castlist.writers.results import CAST

State = Literal["waiting", "kept", "analysed", "failed"]

# Ids, jobs and errors are held as JSON, which can spell any file's name.
_SCHEMA = """
CREATE TEMP TABLE plan (id, name, folded, fingerprint, state, job, error);
CREATE INDEX by_id ON plan (id);
CREATE INDEX by_folded ON plan (folded);
"""


class Plan:
    """As a collection, it is the jobs that are waiting."""

    def __init__(self, results: Results, options: Options) -> None:
        self._results, self._run = results, fingerprints.of_run(options)
        self._query = results.record.execute
        results.record.executescript(_SCHEMA)
        self.counts = Counter[str]()
        self._cleared = False

    def add(self, entry: Entry) -> InputError | None:
        """Gives the reason, if the story has failed already."""
        job, error = entry.job, entry.error
        key = json.dumps(job.id)
        if first := self._query("SELECT job FROM plan WHERE id = ?", [key]).fetchone():
            cause = f"its id, {job.id[:80]}, is also that of {Job.parse(first[0]).source}"
            error = error or InputError(job.source, cause, "Give each story its own")
        name, other = file_names(job.id)
        while self._query("SELECT 1 FROM plan WHERE folded = ?", [folded(name)]).fetchone():
            name, other = other, file_names(f"{other}:{self.counts.total()}")[1]
        fingerprint = fingerprints.of_story(entry, self._run)
        state: State = "kept" if self._results.has(name, fingerprint) else "waiting"
        state = "failed" if error else state
        row = key, name, folded(name), fingerprint, state, job.line()
        why = error and json.dumps(error.args)
        self._query("INSERT INTO plan VALUES (?, ?, ?, ?, ?, ?, ?)", [*row, why])
        self.counts[state] += 1
        return error

    def __len__(self) -> int:
        return self.counts["waiting"]

    def __iter__(self) -> Iterator[Job]:
        query = "SELECT rowid, job, name FROM plan WHERE rowid > ? AND state = 'waiting'"
        last = 0
        while found := self._query(f"{query} ORDER BY rowid LIMIT 1", [last]).fetchone():
            last, job, name = found
            yield replace(Job.parse(job), destination=str((self._results.folder / name).parent))

    def record(self, outcome: Outcome) -> None:
        """An outcome that comes twice, as after a retry, counts once."""
        query = "SELECT rowid, name, fingerprint FROM plan WHERE id = ? AND state = 'waiting'"
        if not (found := self._query(query, [json.dumps(outcome.id)]).fetchone()):
            return
        row, name, fingerprint = found
        state: State = "failed" if outcome.error else "analysed"
        if not outcome.error:
            self._clear_stale()
            self._results.write(name, fingerprint, outcome.files)
        why = outcome.error and json.dumps(outcome.error)
        self._query("UPDATE plan SET state = ?, error = ? WHERE rowid = ?", [state, why, row])
        self.counts["waiting"] -= 1
        self.counts[state] += 1

    def finish(self) -> None:
        """The index comes last, so that it stands for a finished run."""
        self._clear_stale()
        if self.counts["failed"]:
            self._results.write_list(FAILURES, self._lines("state = 'failed'"))
        self._results.write_list(INDEX, self._lines("state != 'failed'"))

    def _clear_stale(self) -> None:
        """Only once there is something to write: settings that cannot run must cost nothing."""
        if not self._cleared:
            self._results.keep_only("SELECT name FROM plan WHERE state = 'kept'")
            self._cleared = True

    def _lines(self, condition: str) -> Iterator[str]:
        query = f"SELECT job, name, error FROM plan WHERE {condition} ORDER BY rowid"
        for written, name, error in self._query(query):
            job = Job.parse(written)
            end = {"error": str(InputError(*json.loads(error)))} if error else {"cast": name + CAST}
            yield json.dumps({"id": job.id, "source": job.source, **end}, ensure_ascii=False) + "\n"
