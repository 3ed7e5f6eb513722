"""Rebuilds the open answers' weights: `speech`, then `level`, which reads it; and `points`."""

from argparse import ArgumentParser
from pathlib import Path

from assessment.language import layout as closed
from assessment.language.training.material import Material
from assessment.open_answer.install import download
from assessment.open_answer.layout import SHIPPED
from assessment.open_answer.network import NETWORKS
from assessment.open_answer.training import levels, points, speech
from assessment.open_answer.training.loop import Schedule, train

ROUNDS = {
    "speech": [Schedule(1e-3, 1600, 512, 3)],
    "points": [Schedule(6e-4, 580, 512, 5), Schedule(4e-4, 450, 512, 5, seed=1)],
}

parser = ArgumentParser(prog="python -m assessment.open_answer.training", description=__doc__)
steps = parser.add_subparsers(dest="step", required=True)
for name in ("speech", "level", "points"):
    step = steps.add_parser(name)
    step.add_argument("data", type=Path, help="the folder of the public data sets")
    step.add_argument("--into", type=Path, default=SHIPPED, help="default: the shipped weights")
    if name == "speech":
        step.add_argument(
            "material", type=Path, help="what `assessment.language.training` gathered"
        )

if __name__ == "__main__":
    options = parser.parse_args()
    name, start = options.step, None
    if name == "level":
        levels.fit(levels.stories(options.data), options.into / "level.npz")
    else:
        if name == "speech":
            draw, loss = (
                speech.Talk(options.data, Material.load(options.material)).examples,
                speech.loss,
            )
            start = closed.SHIPPED / "grammar.safetensors"
        else:
            draw, loss = points.Answers(options.data).examples, points.loss
        target = options.into / f"{name}.safetensors"
        for schedule in ROUNDS[name]:
            train(NETWORKS[name], download(name), draw, loss, schedule, start, target)
            start = target
