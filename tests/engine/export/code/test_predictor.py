import runpy

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from neuronscope.engine.export.weights import export_weights
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, overlapping


@given(
    model=st.sampled_from(["perceptron", "adaline", "logistic"]),
    features=st.sampled_from([1, 2, 9, 30]),
    scale=st.sampled_from(["none", "standard"]),
    tie=st.sampled_from(["positive", "negative"]),
    step=st.integers(0, 100),
)
def test_the_predictor_gives_the_models_very_sums(tmp_path_factory, model, features, scale, tie, step):
    moment = Run(overlapping(20, features, model=model, scale=scale, tie=tie, rate=0.01)).at(step)
    path = tmp_path_factory.mktemp("export") / "predictor.py"
    export_weights(moment, path)
    predictor = runpy.run_path(path)
    points = np.random.default_rng(step).normal(size=(50, features))
    response = moment.model.respond(points)
    assert predictor["predict"](points.tolist()) == [str(place) for place in response.predicted]
    assert (
        predictor["weighted_sum"](moment.model.learner.problem.inputs(points)).tolist() == response.z.tolist()
    )


def test_the_predictor_decides_a_tie_as_on_paper(tmp_path):
    export_weights(Run(builtin("and")).finish(), tmp_path / "and.py")
    assert runpy.run_path(tmp_path / "and.py")["predict"]([[0, 0], [0, 1], [1, 0], [1, 1]]) == list("0001")
