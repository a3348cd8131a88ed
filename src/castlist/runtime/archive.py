"""A trained model or a saved state in one safetensors file: arrays, and JSON about them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from castlist.errors import InputError

FORMAT = 1


class Archive(NamedTuple):
    kind: str
    about: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]

    def to_bytes(self) -> bytes:
        header = json.dumps({"format": FORMAT, "kind": self.kind, "about": self.about})
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        return save(arrays, {"castlist": header})


def read_archive(path: Path, *kinds: str) -> Archive:
    try:
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()["castlist"])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version, archive = header["format"], Archive(header["kind"], header["about"], arrays)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        cause = "this is no file that castlist saved, or it is missing or damaged"
        raise InputError(path, cause, "Check the path, or make the file again") from error
    if version > FORMAT:
        raise InputError(path, "a later castlist saved this file", "Upgrade castlist")
    if archive.kind not in kinds:
        cause = f"the file is of the kind “{archive.kind}”"
        raise InputError(path, cause, f"Give one of the kind “{'” or “'.join(kinds)}”")
    return archive
