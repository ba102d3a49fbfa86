"""Shared by the tests of the views that draw a model."""

from PySide6.QtCore import Qt


def click_on(user, canvas, point):
    user.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=point.toPoint())
    user.wait()
