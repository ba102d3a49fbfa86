import json
import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QToolButton

from neuronscope.engine.errors import InputError
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.gui.widgets.controls import Fold, Slider
from neuronscope.gui.window.lessons.staging import Staging
from neuronscope.gui.window.main_window import Window
from neuronscope.gui.window.stage import scenes
from neuronscope.gui.window.stage.sketches import _strokes
from neuronscope.gui.window.view_table import GROUPS, TABS
from tests.helpers import builtin, overlapping

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
FIRST = ["plane", "step", "loss"]


def in_sight(user):
    return [slot.key for slot in user.workspace.stage.slots if slot.view and slot.view.isVisible()]


def resize(user, width, height):
    user.window.resize(width, height)
    user.qtbot.waitUntil(lambda: user.window.width() == width and not user.window._resized.isActive())
    user.wait()


def is_whole(widget):
    return widget.visibleRegion().boundingRect().size() == widget.size()


def test_choosing_a_view_changes_one_slot_and_one_in_sight_changes_places(user):
    stage = user.workspace.stage
    assert in_sight(user) == FIRST
    user.click(stage.slots[1].tabs.by_key["weights"])
    assert in_sight(user) == ["plane", "weights", "loss"]
    user.click(stage.slots[1].more)
    QApplication.activePopupWidget().tiles["plane"].click()
    assert in_sight(user) == ["weights", "plane", "loss"]
    user.wait()
    user.click_at((2, 3))
    assert len(user.document.experiment.data) == 21


def test_the_picker_works_from_the_keyboard(user):
    user.workspace.stage.pick(0)
    picker = QApplication.activePopupWidget()
    for key in (Key.Key_Down, Key.Key_Return):
        user.qtbot.keyClick(picker.focusWidget(), key)
    assert in_sight(user) == ["points", "step", "loss"]


def test_one_key_fills_the_window_and_returns_and_another_swaps(user):
    user.qtbot.mouseMove(user.plane.viewport())  # the key fills the view that is pointed at
    for back in (Key.Key_M, Key.Key_Escape):
        user.press(Key.Key_M)
        assert in_sight(user) == ["plane"]
        user.qtbot.waitUntil(lambda: user.plane.width() > 1200)
        user.press(back)
        assert (in_sight(user), user.workspace.sidebar.isVisible()) == (FIRST, True)
    user.press(Key.Key_X)
    assert in_sight(user) == ["step", "plane", "loss"]


def test_the_keys_still_step_without_the_plane(user):
    user.window.commands["scene-my-program"].trigger()
    assert in_sight(user) == ["source", "check", "loss"]
    user.press(Key.Key_Right)
    assert user.document.moment.step == 1


def test_the_fourth_slot_comes_with_a_wide_screen(user):
    user.press(Key.Key_2, CTRL)
    assert in_sight(user) == ["weights", "plane", "loss"]
    resize(user, 1920, 1080)
    assert in_sight(user) == ["weights", "plane", "loss", "step"]
    user.window.commands["fourth"].trigger()
    assert in_sight(user) == ["weights", "plane", "loss"]


@pytest.mark.parametrize(
    ("choice", "experiment", "views"),
    [
        ("", lambda: builtin("xor", model="network"), ["network", "plane", "loss", "step"]),
        ("", lambda: builtin("blobs", model="softmax"), FIRST),
        ("", lambda: builtin("digits"), ["pictures", "step", "loss"]),
        ("", lambda: builtin("digits", model="softmax"), ["pictures", "mistakes", "loss", "step"]),
        ("", lambda: overlapping(20, 64), FIRST),
        ("gradient-descent", lambda: builtin("xor", model="tree"), ["tree", "plane", "loss", "step"]),
        (["plane", "weights", "loss"], lambda: builtin("xor", model="tree"), ["plane", "tree", "loss"]),
        (["loss", "loss", 7], opening_example, ["loss", "neuron", "step"]),
        ({"no": "scene"}, opening_example, FIRST),
    ],
)
def test_the_model_and_its_data_decide_what_a_choice_shows(choice, experiment, views):
    assert scenes.views_of(choice, experiment()) == views


def test_a_scene_is_saved_and_opened_and_is_not_unsaved_work(user, tmp_path):
    path = tmp_path / "lab.nscope"
    user.press(Key.Key_4, CTRL)
    user.answer(path)
    user.press(Key.Key_S, CTRL)
    user.press(Key.Key_1, CTRL)
    assert (in_sight(user), user.unsaved) == (FIRST, [])
    user.window.take(path)
    user.wait()
    assert in_sight(user) == ["results", "plane", "loss"]


