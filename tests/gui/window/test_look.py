from PySide6.QtCore import Qt

from neuronscope.gui.widgets import theme
from tests.helpers import builtin


def test_presentation_mode_is_large_and_driven_by_a_clicker(user):
    user.press(Qt.Key.Key_F5)
    user.window.resize(1280, 720)
    user.qtbot.waitUntil(lambda: theme.zoom == 1.3)
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        user.press(key)
    assert user.document.moment.step == 1
    assert not user.workspace.sidebar.isVisible()
    assert user.workspace.minimumSizeHint().width() <= 1280
    user.press(Qt.Key.Key_Escape)
    assert user.workspace.sidebar.isVisible()


def test_the_theme_changes_while_predictions_stand_against_true_values(user):
    user.open(builtin("diabetes"))
    places = user.plane.scatter.places
    user.window.remember("theme", "dark")
    user.wait()
    assert user.plane.scatter.places.tolist() == places.tolist()
