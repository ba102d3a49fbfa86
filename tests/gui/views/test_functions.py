import math

import pytest

from tests.helpers import experiment_of


def test_the_sample_sits_on_each_curve(user):
    user.open(experiment_of([2], [0], model="logistic", init=(1, -1)))
    panel, a = user.workspace.stage.show_tab("functions"), 1 / (1 + math.exp(-1))
    assert [plot.dots[1][1] for plot in panel.page.plots] == pytest.approx([1, a, math.tanh(1), 1])
    user.click(panel.tabs.by_key["log-loss"])
    assert panel.page.plots[0].dots == [pytest.approx((a, -math.log(1 - a)))]
    user.click(panel.tabs.by_key["margin"])
    assert {across for across, _loss in panel.page.plots[0].dots} == {-1}


def test_one_marker_links_probability_odds_and_logit(user):
    panel = user.workspace.stage.show_tab("functions")
    user.click(panel.tabs.by_key["odds"])
    user.drag((0.5, 1), (0.8, 1), plot=panel.page.plots[1])
    p, odds, logit = (plot.marker[0][1] for plot in panel.page.plots)
    assert p == pytest.approx(0.8, abs=0.02)
    assert (odds, logit) == pytest.approx((p / (1 - p), math.log(p / (1 - p))))
    user.click(panel.clear)
    assert not any(plot.marker for plot in panel.page.plots)
