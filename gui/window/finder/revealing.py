"""Takes the user to a setting's control, wherever in the sidebar it stands."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QWidget

from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.sidebar import Sidebar

LAYOUT_MILLISECONDS = 30


def reveal_setting(context: Context, title: str) -> None:
    context.memory["filled"] = ""
    context.remember("sidebar-hidden", False)
    if context.document.shared(LessonSwitch).is_on:
        Course.of(context).show_controls(True)
    sidebar = next((each for each in context.frame.findChildren(Sidebar) if each.isVisible()), None)
    if sidebar and (control := _unfolded(sidebar.controls, title)):
        takers = (control, *control.findChildren(QWidget))
        taker = next((each for each in takers if each.focusPolicy() != Qt.FocusPolicy.NoFocus), control)
        taker.setFocus(Qt.FocusReason.TabFocusReason)
        for area in sidebar.findChildren(QScrollArea):
            if area.isAncestorOf(control):
                scroll = partial(area.ensureWidgetVisible, control, 0, theme.px(60))
                QTimer.singleShot(LAYOUT_MILLISECONDS, control, scroll)


def _unfolded(panel: QWidget, title: str) -> QWidget | None:
    """Only the folds around the control stay open."""
    for widget in panel.findChildren(QWidget):
        is_tile = isinstance(widget, QAbstractButton) and widget.group()  # a dataset or a model, of like name
        name = widget.text() if isinstance(widget, QAbstractButton) else widget.accessibleName()
        if name == title and widget.isVisible() and not is_tile:
            return widget
    for fold in panel.findChildren(controls.Fold):
        if fold.isVisible() and not fold.is_open:
            fold.set_open(True)
            if control := _unfolded(fold, title):
                return control
            fold.set_open(False)
    return None
