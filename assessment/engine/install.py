"""Fetches and converts a published model, once. Run as a command, the speech model."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from assessment.engine.layout import REPOSITORY, REVISION, speech_model_dir


class ModelUnavailable(RuntimeError):
    """A model could not be downloaded or converted."""


def ensure_speech_model() -> Path:
    """The folder of the converted model. Needs the network only until it first succeeds."""
    return ensure_converted(speech_model_dir(), download, "assessment.engine.convert")


def download() -> Path:
    return checkpoint(REPOSITORY, REVISION, "2.4 GB")


def ensure_converted(target: Path, fetch: Callable[[], Path], converter: str) -> Path:
    """`target`, which the module `converter` writes from the fetched folder if it is missing."""
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                convert(fetch(), target, converter)
    return target


def checkpoint(repository: str, revision: str, size: str) -> Path:
    """The folder of a published checkpoint, through the Hugging Face cache."""
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(repository, "tokenizer.json", revision=revision)
        return Path(hf_hub_download(repository, "model.safetensors", revision=revision)).parent
    except Exception as error:  # The hub, its HTTP client and the disk share no base class.
        raise ModelUnavailable(
            f"Could not download {repository} ({size}). Check the network and the free disk "
            f"space, and run the command again. {error}"
        ) from error


def convert(source: Path, target: Path, converter: str) -> None:
    """The folder gets its name last, so an interrupted run never looks finished."""
    for abandoned in target.parent.glob(f"{target.name}.partial-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # A converter that outlived a killed parent may still be writing to its own folder.
    partial = Path(f"{target}.partial-{os.getpid()}")
    partial.mkdir()
    command = [sys.executable, "-m", converter, str(source), str(partial)]
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
        raise ModelUnavailable(
            f"Could not convert {target.name}. It needs 2.5 GB of memory and 1 GB of disk."
        )
    for path in partial.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    partial.rename(target)


if __name__ == "__main__":
    try:
        print(ensure_speech_model())
    except ModelUnavailable as error:
        sys.exit(str(error))
