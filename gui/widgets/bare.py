"""A view without its controls, for a figure or a lecture."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QLabel,
    QSlider,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from neuronscope.gui.widgets.toolbar import Toolbar

TOOLS = QToolButton, QComboBox, Toolbar
CONTROLS = *TOOLS, QAbstractButton, QSlider


def controls_in(view: QWidget, kinds: tuple[type[QWidget], ...] = TOOLS) -> list[QWidget]:
    """With the labels of any row that holds nothing else."""
    found = [widget for widget in view.findChildren(QWidget) if isinstance(widget, kinds)]
    for row in view.findChildren(QBoxLayout):
        if row.direction() == QBoxLayout.Direction.LeftToRight:
            items = (row.itemAt(index) for index in range(row.count()))
            widgets = [widget for item in items if item and (widget := item.widget())]
            labels = [widget for widget in widgets if isinstance(widget, QLabel) and not widget.wordWrap()]
            if len(labels) < len(widgets) and all(each in labels or each in found for each in widgets):
                found += labels
    return found


def put_away(widgets: Iterable[QWidget]) -> Callable[[], None]:
    """They shrink to nothing, since their view would show them again if hidden. Returns the way back."""
    limits = []
    for widget in widgets:
        widget.ensurePolished()
        limits.append((widget, widget.minimumSize(), widget.maximumSize()))
        widget.setFixedSize(0, 0)

    def bring_back() -> None:
        for widget, least, most in limits[::-1]:
            if isValid(widget):  # its view may have dropped it meanwhile
                widget.setMaximumSize(most)
                widget.setMinimumSize(least)

    return bring_back
