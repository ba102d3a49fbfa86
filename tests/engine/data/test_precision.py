import numpy as np
import pytest

from neuronscope.engine.analysis.trials import reach
from neuronscope.engine.export.code.predictor import predictor_source
from neuronscope.engine.export.code.program import script
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of

Y = np.arange(40) % 2
STEPS = np.arange(40) // 2 + 30 * Y


@pytest.mark.parametrize("model", ["tree", "forest"])
@pytest.mark.parametrize(
    "values",
    [
        STEPS * 1e-10,
        STEPS * 1e-200,
        STEPS + 1.7e9,
        STEPS + 1.7e12,
        1 + STEPS * 1e-11,
        [5, *STEPS[1:] * 1e-10],
    ],
)
def test_a_tree_tells_close_values_apart(model, values):
    values = np.array(values)
    moment = reach(experiment_of(values, Y, model=model, steps=9), 10**9)
    learner, program, predictor = moment.model.learner, {}, {}
    assert moment.model.score(learner.problem.train).accuracy == 1
    threshold = learner.thresholds(learner.trees(moment.model.state)[0])[0]
    assert values[2::2].max() < threshold < values[1::2].min()
    exec(script(moment), program)
    assert program["model"].predict(program["X"]).tolist() == Y.tolist()
    exec(predictor_source(moment), predictor)
    assert predictor["predict"](values) == list(map(str, Y))


@pytest.mark.parametrize(
    ("values", "text"), [(STEPS + 1.7e9, "1.7000000245×10⁹"), (STEPS / 10, "2.45"), (STEPS + 2000, "2024.5")]
)
def test_a_threshold_is_shown_with_the_digits_that_matter(values, text):
    step = Run(experiment_of(values, Y, model="tree", steps=1)).at(1).last
    assert f"≤ {text}”" in step.explain().summary


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "digits", "moons", "xor"])
def test_ordinary_values_reach_scikit_learn_as_they_are(name):
    assert builtin(name, model="tree", scale="none").problem.scaling is None
