"""Regression's pixels are where the numbers say. Lines come from typed weights, or from NumPy."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QToolButton
from sklearn.tree import DecisionTreeRegressor

from neuronscope.engine.notation import number
from neuronscope.gui.plots.overlay_looks import look
from neuronscope.gui.state.best_fit import SLOT
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.controls import Picker
from tests.gui.plots.looking import PlotShot, along, gaps, opened, rgb, writing
from tests.helpers import builtin, regression_of

X, Y = np.array([0.0, 2, 4, 6]), np.array([160.0, 130, 290, 280])
FIT = regression_of(X, Y, init=(30, 120), rate=0.02)


def curve(shot, function):
    across = shot.places(np.array([shot.low, shot.high]))[:, 0]
    x = np.linspace(*across, 2000)
    pixels = along(shot.pixels(np.column_stack([x, function(x)])))
    return pixels[((pixels > shot.low) & (pixels < shot.high)).all(axis=1)]


def is_drawn(shot, colour, function, within=30):
    expected, found = curve(shot, function), shot.find(colour, within)
    return np.mean(gaps(expected, found) < 2) > 0.8 and gaps(found, expected).max() < 4


def reddish(shot, pixels):
    """Within a pixel to either side."""
    seen = np.array([shot.at(np.add(pixels, (dx, 0))) for dx in (-1, 0, 1)])
    return (seen[..., 0] - seen[..., 1] > 40).any(axis=0)


@pytest.mark.parametrize(
    ("experiment", "step", "function"),
    [
        (FIT, 0, lambda x: 30 * x + 120),
        (FIT.with_settings(scale="standard", init=(50, 200)), 0, lambda x: 50 * (x - 3) / X.std() + 200),
        (FIT.with_settings(degree=2, init=(-10, 6, 150)), 0, lambda x: 6 * x**2 - 10 * x + 150),
        (regression_of(X, Y * 1e7, init=(3e8, 1.2e9)), 0, lambda x: 3e8 * x + 1.2e9),
        (
            regression_of(X, Y, model="tree"),
            1,
            lambda x: DecisionTreeRegressor(max_depth=1).fit(X[:, None], Y).predict(x[:, None]),
        ),
    ],
)
def test_the_line_is_the_prediction_and_each_residual_reaches_it(user, experiment, step, function):
    opened(user, experiment, step)
    shot, y = PlotShot(user.plane), experiment.data.y[:, 0]
    assert is_drawn(shot, theme.colours.weight, function)
    points, ends = (shot.pixels(np.column_stack([X, up])) for up in (y, function(X)))
    long = np.abs(points - ends)[:, 1] > 30
    assert long.any() or step
    assert reddish(shot, (points[long] + 3 * ends[long]) / 4).all()
    assert not reddish(shot, ends + np.sign(ends - points) * (0, 6)).any()
    assert gaps(points, shot.find(theme.colours.chosen)).max() < 1


def test_a_square_is_square_on_screen_whatever_the_units(user):
    opened(user, regression_of([0, 3, 6], [120, 280, 300], init=(30, 120)), 0)
    user.click(user.find(QToolButton, "Squares"))
    shot = PlotShot(user.plane)
    pixels = shot.every().reshape(-1, 2)
    red, green, blue = shot.at(pixels).T
    changed = pixels[(green > red) & (red > blue + 5)]  # the loss's olive, and nothing else here
    point, end = shot.pixels([(3, 280), (3, 210)])
    changed = changed[gaps(changed, shot.pixels([(0, 120), (6, 300)])) > 15]
    assert np.ptp(changed, axis=0) == pytest.approx([end[1] - point[1]] * 2, abs=2.5)
    assert changed.max(axis=0) == pytest.approx(end, abs=2)


@pytest.mark.parametrize("degree", [1, 2])
def test_the_best_fit_is_numpys(user, degree):
    opened(user, regression_of(X, Y, degree=degree), 0)
    assert not user.document.overlays
    user.click(user.find(QToolButton, "Best fit"))
    assert is_drawn(PlotShot(user.plane), look(SLOT)[0], np.poly1d(np.polyfit(X, Y, degree)), within=10)


def test_the_line_before_the_step_and_a_pinned_run_are_drawn(user):
    opened(user, FIT.with_settings(init=(0, 200), rate=1e-9), 0)
    user.document.shared(Pins).pin_live()
    opened(user, FIT.with_settings(rate=0.9), 1)  # e = 40 at x = 0, so b rises by 36
    user.qtbot.waitUntil(lambda: bool(user.document.overlays))
    shot = PlotShot(user.plane)
    assert is_drawn(shot, theme.colours.weight, lambda x: 30 * x + 156)
    assert np.mean(gaps(curve(shot, lambda x: 30 * x + 120), shot.find(theme.colours.muted, 50)) < 3) > 0.7
    assert np.mean(gaps(curve(shot, lambda x: 0 * x + 200), shot.find(look(0)[0])) < 2) > 0.8


@pytest.mark.parametrize("degree", [1, 2])
def test_two_features_share_one_scale_between_points_and_shading(user, degree):
    points = np.array([(0, 0), (4, 0), (0, 4), (4, 4), (1, 1), (3, 1), (2, 3.5)])
    y = points @ (2.0, -1) - 1
    y[-1] = 7  # where −0.5 is predicted
    opened(user, regression_of(points, y, degree=degree, init=(2, -1, *[0] * 3 * (degree - 1), -1)), 0)
    shot, colours = PlotShot(user.plane), theme.colours

    def expected(values):
        ends = np.where(values[:, None] > 0, rgb(colours.positive), rgb(colours.negative))
        return rgb(colours.card) + 0.72 * np.abs(np.clip(values, -5, 7))[:, None] / 7 * (
            ends - rgb(colours.card)
        )

    assert shot.at(shot.pixels(points)) == pytest.approx(expected(y), abs=5)
    ground = shot.every(11).reshape(-1, 2)
    errors = np.abs(shot.at(ground) - expected(shot.places(ground) @ (2, -1) - 1)).max(axis=1)
    assert np.mean(errors < 4) > 0.85  # the rest are the grid, the line and the points
    assert "y from −5 to 7" in [text for _glyph, text in user.plane.legend.keys]


def test_more_features_are_predicted_against_true(user):
    points = np.array([(1, 0, 2), (0, 3, 1), (4, 1, 0), (2, 2, 2.0)])
    y = np.array([9, 2, 6, 4.0])
    opened(user, regression_of(points, y, init=(1, 0.5, 1, 1)), 0)
    shot = PlotShot(user.plane)
    places = np.column_stack([y, points @ (1, 0.5, 1) + 1])
    assert gaps(shot.pixels(places), shot.find(theme.colours.chosen, 5)).max() < 1
    assert np.mean(gaps(curve(shot, lambda x: x), shot.find(theme.colours.ink, 90)) < 2) > 0.9


def test_covered_test_rows_do_not_show_their_predictions(user):
    opened(user, builtin("diabetes", validation_size=0.2), 5)
    test = user.document.run.learner.problem.test.rows
    assert not np.isin(test, user.plane.scatter.rows).any()
    user.document.uncover_test()
    assert np.isin(test, user.plane.scatter.rows).all()


def test_points_are_placed_dragged_erased_and_undone_from_an_empty_plane(user):
    user.click(user.find(QToolButton, "Regression"))
    user.click(user.find(QToolButton, "Empty"))

    def points():
        data = user.document.experiment.data
        return np.column_stack([data.X, data.y])

    user.click_at((1, 2))
    user.click_at((-2, -1))
    assert points() == pytest.approx(np.array([(1, 2), (-2, -1)]), abs=0.03)
    user.drag((1, 2), (2, 1), (3, 0.5))
    assert points()[0] == pytest.approx((3, 0.5), abs=0.03)
    user.workspace.plane_view.choose_tool("erase")
    user.click_at((-2, -1))
    assert len(points()) == 1
    user.document.undo()
    user.document.undo()
    assert points() == pytest.approx(np.array([(1, 2), (-2, -1)]), abs=0.03)
    user.click(user.find(QToolButton, "Add points"))
    user.plane.setFocus(Qt.FocusReason.TabFocusReason)
    user.plane.show_cross_hair()
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):
        user.press(key)
    assert points()[2, 0] == pytest.approx(0, abs=0.03)
    assert 0 < points()[2, 1] < 1


def test_a_point_among_two_features_takes_the_typed_target(user):
    user.open(builtin("surface"))
    user.type(user.find(QLineEdit, "Target of new points"), "-5/2")
    user.click_at((0.5, 0.5), Qt.MouseButton.RightButton)
    assert user.document.experiment.data.y[100:].tolist() == [[-2.5]]


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_learner_lifts_the_line_and_tilts_it_about_the_other_handle(user, scale):
    opened(user, FIT.with_settings(scale=scale, init=(0, 200)), 0, "by-hand")
    user.drag((3, 200), (3, 210), (3, 230))
    line = user.document.moment.model.line
    assert (line.weights[0], line.bias) == pytest.approx((0, 230), abs=1)
    frame = user.plane.frame
    left, right = frame.left + (frame.right - frame.left) * np.array([0.15, 0.85])
    user.drag((right, line.bias), (right, 250), (right, 280))
    line = user.document.moment.model.line
    assert line.weights[0] * np.array([left, right]) + line.bias == pytest.approx([230, 280], abs=1.5)


@pytest.mark.parametrize(
    ("experiment", "sentence"),
    [
        (regression_of(X, [5] * 4, rate=0.02), "Every target is 5"),
        (builtin("study-marks"), "The line is ŷ = 2.3·hours + 79."),
        (regression_of([2], [3]), "only one point"),
        (regression_of(X, Y * 1e7, rate=0.002, epochs=1), "no better than always guessing the mean"),
        (FIT.with_settings(rate=1), "the rate 1 is too large"),
    ],
)
def test_awkward_data_keeps_its_points_in_view_and_gets_a_sentence(user, monkeypatch, experiment, sentence):
    opened(user, experiment, 10**6)
    user.qtbot.waitUntil(lambda: sentence in user.workspace.status.sentence.text, timeout=30_000)
    shot, data = PlotShot(user.plane), experiment.data
    assert gaps(shot.pixels(np.column_stack([data.X, data.y])), shot.find(theme.colours.chosen)).max() < 4
    is_told = any("out of view" in text for text, _at in writing(user.plane, monkeypatch))
    assert is_told or len(shot.find(theme.colours.weight)) > 100


def test_of_several_targets_the_chosen_one_is_drawn_and_edited(user):
    user.open(regression_of(X, np.column_stack([X, -Y]), model="network"))
    user.find(Picker, "Target to draw").activated.emit(1)
    user.wait()
    shot = PlotShot(user.plane)
    assert gaps(shot.pixels(np.column_stack([X, -Y])), shot.find(theme.colours.chosen)).max() < 1
    user.click_at((1, -250))
    assert user.document.experiment.data.y[-1] == pytest.approx([3, -250], abs=1.5)


def test_the_table_has_a_prediction_and_a_residual_for_every_target(user):
    targets = np.column_stack([X, -Y / 100])
    table = opened(user, regression_of(X, targets, model="network"), 3, "points").table
    titles = [table.headerData(column, Qt.Orientation.Horizontal) for column in range(3, table.columnCount())]
    assert titles == ["ŷ₁", "ŷ₂", "e₁", "e₂", "L", "set"]
    predicted = user.document.moment.model.respond(X[:, None]).predicted
    for row, figures in enumerate(np.hstack([predicted, targets - predicted]).tolist()):
        assert [table.cell(row, column)[0] for column in range(3, 7)] == list(map(number, figures))
