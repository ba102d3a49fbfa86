"""Points and pins outlast other data, ready-made pins, a kill, and another program's write."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QToolButton

from neuronscope.engine.data.builtins import Recipe
from neuronscope.engine.runs import saving
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.preferences import home
from neuronscope.gui.state.recovery import Recovery
from tests.helpers import builtin

CTRL, Button = Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton
LEFT = Qt.MouseButton.LeftButton


def copies(user):
    user.qtbot.waitUntil(lambda: user.window.work.recovery.is_current)
    return [saving.load(path) for path in (home() / "unsaved").glob("*.nscope")]


def draw_on_an_empty_plane(user, count):
    user.click(user.find(QToolButton, "Empty"))
    for index in range(count):
        user.click_at((0.2 * index, 0.5))


def pin_at_rates(user, *rates):
    pins = user.document.shared(Pins)
    for rate in rates:
        user.document.set("rate", rate=rate)
        pins.pin_live()
    return pins


def save_as(user, path):
    user.answer(path)
    user.press(Qt.Key.Key_S, CTRL)


def rates(pins):
    return [pin.experiment.settings.rate for pin in pins.pins]


def test_every_drawing_outlasts_a_built_in_and_a_model_and_is_asked_about_first(user, tmp_path):
    draw_on_an_empty_plane(user, 3)
    draw_on_an_empty_plane(user, 2)
    user.click(user.find(QToolButton, "XOR"))
    user.click(user.find(QToolButton, "Adaline"))
    assert sorted(len(copy.experiment.data) for copy in copies(user)) == [2, 3, 4]
    user.answer(Button.Save, tmp_path / "a", Button.Save, tmp_path / "b", Button.Discard)
    user.window.close()
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    assert [len(saving.load(tmp_path / f"{name}.nscope").experiment.data) for name in "ab"] == [2, 3]
    assert list((home() / "unsaved").iterdir()) == []


def test_points_outlast_drawing_the_built_in_anew_and_the_end_of_undo(user):
    user.click_at((2, 3))
    drawn = user.document.experiment
    for seed in (1, 2):
        user.document.edit("seed", lambda old, seed=seed: old.regenerated(Recipe("blobs", seed=seed)))
    user.document.undo_stack.past.clear()
    assert user.unsaved == [drawn, user.document.experiment]
    user.window.commands["restore"].trigger()
    assert user.unsaved == [user.document.experiment] == [drawn]


def test_restoring_replaced_pins_keeps_the_points_drawn_since(user):
    pins = pin_at_rates(user, 0.25)
    pins.compare([user.document.experiment.with_settings(rate=rate) for rate in (0.5, 0.75)])
    user.click_at((2, 3))
    user.window.commands["restore"].trigger()
    assert (rates(pins), [len(experiment.data) for experiment in user.unsaved]) == ([0.25], [20, 21])


def test_points_that_are_undone_are_no_longer_work(user):
    user.click_at((2, 3))
    user.click(user.find(QToolButton, "XOR"))
    user.document.undo()
    user.document.undo()
    assert (user.unsaved, copies(user)) == ([], [])


def test_a_pin_is_work(user, tmp_path):
    user.document.shared(Pins).pin_live()
    assert [len(copy.pins) for copy in copies(user)] == [1]
    waiting = user.answer(Button.Cancel)
    user.press(Qt.Key.Key_Q, CTRL)
    assert (user.window.isVisible(), waiting) == (True, [])
    user.qtbot.waitUntil(lambda: not user.window.findChildren(QMessageBox))
    save_as(user, tmp_path / "lab")
    assert user.window.windowTitle() == "lab.nscope – Neuronscope"
    user.click(user.find(QToolButton, "XOR"))
    assert user.unsaved == []


@pytest.mark.parametrize("preset", ["race", "sweep", "scaling"])
def test_ready_made_pins_undo_in_one_step_and_leave_the_users_own_unsaved(user, preset):
    pins, panel = pin_at_rates(user, 0.25, 0.5), user.tab("compare")
    before = user.document.state
    user.click(panel.presets[preset])
    user.window.player.pause()
    user.qtbot.waitUntil(lambda: not pins.is_busy, timeout=60_000)
    assert [0.25, 0.5] in [[pin.settings.rate for pin in copy.pins] for copy in copies(user)]
    user.document.undo()
    assert (user.document.state, rates(pins), len(user.unsaved)) == (before, [0.25, 0.5], 1)


def test_a_replaced_pin_stays_unsaved_though_the_same_run_is_live(user):
    pins = user.document.shared(Pins)
    pins.pin_live()
    before = user.document.state
    pins.compare([before.experiment, before.experiment.with_settings(rate=0.5)])
    user.document.set("rate", rate=0.25)
    user.document.undo()
    user.document.set("rate", rate=0.75)
    assert [each.state for each in user.window.work.left_behind] == [before]


def test_unpinning_and_swapping_undo(user):
    pins, document = pin_at_rates(user, 0.25, 0.5), user.document
    document.set("rate", rate=0.75)
    pins.swap(pins.pins[0])
    assert (document.experiment.settings.rate, rates(pins)) == (0.25, [0.75, 0.5])
    pins.remove(*pins.pins)
    document.undo()
    assert rates(pins) == [0.75, 0.5]
    document.undo()
    assert (document.experiment.settings.rate, rates(pins)) == (0.75, [0.25, 0.5])


def test_a_restored_copy_has_its_pins_and_its_file(user, tmp_path):
    save_as(user, tmp_path / "lab")
    pins, work = pin_at_rates(user, 0.25), user.window.work
    copies(user)
    for path in list((home() / "unsaved").iterdir()):  # as a kill leaves them
        if path.suffix != ".lock":
            path.with_stem("crashed").write_bytes(path.read_bytes())
    user.document.undo()
    user.document.undo()
    user.click(user.find(QToolButton, "XOR"))
    work.recovery.look_for_offers()
    assert "“lab.nscope”" in user.workspace.banner.text.text()
    user.click(user.workspace.banner.restore)
    assert (user.window.windowTitle(), rates(pins)) == ("lab.nscope* – Neuronscope", [0.25])
    user.press(Qt.Key.Key_S, CTRL)
    assert (len(saving.load(tmp_path / "lab.nscope").pins), copies(user)) == (1, [])


def test_a_copy_without_a_note_is_offered_and_kept_until_it_is_saved(user):
    (home() / "unsaved").mkdir()
    saving.save(saving.Saved(builtin("moons"), 7), home() / "unsaved" / "bare.nscope")
    user.window.work.recovery.look_for_offers()
    user.click(user.workspace.banner.restore)
    assert (user.document.moment.step, user.window.work.path) == (7, None)
    assert [copy.experiment.data.name for copy in copies(user)] == ["moons"]


def test_the_remains_of_a_half_written_copy_are_cleared(user):
    (home() / "unsaved").mkdir()
    (home() / "unsaved" / "half.json").write_text("{")
    (home() / "unsaved" / "half.lock").write_text("999999999\nneuronscope\n\n")
    Recovery(user.document).look_for_offers()
    assert list((home() / "unsaved").iterdir()) == []


@pytest.mark.parametrize(("reply", "rows"), [(Button.Cancel, 4), (Button.Yes, 21), (Button.Save, 4)])
def test_saving_over_a_file_that_changed_on_disk_asks_first(user, tmp_path, reply, rows):
    path = tmp_path / "lab.nscope"
    save_as(user, path)
    user.click_at((2, 3))
    saving.save(saving.Saved(builtin("xor"), 0), path)
    waiting = user.answer(reply, *([tmp_path / "other"] if reply == Button.Save else []))
    user.press(Qt.Key.Key_S, CTRL)
    assert (waiting, len(saving.load(path).experiment.data)) == ([], rows)
    assert bool(user.unsaved) == (reply == Button.Cancel)


def test_clicks_drags_and_erasing_all_count_while_a_forest_fits(user, monkeypatch):
    user.open(builtin("xor", model="forest"))
    fitting, viewport = threading.Event(), user.plane.viewport()
    monkeypatch.setattr(user.document.experiment.__class__, "compile", lambda _self: fitting.wait(30))
    corners = user.document.experiment.data.X.tolist()

    def gesture(tool, start, end=None):
        user.workspace.plane_view.choose_tool(tool)
        first, last = (user.pixel(place, user.plane) for place in (start, end or start))
        user.qtbot.mousePress(viewport, LEFT, pos=first)
        user.qtbot.mouseMove(viewport, last)
        user.qtbot.mouseRelease(viewport, LEFT, pos=last)

    added = [[0.2 + 0.1 * index, 0.5] for index in range(6)]
    for place in added:
        gesture("add", place)
    gesture("erase", corners[0])
    gesture("move", corners[2], (0.8, 0.2))
    gesture("flip", corners[3])
    assert user.document.waiting_for
    fitting.set()
    user.wait()
    data = user.document.run.experiment.data
    expected = [corners[1], [0.8, 0.2], corners[3], *added]
    assert data.X.tolist() == [pytest.approx(place, abs=0.02) for place in expected]
    assert data.y.tolist() == [1, 1, 1] + [0] * 6


def test_a_click_on_the_timeline_lands_there_though_the_replay_is_slow(user, monkeypatch):
    monkeypatch.setattr("neuronscope.gui.state.document.SLICE_SECONDS", 0)
    user.open(builtin("spiral", model="logistic", epochs=500))
    user.click(user.workspace.status.timeline)
    assert user.document.moment.step == pytest.approx(user.document.run.end / 2, rel=0.01)


def test_a_note_goes_with_the_state_that_it_describes(user):
    sentence = user.workspace.status.sentence
    for change in (lambda: user.click(user.find(QToolButton, "Adaline")), user.document.undo):
        user.document.restock(builtin("blobs", model="logistic"))
        assert "The model is now Logistic" in sentence.text
        change()
        assert "The model is now" not in sentence.text
