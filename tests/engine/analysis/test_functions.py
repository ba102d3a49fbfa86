import math

import pytest

from neuronscope.engine.analysis import functions
from neuronscope.engine.models.activations import sigmoid
from neuronscope.engine.runs.run import Run
from tests.helpers import experiment_of


@pytest.mark.parametrize("z", [-3, -0.4, 0.7, 5])
def test_slopes_match_finite_differences(z):
    for each in functions.activations():
        assert each.slope(z) == pytest.approx((each.value(z + 1e-6) - each.value(z - 1e-6)) / 2e-6, abs=1e-8)


def test_four_chances_in_five_are_odds_of_four():
    z = functions.logit(0.8)
    assert (sigmoid(z), functions.odds(z)) == pytest.approx((0.8, 4))
    assert [functions.log_loss(label, z) for label in (0, 1)] == pytest.approx(
        [-math.log(0.2), -math.log(0.8)]
    )
    assert functions.odds(1e4) is None


@pytest.mark.parametrize("m", [-2, 0.5, 3])
def test_losses_against_the_margin(m):
    expected = {
        "": float(m < 0),
        "perceptron": max(0, -m),
        "adaline": (1 - m) ** 2,
        "logistic": math.log1p(math.exp(-m)),
    }
    losses = functions.margin_losses()
    assert {name: losses[name].value(m) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("convention", "z"), [("zero-one", 0), ("plus-minus", -1)])
def test_a_sample_on_adalines_target_has_margin_one(convention, z):
    run = Run(experiment_of([1], [0], model="adaline", convention=convention, init=(z, 0)))
    assert functions.sample_of(run.at(0)).margin == 1
