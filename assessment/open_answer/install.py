"""Fetches and converts the open answers' models, once. As a command, all of them."""

import sys
from functools import partial
from pathlib import Path

from assessment.engine import install
from assessment.home import models_dir
from assessment.open_answer.layout import SOURCES, version


def ensure_model(name: str) -> Path:
    """The folder of the converted model. Needs the network only until it first succeeds."""
    return install.ensure_converted(
        models_dir() / version(name), partial(download, name), "assessment.open_answer.convert"
    )


def download(name: str) -> Path:
    return install.checkpoint(*SOURCES[name])


if __name__ == "__main__":
    try:
        for model in SOURCES:
            print(ensure_model(model))
    except install.ModelUnavailable as error:
        sys.exit(str(error))
