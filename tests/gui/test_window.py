"""The first screen, used as a person would use it."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QSlider, QToolButton

from neuronscope.engine.runs.run import Run
from neuronscope.gui.state import preferences
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.widgets import theme
from tests.helpers import builtin, experiment_of, overlapping

Key, CTRL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def arithmetic(user):
    return " ".join(user.workspace.stage.views["step"].text.toPlainText().split()).replace(" · ", "·")


def sentence(user):
    return user.workspace.status.sentence.text


def test_it_opens_on_a_wrong_line_with_the_first_step_previewed(user):
    assert user.window.windowTitle().endswith("Neuronscope")
    assert len(user.plane.wrong) >= 8
    assert "Preview of step 1" in user.workspace.stage.views["step"].summary.text


def test_keys_move_the_cursor_from_launch(user):
    for key, modifiers, step in [
        (Key.Key_Right, (), 1),
        (Key.Key_Right, (SHIFT,), 20),
        (Key.Key_Right, (SHIFT,), 40),
        (Key.Key_Left, (), 39),
        (Key.Key_Left, (SHIFT,), 20),
        (Key.Key_Home, (), 0),
    ]:
        user.press(key, *modifiers)
        assert user.document.moment.step == step
    user.press(Key.Key_End)
    assert sentence(user).startswith("Converged after")


def test_n_runs_to_the_next_update(user):
    user.open(builtin("and"))
    steps = []
    for _press in range(3):
        user.press(Key.Key_N)
        steps.append(user.document.moment.step)
    assert steps == [1, 4, 5]


def test_go_to_a_step_and_scrub(user):
    user.open(builtin("overlap"))
    user.answer("1,234")
    user.press(Key.Key_G, CTRL)
    assert user.document.moment.step == 1234
    user.click(user.workspace.status.timeline)
    assert user.document.moment.step == pytest.approx(5000, abs=50)


def test_a_click_on_the_loss_plot_jumps_there(user):
    user.open(builtin("overlap"))
    user.press(Key.Key_End)
    user.click_at((30, 0.1), plot=user.workspace.stage.view("loss").plot)
    assert user.document.moment.epochs == pytest.approx(30, abs=0.5)


def test_play_stops_at_the_set_length_and_one_click_trains_on(user):
    user.open(builtin("xor", epochs=5))
    user.window.player.set_level(99)
    user.press(Key.Key_Space)
    user.qtbot.waitUntil(lambda: not user.window.player.playing)
    assert "Reached the set length, 5 epochs" in sentence(user)
    user.click(user.workspace.status.train_on)
    user.qtbot.waitUntil(lambda: not user.window.player.playing)
    assert user.document.moment.step == 40


def test_placing_points_stepping_and_exporting(user, tmp_path):
    user.click(user.find(QToolButton, "Empty"))
    user.press(Key.Key_G)
    user.click_at((1.1, 1.9))
    user.click_at((3.2, 1.1), Qt.MouseButton.RightButton)
    data = user.document.experiment.data
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 2], [3, 1]], [0, 1])
    user.press(Key.Key_Right)
    user.press(Key.Key_Right)
    assert "w1 ← −0.1 + 0.1·1·3 = 0.2" in arithmetic(user)
    user.answer(tmp_path / "weights")
    user.press(Key.Key_E, CTRL)
    content = json.loads((tmp_path / "weights.json").read_text())
    assert [*content["weights"], content["bias"]] == pytest.approx([0.2, -0.1, 0])


def test_points_can_be_placed_from_the_keyboard(user):
    user.click(user.find(QToolButton, "Empty"))
    user.press(Key.Key_G)
    user.plane.clearFocus()
    user.plane.setFocus(Qt.FocusReason.TabFocusReason)
    user.press(Key.Key_Return)
    user.press(Key.Key_Right)
    user.press(Key.Key_Return, SHIFT)
    data = user.document.experiment.data
    assert ((data.X[1] - data.X[0]).tolist(), data.y.tolist()) == ([1, 0], [0, 1])


def test_dragging_a_point_replays_the_run_and_undoes_in_one(user):
    user.open(builtin("overlap", model="logistic"))
    user.document.go_to(250)
    before = user.document.experiment
    row = int(before.data.X[:, 0].argmax())
    user.drag(before.data.X[row], (1, 1), (-1, 2))
    after = user.document.experiment
    assert after.data.X[row] == pytest.approx([-1, 2], abs=0.03)
    assert user.document.moment.model.state.tolist() == Run(after).at(250).model.state.tolist()
    user.press(Key.Key_Z, CTRL)
    assert user.document.experiment is before
    user.press(Key.Key_Y, CTRL)
    assert user.document.experiment is after


def test_brush_flip_and_erase(user):
    user.open(builtin("and"))
    tools = user.workspace.plane_view.tools.by_key
    user.click(tools["flip"])
    user.click_at((0, 1))
    assert user.document.experiment.data.y.tolist() == [0, 1, 0, 1]
    user.click(tools["erase"])
    user.drag((0, 0), (0.5, 0), (1, 0))
    assert user.document.experiment.data.X.tolist() == [[0, 1], [1, 1]]
    user.click(tools["brush"])
    user.drag((0.2, 0.5), (0.5, 0.5), (0.8, 0.5))
    assert len(user.document.experiment.data) == 8


def test_the_cursor_keeps_its_place_in_epochs(user):
    user.open(builtin("xor"))
    user.document.go_to(12)
    user.click_at((0.5, 0.3))
    assert user.document.moment.step == 15
    user.click(user.find(QToolButton, "Logistic"))
    user.type(user.find(QLineEdit, "Learning rate"), "0.25")
    assert (user.document.moment.step, user.document.experiment.settings.rate) == (15, 0.25)
    user.click(user.find(QSlider, "Learning rate"))
    assert user.document.moment.experiment.settings.rate < 0.01


def test_a_bad_setting_is_refused_in_words_and_changes_nothing(user):
    rate = user.find(QLineEdit, "Learning rate")
    user.type(rate, "-3")
    assert "Rate must be between" in sentence(user)
    assert (rate.text(), user.document.undo_stack.past) == ("0.1", [])


def test_the_weight_arrow_is_perpendicular_on_screen(user):
    from neuronscope.gui.plots.boundary import weight_arrow

    user.press(Key.Key_Right)
    picture = user.plane.picture(user.document.moment.model)
    assert picture.segment.angleTo(weight_arrow(picture)) % 180 == pytest.approx(90, abs=0.2)


@pytest.mark.parametrize("size", [1e-6, 1, 1e9])
def test_the_shading_shows_the_prediction_at_any_scale(user, size):
    user.open(experiment_of(size * np.array([(0, 0), (4, 4)]), [0, 1], init=(1, 1, -4 * size)))
    image = user.plane.grab().toImage()
    low, high = (
        image.pixelColor(user.pixel(size * np.array(place), user.plane)) for place in [(1.3, 0.4), (3.3, 2.4)]
    )
    assert low.red() > low.blue()
    assert high.blue() > high.red()


@pytest.mark.parametrize(
    ("experiment", "step", "words"),
    [
        (builtin("and").cleared(), 0, "no points"),
        (experiment_of([(1, 1)], [1]), 1, "only one point"),
        (experiment_of([(1, 1), (2, 0)], [0, 0]), 1, "nothing to separate"),
        (experiment_of([(1, 1), (1, 1)], [0, 1]), 3, "share one place"),
        (builtin("and"), 1, "no line"),
        (builtin("or", init=(1, 0, -0.5)), 0, "vertical"),
        (builtin("blobs", model="adaline", rate=5), 999, "Diverged"),
    ],
)
def test_special_cases_get_a_plain_sentence(user, experiment, step, words):
    user.open(experiment)
    user.document.go_to(step)
    user.wait()
    assert words in sentence(user)


def test_a_long_replay_leaves_the_window_alive_and_the_newest_edit_wins(user):
    user.open(overlapping(1000, 30, model="logistic", epochs=10**6))
    user.document.run.learner.compile()
    user.qtbot.keyClick(user.window, Key.Key_End)
    assert user.document.is_replaying
    user.press(Key.Key_Escape)
    step = user.document.moment.step
    for rate in (0.5, 0.02):
        user.document.set("rate", rate=rate)
    user.wait()
    expected = Run(user.document.experiment).at(step)
    assert user.document.moment.model.state.tolist() == expected.model.state.tolist()


def test_large_sets_are_sampled_while_moving_and_exact_at_rest(user):
    user.open(overlapping(5000, 2))
    user.document.move_by(50)
    assert "sample" in user.workspace.status.score.text
    user.wait()
    exact = user.document.moment.train
    assert f"{exact.correct:,} of 5,000" in user.workspace.status.score.text
    assert len(user.plane.wrong) == 5000 - exact.correct


@pytest.mark.parametrize("name", ["study-hours", "breast-cancer"])
def test_wrong_points_are_the_full_models_in_every_view(user, name):
    user.open(builtin(name))
    user.document.go_to(9)
    for view in ("along", "slice"):
        user.window.memory["many-features"] = view
        user.document.announce()
        user.wait()
        scores = user.document.part_scores.values()
        assert len(user.plane.wrong) == sum(score.rows - score.correct for score in scores) > 0


def test_the_theme_changes_without_losing_the_place(user):
    user.press(Key.Key_Right)
    user.window.commands["theme-dark"].trigger()
    user.press(Key.Key_Right)
    assert user.document.moment.step == 2
    assert user.window.grab().toImage().pixelColor(QPoint(2, 300)).name() == theme.DARK.window


def test_the_first_screen_fits_1280_by_720(user):
    needed = user.workspace.minimumSizeHint()
    assert needed.width() <= 1280
    assert needed.height() <= user.workspace.height()
    assert user.workspace.stage.views["step"].text.verticalScrollBar().maximum() == 0


def test_a_forest_trains_on_from_where_it_was(user):
    user.open(builtin("moons", model="forest", steps=10))
    user.press(Key.Key_End)
    user.window.commands["train-on"].trigger()
    user.window.player.pause()
    user.wait()
    assert (user.document.moment.step, user.document.run.length) == (10, 20)


def test_a_right_click_leaves_a_slider_alone(user):
    user.qtbot.mouseClick(user.workspace.status.timeline, Qt.MouseButton.RightButton)
    assert user.document.moment.step == 0


def test_esc_stops_a_pin_that_lags_and_does_not_draw_it_behind_the_cursor(user):
    document, pins = user.document, user.document.shared(Pins)
    pins.pin_live()
    user.wait()
    pins.pins[0].run.work_towards = lambda step, seconds: min(step, 1)  # always one step short
    document.go_to(5)
    assert pins.overlays() and pins.is_busy
    user.qtbot.keyClick(user.window, Key.Key_Escape)
    assert not pins.overlays() and "Stopped" in sentence(user)
    user.qtbot.waitUntil(lambda: not pins.is_busy)
    user.press(Key.Key_Home)
    assert pins.overlays()


def test_the_theme_is_kept_without_a_close(user):
    user.window.commands["theme-dark"].trigger()
    assert preferences.read("window", {}) == {"theme": "dark"}
    user.window.commands["theme-light"].trigger()