def test_a_damaged_scene_in_a_file_is_refused(tmp_path):
    good, bad = tmp_path / "good.nscope", tmp_path / "bad.nscope"
    saving.save(saving.Saved(opening_example(), 0, scene=FIRST), good)
    assert saving.load(good).scene == FIRST
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            is_description = name == saving.DESCRIPTION
            target.writestr(
                name, json.dumps(json.loads(content) | {"scene": 3}) if is_description else content
            )
    with pytest.raises(InputError, match="damaged"):
        saving.load(bad)


@pytest.mark.parametrize(
    ("memory", "views"),
    [({"tab": "neuron"}, ["plane", "neuron", "loss"]), ({"scene": "compare"}, ["plane", "compare", "loss"])],
)
def test_preferences_bring_the_stage_back(qtbot, memory, views):
    window = Window(opening_example(), memory)
    assert window.workspace.stage.keys[:3] == views
    window.deleteLater()


def test_a_lesson_sets_a_scene_or_a_tab_and_gives_the_users_own_back(user):
    user.tab("points")
    staging = Staging(user.window.context)
    for show, views in [
        ({"scene": "evaluate"}, ["results", "plane", "loss"]),
        ({"scene": "compare", "tab": "code"}, ["plane", "code", "loss"]),
        ({"tab": "neuron"}, ["plane", "neuron", "loss"]),
        ({}, FIRST),
    ]:
        staging.open_page(opening_example(), 0, show)
        assert in_sight(user) == views
    staging.give_back()
    assert in_sight(user) == ["plane", "points", "loss"]


def test_every_view_has_a_group_and_a_picture():
    assert {tab.group for tab in TABS.values()} == set(GROUPS)
    assert set(TABS) <= set(_strokes())


def test_every_view_stands_in_every_slot_of_a_small_screen_with_no_button_squeezed(user):
    resize(user, 1024, 600)
    stage = user.workspace.stage
    for key in stage.suiting:
        for place in range(3):
            user.window.remember("scene", scenes.with_view(FIRST, place, key))
            user.qtbot.wait(5)
            slot = stage.slots[place]
            assert (slot.key, user.window.width(), is_whole(slot.fill)) == (key, 1024, True)
            for button in slot.findChildren(QToolButton):
                if button.isVisible() and button.text() and button.maximumWidth() > 100:
                    assert button.width() >= button.sizeHint().width(), (key, place, button.text())
    user.wait()


def test_a_small_screen_shows_the_rate_the_whole_step_and_a_fold_that_opens(user):
    resize(user, 1024, 600)
    assert is_whole(user.find(Slider, "Learning rate"))
    assert user.tab("step").text.verticalScrollBar().maximum() == 0
    fold = user.workspace.sidebar.findChildren(Fold)[-1]
    assert is_whole(fold.button)
    user.click(fold.button)
    order = next(each for each in fold.findChildren(object) if each.property("accessibleName") == "Order")
    user.qtbot.waitUntil(lambda: is_whole(order))


def test_what_has_no_room_is_a_click_away(user):
    resize(user, 1024, 600)
    toolbar = user.workspace.plane_view.toolbar
    toolbar.rest.menu().aboutToShow.emit()
    next(each for each in toolbar.rest.menu().actions() if each.text() == "Clear all points").trigger()
    assert len(user.document.experiment.data) == 0
    user.document.undo()
    view, slot = user.tab("weights"), user.workspace.stage.slots[1]
    user.qtbot.waitUntil(lambda: slot.notes.isVisible() and not view.caption.isVisible())
    user.click(slot.fill)
    user.qtbot.waitUntil(lambda: view.caption.isVisible() and not slot.notes.isVisible())


def test_the_table_of_points_does_not_cut_long_numbers(user):
    user.document.edit_points("move", lambda data: data.with_values(0, [0], -1234567.25))
    view = user.tab("points")
    text = view.table.cell(0, 0)[0]
    assert len(text) > 7
    assert view.grid.columnWidth(0) - 6 >= QFontMetrics(view.grid.font()).horizontalAdvance(text)


def test_the_stage_may_be_resized_while_its_views_change_places(user, monkeypatch):
    stage = user.workspace.stage
    hold = stage.slots[0].hold

    def hold_and_resize(*arguments):
        hold(*arguments)
        stage.resizeEvent(None)  # as when the view starts a job, and the status line shows it

    monkeypatch.setattr(stage.slots[0], "hold", hold_and_resize)
    user.window.remember("scene", ["validation", "points", "loss"])
    assert stage.keys == ["validation", "points", "loss"]
