from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider

from neuronscope.gui.window.view_table import TABS


def test_every_control_has_a_name_and_is_reached_by_tab(user):
    for key in TABS:
        user.tab(key)
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider):
            for control in user.workspace.findChildren(kind):
                if control.isVisible() and not control.inherits("QTableCornerButton"):
                    assert control.accessibleName() or control.text(), (key, control)
                    assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, (key, control)


def test_space_still_plays_after_the_focused_view_goes_away(user):
    user.tab("points").grid.setFocus()
    user.tab("step")
    user.qtbot.waitUntil(user.plane.hasFocus)
    user.qtbot.keyClick(user.plane, Qt.Key.Key_Space)
    assert user.window.player.playing
