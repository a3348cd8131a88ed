"""Model files, ONNX graphs and devices."""

import os

# ONNX Runtime's official builds send usage events unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
