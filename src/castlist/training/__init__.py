"""The recipes for every shipped weight. They need the `train` extra."""

import castlist.runtime  # noqa: F401  (turns ONNX Runtime's telemetry off before anything loads it)
