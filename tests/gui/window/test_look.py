from PySide6.QtCore import Qt

from neuronscope.gui.widgets import theme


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
