"""The folder of models that are ready to run. Once it is filled, nothing needs the network."""

import logging
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from filelock import FileLock
from platformdirs import user_cache_path

from castlist.errors import ModelError
from castlist.runtime.catalog import SHIPPED, Model
from castlist.runtime.hashes import sha256

log = logging.getLogger(__name__)

State = Literal["ready", "absent", "damaged"]


def default_folder() -> Path:
    return Path(os.environ.get("CASTLIST_CACHE") or user_cache_path("castlist", appauthor=False))


@dataclass(frozen=True)
class Store:
    gpu: bool = False  # A GPU runs the float graphs, and a CPU the int8 ones.
    folder: Path = field(default_factory=default_folder)

    def path(self, model: Model) -> Path:
        """Its name changes with whatever it is made from."""
        made_from = model.source.sha256[:8]
        if model.int8:
            made_from += f"-{sha256(SHIPPED / model.file)[:8]}-{self._precision(model)}"
        return (self.folder / model.file).with_stem(f"{Path(model.file).stem}-{made_from}")

    def state(self, model: Model) -> State:
        path = self.path(model)
        try:
            whole = path.with_suffix(".sha256").read_bytes() == sha256(path).encode()
        except OSError:
            return "absent"
        return "ready" if whole else "damaged"

    def ready(self, model: Model) -> Path:
        """The model's file, checked by hash, and made first if it is absent or damaged."""
        path = self.path(model)
        if self.state(model) != "ready":
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                with FileLock(self.folder / "lock"):
                    if self.state(model) != "ready":
                        self._make(model, path)
            except OSError as error:
                cause = f"a model cannot be stored here ({error.strerror or error})"
                remedy = "Free some space, or set CASTLIST_CACHE to a folder that you can write to"
                raise ModelError(self.folder, cause, remedy) from error
        return path

    def _precision(self, model: Model) -> str | None:
        return "float" if self.gpu else model.int8

    def _make(self, model: Model, path: Path) -> None:
        from castlist.runtime import downloads  # Slow to import, and needed once.

        source = downloads.fetch(model.source)
        log.info("Preparing the model that %s. This is done once.", model.job)
        for abandoned in self.folder.glob("partial-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with TemporaryDirectory(prefix="partial-", dir=self.folder) as scratch:
            made = Path(scratch) / model.file
            if model.int8:
                graph = SHIPPED / model.file
                _run("castlist.runtime.building", graph, source, made, self._precision(model))
            elif model.converter:
                _run(model.converter, source, made)
            else:
                shutil.copyfile(source, made)
            path.with_suffix(".sha256").write_text(sha256(made))
            made.replace(path)


def _run(module: str, *arguments: object) -> None:
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode:
        raise OSError((run.stderr.splitlines() or ["the process was stopped"])[-1])
