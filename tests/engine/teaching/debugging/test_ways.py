import numpy as np
import pytest

from neuronscope.engine.data.builtins import Recipe
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching import slips
from neuronscope.engine.teaching.debugging import program_slips
from neuronscope.engine.teaching.debugging.feeds import Batches
from neuronscope.engine.teaching.debugging.ways import Way, work
from neuronscope.engine.teaching.methods import method_of

LAYERS = {"model": "network", "hidden": (2,)}


@pytest.mark.parametrize(
    ("settings", "way"),
    [
        ({"model": "perceptron"}, Way(sizes=(2, 1), last="step")),
        ({"model": "adaline"}, Way(sizes=(2, 1), last="linear")),
        ({"model": "logistic"}, Way(sizes=(2, 1), last="sigmoid", loss="cross-entropy")),
        (
            LAYERS | {"activation": "sigmoid", "loss": "squared"},
            Way(sizes=(2, 2, 1), hidden="sigmoid", last="sigmoid"),
        ),
        (LAYERS, Way(sizes=(2, 2, 1), hidden="tanh", last="sigmoid", loss="cross-entropy")),
    ],
)
def test_rules_and_slips_give_the_numbers_of_log_checking(settings, way):
    learner = Experiment.of_builtin(Recipe("blobs"), rate=0.3, **{"activation": "tanh"} | settings).learner()
    method, random, compared = method_of(learner), np.random.default_rng(0), 0
    ours = [way, *(each for _cause, each in program_slips.slipped(way))]
    for change in [{}, *(change for _cause, change in slips.slipped(method))]:
        if change.keys() <= vars(way).keys() - {"tie"} and way.but(**change) in ours:
            compared += 1
            for row in range(6):
                before, X, y = (
                    random.normal(size=len(learner.parameters(learner.start()))),
                    random.normal(size=(1, 2)),
                    np.array([row % 2]),
                )
                after = method.but(**change).work(before, X, y).weights
                batches = Batches(X[None], 1.0 * y[None, :, None], np.ones((1, 1), bool))
                assert before + 0.3 * work(way.but(**change), before[None], after[None], batches).move[
                    0
                ] == pytest.approx(after), change
    assert compared >= 6
