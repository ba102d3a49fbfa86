import numpy as np
import pytest

from neuronscope.engine.analysis import loss_surface
from tests.helpers import builtin, overlapping


def opened(user, experiment, step):
    user.open(experiment)
    user.document.go_to(step)
    panel = user.workspace.stage.show_tab("weights")
    page = panel.contours
    user.qtbot.waitUntil(lambda: bool(page.minimum.answer) and page.contours.is_current, timeout=60_000)
    user.wait()
    return panel


def test_a_click_starts_there_and_keeps_the_held_bias(user):
    page = opened(user, builtin("overlap", model="logistic"), 40).contours
    bias, limits = user.document.moment.last.before.parameters[2], page.plot.frame.limits
    assert "A slice at b" in page.note.text
    assert len(page.plot.journey.path) == 41
    user.click_at((-0.5, 1), plot=page.plot)
    assert user.document.moment.step == 0
    assert user.document.experiment.settings.init == pytest.approx((-0.5, 1, bias), abs=0.03)
    assert page.plot.frame.limits == limits


def test_a_click_on_the_minimum_leaves_nothing_to_descend(user):
    page = opened(user, builtin("overlap", model="adaline"), 0).contours
    user.click_at(page.plot.minimum, plot=page.plot)
    model = user.document.moment.model
    slope = loss_surface.gradient(model.learner, model.parameters, model.learner.problem.train)
    assert np.abs(slope).max() < 1e-7


def test_one_feature_is_no_slice_and_separable_points_have_no_minimum(user):
    page = opened(user, builtin("study-hours"), 7).contours
    assert "there is no minimum" in page.note.text
    assert page.plot.journey.now == pytest.approx((0.2860, -0.0029), abs=1e-4)


def test_contours_are_refined_on_every_row(user, qtbot):
    page = opened(user, overlapping(2500, 2, model="adaline", rate=0.01), 5).contours
    qtbot.waitUntil(lambda: page.plot.landscape.rows == 2500)
    assert "sample" not in page.note.text


def test_a_bar_is_followed_in_the_history(user):
    panel = opened(user, overlapping(30, 12, model="logistic"), 25)
    user.click(panel.pages.by_key["bars"])
    user.click_at((9, 0), plot=panel.bars)
    assert panel.history.lines[8][-1].tolist() == [25, user.document.moment.model.parameters[8]]
    user.click_at((10, 0), plot=panel.history)
    assert user.document.moment.step == 10
