import pytest

from neuronscope.engine.analysis import gradient_check
from neuronscope.engine.analysis.gradient_check import AGREES, CORNER, JUMP, GradientCheck
from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.runs.run import Run
from tests.helpers import overlapping
from tests.product.test_network_regression import MAZUR_START, SIGMOIDS, network_on


def checked(experiment, *weight):
    step = Run(experiment).at(1).last
    return GradientCheck(step.before.learner, step, Weight(*weight))


def chain_of_two(init, **settings):
    """One input of 1, one hidden neuron, and a target of 3."""
    return network_on([[1.0]], [[3.0]], hidden=(1,), init=init, **settings)


@pytest.mark.parametrize(("source", "gradient"), [(0, 0.082167041), (2, 0.138498562)])
def test_mazurs_gradients_are_measured_even_for_a_frozen_bias(source, gradient):
    example = network_on([[0.05, 0.1]], [[0.01, 0.99]], freeze_bias=True, init=MAZUR_START, **SIGMOIDS)
    check = checked(example, 2, 0, source)
    assert [check.result.measured, check.result.chain] == pytest.approx([gradient] * 2, abs=1e-8)
    assert check.result.verdict == AGREES
    assert ("unused" in check.sentence) == (source == 2)


def test_a_relu_at_its_corner_has_two_slopes():
    result = checked(chain_of_two((1, -1, 2, 0), activation="relu"), 1, 0, 0).result
    assert (result.verdict, result.chain) == (CORNER, 0)
    assert result.sides == pytest.approx((0, -6), abs=1e-4)


def test_near_a_corner_the_nudge_shrinks_to_stay_on_one_side():
    result = checked(chain_of_two((1, -1 + 3e-6, 2, 0), activation="relu"), 1, 0, 0).result
    assert (result.verdict, result.power) == (AGREES, 6)
    assert result.measured == pytest.approx(-6, abs=1e-4)


def test_a_corner_that_nothing_depends_on_is_none():
    assert checked(chain_of_two((1, -1, 0, 0), activation="relu"), 1, 0, 0).result.verdict == AGREES


@pytest.mark.parametrize(("bias", "verdict"), [(-1, JUMP), (0.5, AGREES)])
def test_a_step_is_flat_or_jumps(bias, verdict):
    result = checked(chain_of_two((1, bias, 2, 0), activation="step"), 1, 0, 0).result
    assert (result.verdict, result.chain) == (verdict, 0)


def test_an_l1_penalty_has_a_corner_at_0():
    result = checked(chain_of_two((1, 0, 0, 0), activation="linear", l1=0.5), 2, 0, 0).result
    assert result.verdict == CORNER
    assert result.sides == pytest.approx((-3.5, -2.5), abs=1e-4)


def test_a_wrong_gradient_is_not_said_to_agree(monkeypatch):
    monkeypatch.setattr(GradientCheck, "_chain", lambda self: -2.01)
    assert checked(chain_of_two((1, 0, 1, 0), activation="linear"), 2, 0, 0).result.verdict != AGREES


def test_a_batch_that_is_too_large_is_checked_on_its_last_rows(monkeypatch):
    monkeypatch.setattr(gradient_check, "MOST_PRODUCTS", 45)
    check = checked(overlapping(20, 2, model="network", hidden=(2,), batch=0, reduce="sum", l2=0.1), 1, 0, 0)
    assert check.result.verdict == AGREES
    assert check.sentence.endswith(": 5.")
