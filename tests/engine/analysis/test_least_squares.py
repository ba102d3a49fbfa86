import numpy as np
import pytest

from neuronscope.engine.analysis.least_squares import least_squares
from neuronscope.engine.analysis.peers.fitting import beside
from neuronscope.engine.analysis.peers.table import peers_of
from neuronscope.engine.export.code.program import script
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, regression_of


def test_the_study_marks_have_their_worked_line():
    assert least_squares(builtin("study-marks").problem).parameters == pytest.approx([2.3, 79], rel=1e-13)


def test_unix_times_a_constant_column_and_no_bias_are_solved():
    seconds = np.arange(5.0)
    problem = regression_of(np.column_stack([1.7e9 + seconds, np.full(5, 0.1)]), 3 * seconds).problem
    assert least_squares(problem).parameters == pytest.approx([3, 0, -5.1e9], rel=1e-12)
    through_origin = least_squares(regression_of([1, 2], [1, 4]).problem, bias=False)
    assert through_origin.parameters == pytest.approx([9 / 5, 0])


@pytest.mark.parametrize("settings", [{}, {"order": "shuffled", "l2": 0.1}, {"half": False, "degree": 2}])
def test_sgd_regressor_agrees_and_linear_regression_is_the_exact_fit(settings):
    experiment = builtin("line", **settings)
    stepwise, exact, *_ridge = beside(experiment).fits
    assert stepwise.parameters == pytest.approx(Run(experiment).finish().model.parameters, rel=1e-12)
    assert exact.parameters == pytest.approx(least_squares(experiment.problem).parameters)
    assert (stepwise.agrees, exact.agrees) == (True, False)


@pytest.mark.parametrize("settings", [{}, {"half": False}, {"reduce": "sum", "rate": 0.005}])
def test_batch_descent_with_a_penalty_ends_at_ridge(settings):
    experiment = builtin("line", **{"batch": 0, "l2": 0.3, "rate": 0.1, "epochs": 500} | settings)
    assert [fit.name for fit in beside(experiment).fits if fit.agrees] == ["Ridge"]


@pytest.mark.parametrize("model", ["network", "tree", "forest"])
def test_each_other_model_agrees_with_its_regressor(model):
    experiment = builtin("surface", model=model, epochs=3, test_size=0.2)
    first, *others = beside(experiment).fits
    assert first.agrees
    assert first.name.endswith("Regressor")
    assert not any(fit.agrees for fit in others)
    assert all(fit.verdict and fit.source for fit in beside(experiment, matched=False).fits)


@pytest.mark.parametrize("model", ["linear", "network"])
def test_generated_code_fits_the_equivalent(model):
    experiment, names = builtin("line", model=model, epochs=3), {}
    exec(script(Run(experiment).finish()), names)
    assert type(names["peer"]).__name__ == peers_of(experiment)[0].name
    assert names["peer"].predict(names["X"]) == pytest.approx(np.ravel(names["model"].predict(names["X"])))
