import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier

from neuronscope.engine.runs.run import Run
from tests.helpers import overlapping


@pytest.mark.parametrize("l2", [0.0, 0.01, 0.5])
@pytest.mark.parametrize("features", [2, 12])
def test_the_svm_is_sgd_on_the_hinge_loss(features, l2):
    experiment = overlapping(60, features, model="svm", rate=0.02, l2=l2, epochs=15)
    peer = SGDClassifier(
        loss="hinge", alpha=l2, learning_rate="constant", eta0=0.02, max_iter=15, tol=None, shuffle=False
    ).fit(experiment.data.X, experiment.data.y)
    ours = Run(experiment).finish().model.parameters
    np.testing.assert_allclose(ours, [*peer.coef_[0], *peer.intercept_], atol=1e-10)
