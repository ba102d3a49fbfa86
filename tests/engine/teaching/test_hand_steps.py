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
