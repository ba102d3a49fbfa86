"""The − and + above each hidden layer of the diagram."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import MOST_LAYERS, MOST_NEURONS
from neuronscope.gui.widgets import controls, theme

SIDE = 22


def sign_button(sign: str, hint: str, clicked: Callable[[], object]) -> QToolButton:
    button = controls.tool_button(sign, clicked, role="choice", hint=hint)
    button.setAccessibleName(hint)
    button.setStyleSheet("padding: 0")
    button.setFixedSize(theme.px(SIDE), theme.px(SIDE))
    return button


class LayerButtons(QObject):
    resized = Signal(int, int)  # the hidden layer, from 0, and the neurons to add

    def __init__(self, diagram: QWidget) -> None:
        super().__init__(diagram)
        self.pairs: list[tuple[QToolButton, QToolButton]] = []
        signs = (
            ("−", _("Remove a neuron from layer {number}"), -1),
            ("+", _("Add a neuron to layer {number}"), 1),
        )
        for layer in range(MOST_LAYERS):
            fewer, more = (
                sign_button(sign, hint.format(number=layer + 1), partial(self.resized.emit, layer, change))
                for sign, hint, change in signs
            )
            fewer.setParent(diagram)
            more.setParent(diagram)
            self.pairs.append((fewer, more))

    def arrange(self, hidden: tuple[int, ...], columns: list[float]) -> None:
        for layer, (fewer, more) in enumerate(self.pairs):
            for button in (fewer, more):
                button.setVisible(layer < len(hidden))
            if layer < len(hidden):
                fewer.move(round(columns[layer]) - fewer.width(), 0)
                more.move(round(columns[layer]) + 1, 0)
                more.setEnabled(hidden[layer] < MOST_NEURONS)
