import random
import subprocess
import sys
from dataclasses import asdict, replace

import pytest
import torch

from adaptation import runs
from adaptation.fusion import DEFAULT, Method, Reason
from adaptation.fusion.fitting import Table, fit
from adaptation.fusion.judging import Comparison
from adaptation.fusion.learning import learn
from adaptation.fusion.naco import NacoSgd
from adaptation.fusion.serving import NAMES, LearnedFusion
from assessment.engine.export import to_onnx
from tests.adaptation import marks
from tests.adaptation.marks import by_fluency, by_rubric, examples


@pytest.fixture(autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def steps(gradients, size=1, **settings):
    weights = torch.zeros(size, requires_grad=True)
    optimiser, path = NacoSgd([weights], lr=1.0, **settings), []
    for gradient in gradients:
        weights.grad = torch.full([size], float(gradient))
        optimiser.step()
        path.append(weights.detach().clone())
    return path


def test_naco_takes_one_more_step_after_each_colony_and_then_forgets_it():
    path = steps([1, 2, 3, 10, 10, 10], ants=3, spread=0)

    assert [float(weights) for weights in path] == [-1, -3, -6 - 2, -18, -28, -38 - 10]


def test_the_ants_step_is_drawn_with_the_archives_mean_and_variance():
    torch.manual_seed(0)

    drawn = -steps([1, 3, 5, 7], size=20_000, ants=4, spread=0.5)[-1] - 16

    assert float(drawn.mean()) == pytest.approx(4, abs=0.05)
    assert float(drawn.var()) == pytest.approx(0.5 * 5, abs=0.1)


def test_no_student_is_on_both_sides_of_a_fold():
    given = examples(by_rubric, students=13)
    random.Random(0).shuffle(given)
    table = Table.of(given)

    folds = list(table.folds())

    assert (sum(folds) == 1).all()
    for held in folds:
        assert not set(table.students[held].tolist()) & set(table.students[~held].tolist())


def test_every_method_learns_what_she_values_and_the_best_serves_without_torch(tmp_path):
    runs.write_manifest(tmp_path, map(asdict, examples(by_fluency)))
    unseen = examples(by_fluency, seed=1)[0].features | {"fluency": 90, "content": 50}

    report = learn(tmp_path)

    difference = report.figures["difference"]
    assert report.decision == runs.Decision.BETTER
    assert all(difference[method] < 0.6 * difference[DEFAULT] for method in Method)
    assert report.figures["chosen"] == min(Method, key=difference.get)
    serve = (
        "import sys; from adaptation.fusion.serving import LearnedFusion;"
        f"model = LearnedFusion(open({str(tmp_path / runs.WEIGHTS)!r}, 'rb').read());"
        f"print(model.mark({unseen}, {by_rubric(unseen)}), 'torch' in sys.modules)"
    )
    mark, has_torch = subprocess.check_output([sys.executable, "-c", serve], text=True).split()
    assert abs(float(mark) - by_fluency(unseen)) < abs(by_rubric(unseen) - by_fluency(unseen))
    assert has_torch == "False"


def test_the_exported_network_marks_as_the_trained_one_and_passes_over_a_typed_answer():
    given = examples(by_fluency)
    table = Table.of(given)
    model = fit(Method.NACO_SGD, table)
    exported = to_onnx(model, {"inputs": table.inputs}, ["marks"])
    exported.metadata_props.add(key=NAMES, value=" ".join(marks.NAMES))

    served = LearnedFusion(exported.SerializeToString())

    assert [served.mark(one.features, one.default) for one in given] == pytest.approx(
        model(table.inputs).tolist(), abs=0.01
    )
    assert served.mark({"content": 80, "grammar": 80}, 80) is None
    assert 0 <= served.mark(dict.fromkeys(marks.NAMES, 100), 100) <= 100


def test_a_teacher_who_agrees_with_the_rubric_is_offered_nothing(tmp_path):
    runs.write_manifest(tmp_path, map(asdict, examples(by_rubric)))

    report = learn(tmp_path)

    assert (report.decision, report.reason) == (runs.Decision.NOT_BETTER, Reason.SMALL_GAIN)
    assert not (tmp_path / runs.WEIGHTS).exists()


def test_shuffled_marks_are_refused_though_a_model_is_closer_than_the_rubric():
    given = examples(by_fluency, students=40)
    shuffled = random.Random(0).sample([one.mark for one in given], len(given))

    comparison = Comparison.of(
        Table.of([replace(one, mark=mark) for one, mark in zip(given, shuffled, strict=True)])
    )

    assert comparison.difference(comparison.best) < comparison.difference(DEFAULT) - 1
    assert comparison.reason == Reason.NO_PATTERN


def test_a_gain_on_a_few_students_may_be_chance():
    table = Table.of(examples(by_rubric, students=10, noise=0))
    lucky = table.students < 3
    by_name = dict.fromkeys(Method, table.marks + 5.0 * ~lucky)

    comparison = Comparison(table, by_name | {DEFAULT: table.marks + torch.where(lucky, 30, 4)})

    assert comparison.difference(DEFAULT) - comparison.difference(comparison.best) > 5
    assert comparison.reason == Reason.MAY_BE_CHANCE


@pytest.mark.parametrize("students, takes", [(9, 10), (39, 1), (0, 0)])
def test_too_few_marks_or_students_is_not_yet(tmp_path, students, takes):
    runs.write_manifest(tmp_path, map(asdict, examples(by_fluency, students, takes)))

    assert learn(tmp_path).decision == runs.Decision.NOT_YET
