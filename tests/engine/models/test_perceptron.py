import numpy as np

from neuronscope.engine.runs.run import Run
from tests.helpers import overlapping


def test_the_pocket_holds_the_first_best_weights_of_the_plain_perceptron():
    plain = Run(overlapping(30, 2, epochs=5, init="random"))
    moments = [plain.at(step) for step in range(plain.length + 1)]
    best = max(moments, key=lambda moment: moment.train.correct)
    assert best.train.correct > moments[-1].train.correct
    kept = Run(plain.experiment.with_settings(pocket=True)).finish()
    np.testing.assert_allclose(kept.model.parameters, best.model.parameters, atol=1e-12)
