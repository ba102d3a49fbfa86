from contextvars import copy_context

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from neuronscope.engine.analysis.peers.table import peers_of
from neuronscope.engine.progress import listener
from neuronscope.engine.runs.run import Run
from tests.helpers import overlapping


def heard_by(listen, work):
    context = copy_context()
    context.run(listener.set, listen)
    return context.run(work)


@pytest.mark.parametrize("values", [1, 900, 10**9])
def test_a_forest_in_pieces_is_that_of_one_call(monkeypatch, values):
    monkeypatch.setattr("neuronscope.engine.analysis.peers.call.VALUES_IN_A_PIECE", values)
    experiment, shares = overlapping(100, 3, model="forest", steps=7), []
    experiment = experiment.with_settings(seed=5)
    train = experiment.problem.train
    learner = heard_by(shares.append, experiment.learner)
    whole = RandomForestClassifier(7, random_state=5).fit(train.X, train.y)
    shares = [share for share in shares if share is not None]
    assert len(shares) == 7 and shares == sorted(shares)
    for ours, theirs, sample in zip(learner.grown, whole, whole.estimators_samples_, strict=True):
        assert ours.threshold.tobytes() == theirs.tree_.threshold.tobytes()
        assert ours.fitted.value.tobytes() == theirs.tree_.value.tobytes()
        assert np.array_equal(ours.feature, theirs.tree_.feature)
        assert np.array_equal(ours.draws, np.bincount(sample, minlength=100))
    peer = peers_of(experiment)[0].call(experiment, 7).fit(train)
    assert peer.predict_proba(train.X).tobytes() == whole.predict_proba(train.X).tobytes()


@pytest.mark.parametrize("model", ["forest", "network"])
@pytest.mark.parametrize("who", ["run", "peer"])
def test_long_work_stops_in_the_middle_when_its_listener_raises(monkeypatch, model, who):
    monkeypatch.setattr("neuronscope.engine.analysis.peers.call.VALUES_IN_A_PIECE", 1)
    steps = 1000 if model == "forest" else 100_000
    experiment, patience = overlapping(100, 3, model=model, steps=steps), iter(range(3))
    call = peers_of(experiment)[0].call(experiment, 1000)

    def listen(_share):
        if next(patience, None) is None:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        heard_by(
            listen, lambda: Run(experiment).finish() if who == "run" else call.fit(experiment.problem.train)
        )
