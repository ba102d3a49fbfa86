import re

import pytest

from neuronscope.engine.notation import plain
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of, overlapping


def lines(step, phase, **options):
    section = next(section for section in step.explain(**options).sections if section.phase == phase)
    return [" ".join(plain(f"{row.left} {row.body} {row.result}").split()) for row in section.rows]


def test_a_perceptron_step_reads_as_on_paper():
    step = Run(experiment_of([(2, 1)], [1], init=(0.3, -0.9, 0.1))).at(1).last
    assert lines(step, "sum") == ["z = w₁·x₁ + w₂·x₂ + b", "= 0.3·2 + (−0.9)·1 + 0.1 = −0.2"]
    assert lines(step, "prediction") == ["ŷ = 0, since z = −0.2 < 0 wrong"]
    assert lines(step, "error") == ["e = y − a = 1 − 0 = 1"]
    assert lines(step, "update")[1:] == [
        "w₁ ← 0.3 + 0.1·1·2 = 0.5",
        "w₂ ← −0.9 + 0.1·1·1 = −0.8",
        "b ← b + η·e = 0.1 + 0.1·1 = 0.2",
    ]
    assert lines(step, "gradient", in_full=True)[0] == "∇ = −e·(x, 1) = (−2, −1, −1)"


@pytest.mark.parametrize(("convention", "on_request"), [("zero-one", True), ("plus-minus", False)])
def test_a_loss_in_plus_and_minus_one_stands_beside_a_target_of_zero_only_on_request(convention, on_request):
    short = Run(experiment_of([(2, 1)], [0], convention=convention)).at(1).last.explain()
    assert short.abridged == on_request
    assert ("±1" in str(short.sections)) != on_request


def test_rounding_dust_is_never_shown():
    for step in Run(builtin("and")).steps(100):
        assert not any("×10" in line for phase in ("sum", "update") for line in lines(step, phase))


@pytest.mark.parametrize(("model", "threshold"), [("perceptron", 0), ("adaline", 0.5)])
@pytest.mark.parametrize("gap", [-1e-3, -1e-7, -1e-10, 1e-10])
def test_a_sum_near_the_threshold_shows_which_side_it_is_on(model, threshold, gap):
    step = Run(experiment_of([[1]], [1], model=model, init=(0, threshold + gap))).at(1).last
    z, sign, edge = re.search(r"z = (\S+) ([<≥]) (\S+)", lines(step, "prediction")[0]).groups()
    assert z != edge
    assert sign == ("<" if gap < 0 else "≥")


def test_many_features_are_abridged_but_never_the_bias():
    step = Run(overlapping(10, 30, model="logistic")).at(5).last
    assert step.explain().abridged
    for phase in ("sum", "update"):
        assert len(lines(step, phase)) < 9
        assert any(line.startswith("b ") for line in lines(step, phase))
        assert any(line.startswith("w₃₀") for line in lines(step, phase, in_full=True))


def test_it_says_why_nothing_changes():
    step = Run(experiment_of([(2, 1)], [1], init=(1, 1, 0))).at(1).last
    assert step.explain().summary == "Nothing changes: the prediction is right, so e = 0."
