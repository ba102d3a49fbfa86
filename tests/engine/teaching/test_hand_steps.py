import random

import pytest

from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.hand_steps import mark_steps
from tests.helpers import builtin


def perceptron(weights, targets, rate, fires):
    (w1, w2, b), steps = weights, []
    for (x1, x2), y in zip([(0, 0), (0, 1), (1, 0), (1, 1)], targets, strict=True):
        a = int(fires(z := w1 * x1 + w2 * x2 + b))
        w1, w2, b = w1 + rate * (y - a) * x1, w2 + rate * (y - a) * x2, b + rate * (y - a)
        steps.append([f"{value:.4f}" for value in (z, a, y - a, w1, w2, b)])
    return steps


def lost(data, init, typed):
    steps = list(Run(builtin(data, rate=0.5, init=init)).steps(4))
    return [(cell.step, cell.name) for cell in mark_steps(steps, typed) if cell.mark == "wrong"]


@pytest.mark.parametrize(("data", "targets"), [("and", (0, 0, 0, 1)), ("or", (0, 1, 1, 1))])
def test_a_slip_at_the_threshold_costs_once_though_it_fills_steps_with_zeros(data, targets):
    assert lost(data, (0, 0, 0), perceptron((0, 0, 0), targets, 0.5, lambda z: z > 0)) == [(1, "a")]
    assert len(lost(data, (0, 0, 0), [["0"] * 6] * 4)) > 9


def test_a_slip_costs_once_though_it_lands_on_the_right_weights_again():
    start = (0.6, 0.3, -0.5)
    assert lost("and", start, perceptron(start, (0, 0, 0, 1), 1, lambda z: z >= 0)) == [(3, "w₁")]


def test_a_slip_costs_once_though_it_leads_to_a_step_of_two_numbers():
    steps = list(Run(builtin("nand", model="logistic", rate=0.5, init=(0, 0, 0))).steps(3))
    thresholded = [["0", "0.5", "0", "0", "0", "0"]] * 3  # e = y − step(z) is 0, so nothing moves
    (lost,) = (cell for cell in mark_steps(steps, thresholded) if cell.mark == "wrong")
    assert (lost.step, lost.name, lost.cause.name) == (1, "e", "thresholded-output")


@pytest.mark.parametrize("guesses", ["0123456789", ["-2", "-1", "0", "1", "2"]])
def test_guesses_follow_from_nothing(guesses):
    steps, draw = list(Run(builtin("or", rate=0.5, init=(0.6, 0.3, -0.5))).steps(4)), random.Random(0)
    for _page in range(10):
        typed = [draw.choices(guesses, k=6) for _step in steps]
        assert {cell.mark for cell in mark_steps(steps, typed)} <= {"right", "wrong"}


def test_a_wrong_formula_for_the_weights_costs_only_the_weights():
    (w1, w2, b), typed = (0.6, 0.3, -0.5), []
    for x1, x2 in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        a = int((z := w1 * x1 + w2 * x2 + b) >= 0)
        w1, w2, b = w1 + 0.13, w2 + 0.17, b + 0.19
        typed.append([f"{value:.4f}" for value in (z, a, (x1 & x2) - a, w1, w2, b)])
    assert {name for _step, name in lost("and", (0.6, 0.3, -0.5), typed)} == {"w₁", "w₂", "b"}


def test_zeros_after_a_step_that_is_worked_earn_nothing_more():
    steps = list(Run(builtin("and", model="adaline", rate=0.5, init=(0.6, 0.3, -0.5))).steps(3))
    typed = [["-0.5", "-0.5", "0.5", "0.6", "0.3", "-0.25"], ["0"] * 6, ["0"] * 6]
    assert [cell.mark for cell in mark_steps(steps, typed)] == ["right"] * 6 + ["wrong"] * 12
