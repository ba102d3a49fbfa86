"""A view without its controls, for a figure or a lecture."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QComboBox, QLabel, QSlider, QToolButton, QWidget
from shiboken6 import isValid

from neuronscope.gui.widgets.toolbar import Toolbar

TOOLS = QToolButton, QComboBox, Toolbar
CONTROLS = *TOOLS, QAbstractButton, QSlider


def keep(control: QWidget) -> None:
    """It names what stands beside it, so it stays."""
    control.setProperty("is-name", True)


def controls_in(view: QWidget, kinds: tuple[type[QWidget], ...] = TOOLS) -> list[QWidget]:
    """With the labels of any row that holds nothing else."""
    children = view.findChildren(QWidget)
    names = [each for each in children if each.property("is-name") or each.property("role") == "heading"]
    found = [widget for widget in children if isinstance(widget, kinds)]
    for row in view.findChildren(QBoxLayout):
        if row.direction() == QBoxLayout.Direction.LeftToRight:
            # Never itemAt: PySide6 keeps its wrapper after Qt deletes the item, which corrupts the heap.
            widgets = [widget for widget in children if row.indexOf(widget) >= 0]
            labels = [widget for widget in widgets if isinstance(widget, QLabel) and not widget.wordWrap()]
            if len(labels) < len(widgets) and all(each in labels or each in found for each in widgets):
                found += labels
    return [widget for widget in found if widget not in names]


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
