"""A night's job for one teacher."""

from pathlib import Path

import onnx
import torch

from adaptation.fusion import Example, Reason, is_enough
from adaptation.fusion.fitting import Table, fit, names_in
from adaptation.fusion.judging import Comparison
from adaptation.fusion.serving import NAMES
from adaptation.runs import WEIGHTS, Decision, Report, read_manifest
from assessment.engine.export import to_onnx


def learn(folder: Path) -> Report:
    # The model is too small to share out, and the other core may have a student.
    torch.set_num_threads(1)
    examples = [Example(**row) for row in read_manifest(folder)]
    if not is_enough(len(examples), len({one.student for one in examples})):
        return Report(Decision.NOT_YET, Reason.TOO_FEW)
    table = Table.of(examples)
    comparison = Comparison.of(table)
    figures = {
        "chosen": comparison.best,
        "difference": {name: comparison.difference(name) for name in comparison.marks},
        "correlation": {name: comparison.correlation(name) for name in comparison.marks},
    }
    if (reason := comparison.reason) != Reason.CLOSER:
        return Report(Decision.NOT_BETTER, reason, figures)
    exported = to_onnx(fit(comparison.best, table), {"inputs": table.inputs}, ["marks"])
    onnx.helper.set_model_props(exported, {NAMES: " ".join(names_in(examples))})
    onnx.save(exported, folder / WEIGHTS)
    return Report(Decision.BETTER, reason, figures)
