"""The text model's source and shape, which training, conversion and serving must agree on."""

import hashlib
from functools import cache
from pathlib import Path

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
SHIPPED = Path(__file__).parent / "weights"
RANKS = {"grammar": 16, "meaning": 8}
"""Of each adapter."""

MAX_TOKENS = 128
"""Up to here, the published model gives each distance between two tokens an embedding."""
ENTAILED = 1
"""Its three classes are contradicted, entailed and neutral."""


@cache
def version() -> str:
    digest = hashlib.sha256()
    for name in RANKS:
        digest.update((SHIPPED / f"{name}.safetensors").read_bytes())
    # Raise the last number whenever conversion changes what it writes.
    return f"deberta-v3-xsmall-{REVISION[:7]}-{digest.hexdigest()[:12]}-1"
