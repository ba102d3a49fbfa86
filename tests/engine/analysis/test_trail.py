import pytest

from neuronscope.engine.analysis.trail import Trail
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, overlapping


@pytest.mark.parametrize("batch", [1, 7])
def test_it_passes_through_the_runs_own_weights(batch):
    run = Run(overlapping(20, 2, model="logistic", order="shuffled", batch=batch, steps=900))
    trail = Trail(run.learner)
    for goal in (3, 451, 40, 900):
        assert trail.extend(goal, 60)
    steps, path = trail.until(800)
    assert steps[:200].tolist() == list(range(200))
    assert 790 < steps[-1] <= 800
    assert len(steps) < 500
    expected = [run.at(0).model.parameters, *(step.after.parameters for step in run.steps(800))]
    assert path.tolist() == [expected[step].tolist() for step in steps]


def test_it_stops_when_time_is_up_and_where_the_run_does():
    run = Run(builtin("and"))
    trail = Trail(run.learner)
    assert not trail.extend(400, -1)
    assert trail.extend(400, 60)
    assert trail.until(400)[0][-1] == run.finish().step == 24
