"""Opens ONNX models for serving."""

from pathlib import Path

import onnxruntime
from llvmlite.binding import get_host_cpu_features


def open_model(path: Path, *, threads: int = 0) -> onnxruntime.InferenceSession:
    """With `threads` 0, the model uses every core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Threads that spin on after one model would take a core from the next, and from the web.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Without VNNI, the fast x86 int8 product saturates and gives wrong sums. With it, the exact
    # product gives the same sums and takes nearly twice as long.
    features = get_host_cpu_features()
    if not (features.get("avx512vnni") or features.get("avxvnni")):
        options.add_session_config_entry("session.x64quantprecision", "1")
    # Every take has another length, so a plan of memory for each would only pile up.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
