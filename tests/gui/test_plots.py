"""The other pictures show the run's numbers, each worked out here or by scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, log_loss, roc_curve

from neuronscope.engine.notation import plain
from neuronscope.gui.plots.loss import LossPlot
from neuronscope.gui.widgets import theme
from tests.gui.plots.looking import PlotShot, Shot, along, gaps, opened, writing
from tests.helpers import experiment_of, overlapping
from tests.product.shown.product import steps_of, weights_at


def chances(weights, X):
    return 1 / (1 + np.exp(-X @ weights[:-1] - weights[-1]))


def signs(shot, pixels):
    which, strengths = shot.tints(pixels, [theme.colours.negative, theme.colours.positive])
    return np.where(strengths > 0.25, 2 * which - 1, 0)


@pytest.mark.parametrize("is_logarithmic", [False, True])
def test_the_loss_curve_passes_through_each_steps_loss(user, is_logarithmic):
    experiment = overlapping(20, 2, model="logistic", init=(-2, 1, 1), rate=0.5, test_size=0.3, steps=10)
    view = opened(user, experiment, 10, "loss")
    if is_logarithmic:
        user.click(view.log)
    shot, problem = PlotShot(view.findChild(LossPlot)), experiment.problem
    for part, colour, apart in (
        (problem.train, theme.colours.loss, 2),
        (problem.test, theme.colours.muted, 6),
    ):
        losses = [log_loss(part.y, chances(weights_at(experiment, step), part.X)) for step in range(11)]
        curve = along(shot.pixels(list(enumerate(np.log10(losses) if is_logarithmic else losses))))
        assert np.mean(gaps(curve, shot.find(colour, within=60)) < apart) > 0.9


def test_the_step_panel_shows_each_row_and_the_gradient_on_request(user):
    experiment = experiment_of([(2, -1)], [1], init=(-0.3, 0.9, 0.1))
    panel = opened(user, experiment, 1)
    for page in next(steps_of(experiment, 1)).pages[:2]:
        rows = [plain(row.left + row.body + row.remark + row.result) for part in page for row in part.rows]
        lines = panel.text.toPlainText().splitlines()
        for line, row in zip(lines, rows, strict=True):
            shown = "".join(line.partition("\t")[2].split())
            assert shown == "".join(row.translate(str.maketrans("₁₂ⱼ", "12j")).split())
        assert ("±1" in "".join(lines)) == panel.in_full.isChecked()
        user.click(panel.in_full)
    user.document.light("gradient")
    user.wait()
    assert "±1" in panel.text.toPlainText()


def test_the_neuron_shows_each_number_and_each_weights_sign(user, monkeypatch):
    experiment = experiment_of([(3, -2)], [1], model="logistic", init=(-0.4, 0.6, 1.4))
    panel = opened(user, experiment, 1, "neuron")
    texts = dict(writing(panel.diagram, monkeypatch))
    # z = −1.2 − 1.2 + 1.4, a = 1 / (1 + e), and L = ln(1 + e)
    assert texts.keys() >= {"x1 = 3", "x2 = −2", "−1", "0.2689", "ŷ = 0", "wrong", "y = 1"}
    assert texts.keys() >= {"e = 0.7311", "L = 1.3133", "= −0.4 + 0.2193 = −0.1807"}
    shot = Shot(panel.diagram)
    for label, sign in (("w1 = −0.4", -1), ("w2 = 0.6", 1), ("b = 1.4", 1)):
        beneath = [(texts[label].x() + 20, texts[label].y() + down) for down in range(16, 26)]
        assert set(signs(shot, beneath)) == {0, sign}
    user.click(panel.stages.by_key["backward"])
    assert dict(writing(panel.diagram, monkeypatch)).keys() >= {"−3.7183", "0.1966", "∂z/∂w2 = −2"}


def test_the_network_shows_each_weight_in_its_place(user):
    first, second, x = np.array([[2, -1.5], [-2.5, 1.75]]), np.array([-3, 2.25]), np.array([1, 0.8])
    init = (*first[0], 0, *first[1], 0, *second, 0)
    experiment = experiment_of([x], [1], model="network", hidden=(2,), init=init)
    panel = opened(user, experiment, 0, "network")
    boxes, shot = panel.diagram.places(panel.network).boxes, Shot(panel.diagram)
    for sources, neurons, weights in zip(boxes, boxes[1:], (first, second[None]), strict=False):
        for (k, j), weight in np.ndenumerate(weights):
            start = np.array([sources[j].right(), sources[j].center().y()])
            path = along([start, np.array([neurons[k].left(), neurons[k].center().y()])])
            assert np.mean(signs(shot, path) == np.sign(weight)) > 0.5


def test_the_contours_join_equal_losses_and_the_arrows_point_downhill(user):
    experiment = overlapping(12, 2, model="adaline", bias=False, init=(1.5, -1, 0))
    page = opened(user, experiment, 1, "weights").contours
    user.qtbot.waitUntil(lambda: page.plot.minimum is not None, timeout=60_000)
    user.wait()
    user.qtbot.waitUntil(lambda: page.contours.is_current, timeout=60_000)
    shot, X, y = PlotShot(page.plot), experiment.data.X, experiment.data.y
    lines = shot.every().reshape(-1, 2)
    lines = lines[shot.at(lines)[:, 2] < shot.at(np.maximum(lines - 2, 0))[:, 2] - 25]  # darker than beside
    for level, _place in page.plot.landscape.labels[2:-1]:
        contour = shot.border(lambda places, level=level: ((y - places @ X.T) ** 2).mean(axis=1) / 2 > level)
        assert np.mean(gaps(contour, lines) < 2) > 0.6

    lowest, start = np.linalg.lstsq(X, y)[0], np.array([1.5, -1])
    assert np.hypot(*(shot.find(theme.colours.error).mean(axis=0) - shot.pixels(lowest))) < 2
    pulls = (y - X @ start)[:, None] * X
    for colour, pull in ((theme.colours.sample, pulls[0]), (theme.colours.ink, pulls.mean(axis=0))):
        way, drawn = pull * shot.unit, shot.find(colour).mean(axis=0) - shot.pixels(start)
        assert way @ drawn > 0.98 * np.hypot(*way) * np.hypot(*drawn)
    now = shot.pixels(start + 0.1 * pulls[0])
    assert gaps(now, shot.find(theme.colours.weight)) < 1


def test_the_bars_are_as_tall_as_the_weights(user):
    weights = np.array([0.8, -1.5, 0.4, -0.6])
    panel = opened(user, overlapping(6, 3, init=tuple(weights)), 0, "weights")
    user.click(panel.pages.by_key["bars"])
    user.qtbot.wait(20)
    shot = PlotShot(panel.bars)
    for number, weight in enumerate(weights, 1):
        bar = shot.places(shot.find(theme.colours.of_class(weight > 0)))
        heights = bar[np.abs(bar[:, 0] - number) < 0.3, 1]
        assert [heights.min(), heights.max()] == pytest.approx(sorted([0, weight]), abs=0.08)


SCORED = overlapping(30, 2, model="logistic", init=(1, 0.5, 0.6))
CHANCES = chances(np.array([1, 0.5, 0.6]), SCORED.data.X)


def test_the_confusion_matrix_has_a_row_for_each_true_class(user, monkeypatch):
    matrix = opened(user, SCORED, 0, "results").matrix
    texts = sorted(writing(matrix, monkeypatch), key=lambda each: (each[1].y(), each[1].x()))
    expected = confusion_matrix(SCORED.data.y, CHANCES >= 0.5)
    assert expected[0, 1] != expected[1, 0]
    assert [int(text) for text, _at in texts if text.isdecimal()] == expected.ravel().tolist()
    names = [text for text, _at in texts if text.endswith(".")]
    assert names == ["true neg.", "false pos.", "false neg.", "true pos."]


def test_the_roc_curve_is_scikit_learns(user):
    shot, y = PlotShot(opened(user, SCORED, 0, "results").roc), SCORED.data.y
    curve = along(shot.pixels(np.column_stack(roc_curve(y, CHANCES)[:2])))
    assert np.mean(gaps(curve, shot.find(theme.colours.ink)) < 2) > 0.9
    rates = [np.mean(CHANCES[y == label] >= 0.5) for label in (0, 1)]
    assert np.hypot(*(shot.find(theme.colours.weight).mean(axis=0) - shot.pixels(rates))) < 2
