"""The plane's own controls for regression. Their owner lays them out."""

from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from neuronscope.engine.analysis.projection import Projection
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import parse_number
from neuronscope.engine.notation import column_title
from neuronscope.gui.state.best_fit import BestFit
from neuronscope.gui.state.document import Document
from neuronscope.gui.widgets import controls, icons, theme


def shown_target(memory: dict[str, Any], targets: tuple[str, ...]) -> int:
    """The one that the user chose, if this data has it."""
    return targets.index(memory["target"]) if memory.get("target") in targets else 0


class FitTools(QObject):
    valued = Signal(float)

    def __init__(self, owner: QWidget, document: Document, memory: dict[str, Any]) -> None:
        super().__init__(owner)
        self._document, self._memory = document, memory
        self._best_fit = document.shared(BestFit)
        self.add = controls.tool_button(
            _("Add points"), icon=icons.icon("add"), hint=_("Click the plane to add a point."), checkable=True
        )
        self.value = controls.Entry(_("Target of new points"), 58, hint=_("Target of new points"))
        self.value.setText("1")
        self.value.entered.connect(self._take_value)
        self._value = 1.0
        self.target = controls.Picker(_("Target to draw"))
        self.target.setMinimumWidth(theme.px(90))
        self.target.picked.connect(lambda name: self._remember("target", name))
        self.squares = controls.tool_button(
            _("Squares"),
            hint=_("Draw each residual's square. Training shrinks their mean area."),
            checkable=True,
        )
        self.squares.clicked.connect(lambda shown: self._remember("squares", shown))
        self.best = controls.tool_button(
            _("Best fit"), hint=_("Draw the exact least-squares fit to the training points."), checkable=True
        )
        self.best.clicked.connect(self._best_fit.show)

    def _remember(self, key: str, value: object) -> None:
        self._memory[key] = value
        self._document.announce()

    def _take_value(self, text: str) -> None:
        try:
            self._value = parse_number(text)
        except InputError as error:
            self.value.setText(f"{self._value:.12g}")
            self._document.complain(str(error))
        self.valued.emit(self._value)

    def show_for(self, projection: Projection) -> None:
        targets = projection.problem.data.targets
        can_place = bool(targets and projection.columns)
        self.add.setVisible(can_place)
        self.value.setVisible(projection.scale is not None)
        self.target.setVisible(len(targets) > 1)
        self.target.set_options((name, column_title(name)) for name in targets)
        self.target.setCurrentIndex(projection.target)
        self.squares.setVisible(projection.shows_residuals)
        self.squares.setChecked(bool(self._memory.get("squares")))
        self.best.setVisible(can_place)
        self.best.setChecked(self._best_fit.is_shown)
