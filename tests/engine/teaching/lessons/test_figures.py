import math

import pytest

from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.figures import FIGURES


def test_figures_agree_with_a_pencil():
    table = {"data": "empty", "model": "logistic", "add": [[3, 2, "1"]], "init": [3, -4, -1]}
    moment = setups.reach(setups.set_up(table), 0)
    expected = {
        **{"z": 0, "a": 0.5, "e": 0.5, "likelihood": 0.5, "sample_loss": math.log(2), "odds": 1},
        **{"dL_da": -2, "da_dz": 0.25, "dL_dz": -0.5, "dL_dw1": -1.5, "dL_dw2": -1},
        **{
            "length": 5,
            "offset": 0.2,
            "clearance": 0,
            "stride": 0.05 * math.sqrt(14),
            "odds_ratio": math.exp(3),
        },
    }
    assert {name: FIGURES[name].read(moment) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("model", ["perceptron", "svm", "softmax", "network", "tree", "forest"])
@pytest.mark.parametrize("data", ["empty", "and", "study-marks"])
def test_every_figure_is_a_value_or_absent_for_any_model(model, data):
    """The learner may change anything while a task is being checked."""
    experiment = setups.changed(setups.set_up({"data": "and", "model": model}), {"data": data, "steps": 3})
    for at in (0, "end"):
        moment = setups.reach(experiment, at)
        for name, figure in FIGURES.items():
            assert isinstance(figure.read(moment), int | float | str | None), name


def test_a_fits_figures_agree_with_a_pencil():
    """The marks are 81, 93, 91 and 97, so this line's residuals are −6, 4, 0 and 4."""
    moment = setups.reach(setups.set_up({"data": "study-marks", "init": [1, 85]}), 0)
    expected = {
        **{"loss": 17, "half_loss": 8.5, "rmse": math.sqrt(17), "r2": 1 - 17 / 34.75, "mean_residual": 0.5},
        **{"best_w1": 2.3, "best_b": 79, "best_loss": 8.3, "excess_loss": 8.7},
        **{"gradient_w1": -9, "gradient_b": -0.5, "largest_x": 8, "largest_x_prediction": 93},
    }
    assert {name: FIGURES[name].read(moment) for name in expected} == pytest.approx(expected)


def test_a_networks_figures_agree_with_a_pencil():
    table = {"data": "empty", "columns": ["x"], "targets": ["y"], "add": [[2, 1]], "model": "network"}
    table |= {"hidden": [1], "activation": "relu", "init": [3, -1, 0.5, 0.25]}
    moment = setups.reach(setups.set_up(table), 0)
    expected = {
        **{"w1_1_1": 3, "b1_1": -1, "w2_1_1": 0.5, "z1_1": 5, "a1_1": 5, "a2_1": 2.75},
        **{"delta2_1": 1.75, "delta1_1": 0.875, "dL_dw2_1_1": 8.75, "dL_dw1_1_1": 1.75},
        **{"first_layer_gradient": 1.75, "last_layer_gradient": 8.75},
        **dict.fromkeys(("w1_1_2", "dL_dw1_1_2", "a1_2", "z3_1")),
    }
    assert {name: FIGURES[name].read(moment) for name in expected} == pytest.approx(expected)
