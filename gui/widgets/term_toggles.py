"""The feature map's terms, as a row of toggles."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from neuronscope.engine.data.feature_maps import TOGGLES
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.widgets import controls, theme


class TermToggles(QWidget):
    toggled = Signal(object)  # the names of those that are on

    def __init__(self, title: str, hint: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self._terms: tuple[str, ...] = ()
        self.buttons = {
            name: controls.tool_button(term.name(("x1", "x2")), role="choice", hint=hint, checkable=True)
            for name, term in TOGGLES.items()
        }
        for button in self.buttons.values():
            button.setFont(theme.font(11))
            button.setMinimumWidth(theme.px(24))
            button.clicked.connect(self._emit)
        self.setLayout(
            controls.column(controls.label(title), controls.row(*self.buttons.values(), gap=2), gap=3)
        )

    def _emit(self) -> None:
        self.toggled.emit(
            tuple(
                name
                for name, button in self.buttons.items()
                if (button.isChecked() if button.isEnabled() else name in self._terms)
            )
        )

    def show_experiment(self, experiment: Experiment) -> None:
        """A term that the degree already brings is on, and stays on."""
        self._terms = experiment.settings.terms
        for name, term in TOGGLES.items():
            is_possible = max(term.factors) < len(experiment.features)
            is_implied = not term.is_sine and experiment.settings.degree > 1
            self.buttons[name].setChecked(is_possible and (is_implied or name in self._terms))
            self.buttons[name].setEnabled(is_possible and not is_implied)
