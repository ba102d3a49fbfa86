"""Shared by the tests of the views that draw a model."""

from PySide6.QtCore import Qt


def opened(user, tab, experiment, step=0):
    user.open(experiment)
    user.document.go_to(step)
    view = user.tab(tab)
    user.qtbot.wait(20)  # the layout settles
    user.wait()
    return view


def click_on(user, canvas, point):
    user.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=point.toPoint())
    user.wait()
