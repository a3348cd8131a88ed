"""ONNX Runtime sessions, and the device that they run on."""

import os
from pathlib import Path
from typing import TypeAlias

import onnxruntime as ort

from castlist.errors import ModelError
from castlist.runtime.catalog import SHIPPED
from castlist.settings import Device

ort.disable_telemetry_events()

Session: TypeAlias = ort.InferenceSession

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_PROBE = SHIPPED / "text-linker.onnx"  # Any small graph.


def allowed_threads() -> int:
    """The usual way to give a process its share of the cores. With 0 it takes them all."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return int(allowed) if allowed.isdecimal() else 0


def uses_gpu(device: Device) -> bool:
    """A CUDA build lists its provider even with no GPU, so a session is the only sure test."""
    if device == "cpu":
        return False
    installed = _CUDA in ort.get_available_providers()
    if installed:
        ort.preload_dlls()
    works = installed and _CUDA in open_session(_PROBE, gpu=True).get_providers()
    if device == "cuda" and not works:
        cause = "no GPU answers" if installed else "the installed ONNX Runtime cannot use a GPU"
        remedy = "Install onnxruntime-gpu in place of onnxruntime and a CUDA driver, or use the cpu"
        raise ModelError("device cuda", cause, remedy)
    return works


def open_session(
    path: Path, *, gpu: bool = False, threads: int = 0, shared: bool = False
) -> Session:
    """A `shared` one is run by several threads at once, so its own must not wait busily."""
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads or allowed_threads()
    options.log_severity_level = 3
    # Sessions take turns, so one that has finished must not keep a core busy waiting.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.intra_op.allow_spinning", "0" if shared else "1")
    providers = [_CUDA, _CPU] if gpu else [_CPU]
    # On a CPU that fused operator is slower than its two parts.
    slow = set() if gpu else {"SkipLayerNormFusion"}
    return Session(path, options, providers, disabled_optimizers=slow)
