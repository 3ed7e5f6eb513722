"""Marks with a learned fusion. It needs no torch."""

from collections.abc import Mapping

import numpy as np
import onnxruntime

NAMES = "features"
"""The model's own note of the features that it takes, in order."""


class LearnedFusion:
    def __init__(self, weights: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._names = self._session.get_modelmeta().custom_metadata_map[NAMES].split()

    def mark(self, features: Mapping[str, float], default: float) -> float | None:
        """From 0 to 100. None for a take that lacks a feature, as a typed one does."""
        if not features.keys() >= set(self._names):
            return None
        inputs = np.array([[*(features[name] for name in self._names), default]], np.float32)
        return float(self._session.run(None, {"inputs": inputs})[0][0])
