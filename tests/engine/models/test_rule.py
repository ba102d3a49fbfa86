"""A new rule takes one file and one row, and all that is shown or written for it is right."""

import math

import numpy as np
import pytest

from neuronscope.engine.analysis import loss_surface
from neuronscope.engine.analysis.chain import Chain
from neuronscope.engine.export.code.program import script
from neuronscope.engine.models.catalogue import MODELS, NEURON, ModelKind
from neuronscope.engine.models.neuron.learner import neuron_with
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.notation import plain
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.practice import Question
from neuronscope.engine.teaching.worksheets import worksheets
from tests.engine.models.tanh_neuron import TanhNeuron
from tests.helpers import experiment_of, overlapping

# The first step, on paper: x = (2, −1), y = −1, w = (0.3, 0.2), b = 0.17, η = 0.5.
Z, Y = 0.57, -1.0
A = math.tanh(Z)
PULL = (Y - A) * (1 - A**2)
NEW = [0.3 + 0.5 * PULL * 2, 0.2 - 0.5 * PULL, 0.17 + 0.5 * PULL]


@pytest.fixture(autouse=True)
def row(monkeypatch):
    monkeypatch.setitem(MODELS, "tanh", ModelKind("Tanh", "", neuron_with(TanhNeuron), NEURON))


@pytest.fixture
def step():
    experiment = experiment_of([(2, -1), (0, 1)], [0, 1], model="tanh", rate=0.5, init=(0.3, 0.2, 0.17))
    return Run(experiment).at(1).last


def by_hand(X, y, w, rate, epochs=1):
    for x, target in list(zip(np.column_stack([X, np.ones(len(X))]), y, strict=True)) * epochs:
        a = np.tanh(w @ x)
        w = w + rate * (target - a) * (1 - a**2) * x
    return w


def test_its_arithmetic(step):
    lines = [plain(" ".join(row[:3])).strip() for section in step.explain().sections for row in section.rows]
    assert {
        "a = tanh(z) = tanh(0.57) = 0.5154",
        "e = y − a = −1 − 0.5154 = −1.5154",
        "a′ = (1 − a^2) = (1 − 0.5154^2) = 0.7344",
        "L = (y − a)^2 / 2 = (−1 − 0.5154)^2 / 2 = 1.1482",
        "wⱼ ← wⱼ + η·e·a′·xⱼ",
        "w₁ ← 0.3 + 0.5·(−1.1129)·2 = −0.8129",
        "∇ = −e·a′·(x, 1) = (2.2258, −1.1129, 1.1129)",
    } <= set(lines)
    assert [round(value, 4) for value in (A, 1 - A**2, PULL, NEW[0])] == [0.5154, 0.7344, -1.1129, -0.8129]
    assert step.after.parameters == pytest.approx(NEW)


def test_its_chain_rule_and_its_contours(step):
    neuron = step.before.learner
    chain = Chain(neuron, step)
    assert [plain(" ".join(chain.formulas(phase))) for phase in ("by-output", "by-sum", "by-weight")] == [
        "∂L/∂a = −(y − a) = 1.5154",
        "∂a/∂z = (1 − a^2) = 0.7344",
        "∂L/∂w₁ = ∂L/∂a · ∂a/∂z · ∂z/∂w₁ = 1.5154 · 0.7344 · 2 = 2.2258",
    ]
    assert not any("sigmoid" in chain.sentence(phase) for phase in ("", "activation", "error", "by-sum"))
    start, train, nudges = step.before.parameters, neuron.problem.train, 1e-6 * np.eye(3)
    higher, lower = (loss_surface.losses(neuron, start + way * nudges, train) for way in (1, -1))
    assert loss_surface.gradient(neuron, start, train) == pytest.approx((higher - lower) / 2e-6)


def test_its_practice(step):
    question = Question(step)
    assert question.mark([f"{value:.3f}" for value in (Z, A, Y - A, *NEW)]).is_right
    assert question.mark([f"{value:.3f}" for value in (Z, A, A - Y)]).cause.name == "error-sign"


def test_its_worksheet():
    (sheet,) = worksheets(Settings(model="tanh"), 1, 0, None)
    assert sheet.title == "Tanh by hand"
    assert sheet.rule[1:4] == ["a = tanh(z)", "e = y − a", "w₁ ← w₁ + η·e·(1 − a^2)·x₁"]
    start, end = ([float(cell.replace("−", "-")) for cell in sheet.steps[row][-3:]] for row in (1, -1))
    assert end == pytest.approx(by_hand(sheet.points, 2 * sheet.labels - 1, np.array(start), 0.1), abs=1e-4)


@pytest.mark.parametrize("compiled", [False, True])
def test_its_training_and_its_code(compiled):
    experiment, ran = overlapping(30, 3, model="tanh", epochs=4), {}
    if compiled:
        experiment.compile()
    end = Run(experiment).finish()
    expected = by_hand(experiment.data.X, 2 * experiment.data.y - 1, np.zeros(4), 0.1, 4)
    exec(script(end), ran)
    assert end.model.parameters == pytest.approx(expected)
    assert [*ran["model"].w, ran["model"].b] == pytest.approx(expected)
    assert "peer" not in ran  # scikit-learn has nothing that is the same
