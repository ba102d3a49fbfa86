import numpy as np
import pytest

from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.runs.history import History
from neuronscope.engine.runs.timeline import Moment, Timeline
from neuronscope.gui.window.view_table import TABS
from tests.helpers import builtin


class HandMade(Timeline):
    """Three lines that no training would reach."""

    LINES = ([1.0, 0.0, -2.0], [0.0, 1.0, -0.5], [1.0, 1.0, -1.5])
    end = frontier = 2

    def __init__(self, experiment, *, running_loss=False):
        self.experiment, self.learner = experiment, experiment.learner()
        start = Model(self.learner, self.learner.start())
        self.models = [start.with_parameters(np.array(line)) for line in self.LINES]

    def step(self, number):
        if 0 < number <= self.end:
            before, after = self.models[number - 1 : number + 1]
            record, rows = self.learner.new_record(), np.array([number])
            self.learner.advance(before.state.copy(), rows, record)
            return Step(number, before, after, rows, record)
        return None

    def at(self, step):
        step = min(step, self.end)
        status = "finished" if step == self.end else None
        return Moment(self.experiment, step, self.models[step], self.step(step), self.step(step + 1), status)

    def swing(self, points, known=None):
        raise AssertionError("Its curve skips no step.")

    def next_update(self, step):
        return None

    def curves(self):
        history = History(self.learner, self.models[0].state)
        for step, model in enumerate(self.models):
            history.add([step], model.state[None])
        return history.curves()


def test_the_ordinary_views_show_a_timeline_that_is_no_run(user):
    document = user.document
    document.timeline_of = HandMade
    user.open(builtin("and", model="adaline"))
    status = user.workspace.status
    assert status.length.text() == "2 steps"
    for step, correct in enumerate((3, 3, 4)):
        document.go_to(step)
        for key, tab in TABS.items():
            if tab.suits(document.experiment):
                assert user.tab(key).isVisible()
        assert document.moment.model.parameters.tolist() == HandMade.LINES[step]
        assert status.score.text.startswith(f"{correct} of 4")
    user.tab("step")
    X, y = document.experiment.data.X, document.experiment.data.y
    targets = document.run.learner.targets[y]
    losses = [np.mean((targets - X @ line[:2] - line[2]) ** 2) for line in HandMade.LINES]
    assert user.workspace.stage.view("loss").plot.series[0].values.tolist() == pytest.approx(losses)
