"""Opening an ONNX network."""

import os
from pathlib import Path
from typing import Any

from prosody.plumbing.threads import thread_count

_SLOWER_FUSED = ["SkipLayerNormFusion"]


def runtime() -> Any:
    """ONNX Runtime, which unless told otherwise reports to its makers and keeps a device id in the user's home."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read as the library starts
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def open_network(path: Path) -> Any:
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = thread_count(), 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # From bytes, so that the file cannot name others to be read.
    return onnxruntime.InferenceSession(
        path.read_bytes(), options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
    )
