"""The open answers' models and their sources, which training, conversion and serving share."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from assessment.language import layout
from assessment.results import Coverage

SHIPPED = Path(__file__).parent / "weights"
VERDICTS = (Coverage.CONTRADICTED, Coverage.COVERED, Coverage.MISSED)
"""In the order of the key-point model's outputs."""


class Source(NamedTuple):
    repository: str
    revision: str
    size: str


SOURCES = {
    "speech": Source(layout.REPOSITORY, layout.REVISION, "290 MB"),
    "points": Source(
        "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7", "750 MB"
    ),
    "english": Source(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "90 MB",
    ),
    "multilingual": Source(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "480 MB",
    ),
}
ADAPTED = ("speech", "points")


@cache
def version(name: str) -> str:
    """Also the name of the converted model's folder."""
    adapter = (SHIPPED / f"{name}.safetensors").read_bytes() if name in ADAPTED else b""
    digest = hashlib.sha256(SOURCES[name].revision.encode() + adapter).hexdigest()
    # Raise the last number whenever conversion changes what it writes.
    return f"{name}-{digest[:12]}-2"
