import numpy as np
import pytest

from neuronscope.engine.analysis.notices import Observer
from neuronscope.engine.notation import number
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, regression_of

X = np.linspace(0, 3, 12)
NOISE = np.random.default_rng(0).normal(size=12)


def notice(experiment):
    run = Run(experiment)
    end = run.finish()
    return Observer(end).notice(end, run.history.curves())


@pytest.mark.parametrize(
    ("experiment", "kind"),
    [
        (builtin("curve", degree=1), "curved"),
        (builtin("line", epochs=2), "short"),
        (builtin("line", rate=5), "rate"),
        (regression_of(2000 + 5 * X, X + NOISE / 10), "offset"),
        (regression_of(500 + 1000 * X, 1e5 * X + 1e4 * NOISE), "scale"),
        (builtin("diabetes", scale="none", rate=0.1), "scale"),
    ],
)
def test_the_remedy_mends_the_fit(experiment, kind):
    found = notice(experiment)
    before, after = (
        Run(each).finish().train for each in (experiment, experiment.with_settings(**found.remedy.changes))
    )
    assert found.kind == kind
    assert after.loss < before.loss / 2
    assert after.r2 > 0.5


def test_a_short_run_is_told_the_lowest_loss():
    experiment = builtin("line", epochs=2)
    _weights, (squares,), *_rest = np.polyfit(experiment.data.X[:, 0], experiment.data.y[:, 0], 1, full=True)
    assert f"loss is {number(squares / 20)}." in notice(experiment).text


def test_the_outlier_is_named_by_its_row():
    y = X + NOISE / 10
    y[4] += 6
    assert notice(regression_of(X, y, batch=0, epochs=500)).text.startswith("Row 5 alone")


@pytest.mark.parametrize(
    "experiment",
    [
        builtin("line"),
        builtin("study-marks"),
        builtin("diabetes"),
        regression_of(X, 0 * X + 5),
        regression_of([2], [3]),
        regression_of(X, 1e9 + 1e8 * X),
    ],
)
def test_a_good_fit_gets_no_notice(experiment):
    assert notice(experiment) is None
