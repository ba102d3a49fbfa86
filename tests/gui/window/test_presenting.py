from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpacerItem, QToolButton, QWidgetItem
from shiboken6 import getAllValidWrappers

from neuronscope.gui.state.pins import Pins
from neuronscope.gui.window.dialogs.lessons import begin_lesson
from neuronscope.gui.window.lessons.course import Course, shelf
from tests.gui.plots.looking import opened, writing
from tests.helpers import builtin

Key = Qt.Key


def present(user):
    user.press(Key.Key_F5)
    user.qtbot.wait(200)  # the look follows the window's new size


def tool_buttons(user):
    return [each for each in user.workspace.findChildren(QToolButton) if not each.visibleRegion().isEmpty()]


def test_only_the_strip_and_the_views_are_left(user):
    user.open(builtin("blobs", model="logistic", rate=0.25))
    user.tab("neuron")
    user.window.remember("scene", ["plane", "neuron", "step"])
    present(user)
    user.press(Key.Key_Right, Qt.KeyboardModifier.ControlModifier)
    strip = user.workspace.strip
    assert (strip.model.text[:8], strip.rate.text) == ("Logistic", "η = 0.25")
    assert strip.position.text.endswith("step 1")
    assert not user.window.menuBar().isVisible()
    assert not tool_buttons(user)
    assert user.workspace.stage.view("loss").isVisible()
    user.press(Key.Key_T)
    assert tool_buttons(user)
    user.press(Key.Key_Escape)
    assert user.window.menuBar().isVisible()
    assert not user.workspace.strip.isVisible()


def test_a_clicker_walks_phases_into_the_next_step_and_back(user):
    user.tab("neuron")
    present(user)
    view, seen = user.workspace.stage.view("neuron"), []
    expected = [*((1, phase) for phase in view.phases), (2, view.phases[0])]
    for key in [Key.Key_PageDown] * len(expected) + [Key.Key_Left] * len(expected):
        user.press(key)
        seen.append((user.document.moment.step, view.phase))
    assert seen == [*expected, *expected[-2::-1], (0, "")]


def test_a_clicker_walks_a_network_layer_by_layer(user):
    user.open(builtin("xor", model="network"))
    present(user)
    for _press in range(2):
        user.press(Key.Key_Right)
    view = user.workspace.stage.view("network")
    assert (user.document.moment.step, view.phase) == (1, view.phases[1])


def test_an_open_lesson_stays_and_a_clicker_alone_finishes_it(user):
    lesson = shelf()[1]
    begin_lesson(user.window.context, lesson)
    course = Course.of(user.window.context)
    present(user)
    assert user.workspace.sidebar.lessons.isVisible()
    for _press in range(30 * len(lesson.pages)):
        user.qtbot.waitUntil(lambda: not course.is_busy, timeout=90_000)
        if course.lesson is None:
            break
        user.press(Key.Key_PageDown)
    assert course.lesson is None
    assert course.record.outcomes(lesson) == ["shown"] * len(lesson.pages)


def test_no_wrapper_of_a_layouts_item_is_left_to_dangle(user):
    user.window.present(True)
    user.tab("weights")
    assert [type(each) for each in getAllValidWrappers() if isinstance(each, QWidgetItem | QSpacerItem)] == []


def test_a_pins_letter_still_heads_its_column(user):
    user.document.shared(Pins).pin_live()
    user.tab("compare")
    present(user)
    assert [button.text() for button in tool_buttons(user)] == ["A"]


def test_the_arithmetic_grows_to_fill_a_large_slot(user):
    def height_in(scene):
        user.window.remember("scene", scene)
        user.qtbot.wait(20)
        text = user.workspace.stage.view("step").text
        assert not text.verticalScrollBar().maximum()
        return text.document().size().height()

    user.window.resize(1366, 768)
    assert height_in(["step", "plane", "loss"]) > 1.15 * height_in(["plane", "step", "loss"])


def test_the_line_before_the_step_outlasts_the_change_of_look(user, monkeypatch):
    opened(user, builtin("study-hours", model="adaline"), 45)
    present(user)
    assert dict(writing(user.plane, monkeypatch))["before"].y() < user.plane.frame.height


def test_the_whole_step_stays_in_sight_beside_the_plane(user):
    opened(user, builtin("study-hours", model="adaline"), 45)
    present(user)
    assert not user.workspace.stage.view("step").text.verticalScrollBar().maximum()


def test_the_slot_that_presenting_adds_can_take_another_view(user):
    user.window.context.remember("scene", ["plane", "step", "results"])
    user.window.commands["present"].trigger()
    user.wait()
    assert user.workspace.stage.keys == ["plane", "step", "results", "loss"]
    user.workspace.stage.put(3, "results")
    assert user.workspace.stage.keys == ["plane", "step", "loss"]
