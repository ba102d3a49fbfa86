"""The preview's choice of what a label of numbers is: a number, classes, or two classes split at a value."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from neuronscope.engine.data import tables
from neuronscope.engine.data.tables import CLASSIFICATION, REGRESSION, Holds
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import parse_number
from neuronscope.gui.widgets import controls

SPLIT = "split"


class TaskChoice(QWidget):
    """It always states the task, and offers only what the label allows."""

    chosen = Signal(object)  # roles
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._roles, self._even_split = tables.Roles(0, ()), 0.0
        self.tasks = controls.Choices(self)
        self.tasks.chosen.connect(self._choose)
        row = controls.row(controls.label(_("Task")), gap=6)
        for key, title, hint in (
            (REGRESSION, _("Regression"), _("Predict the label as a number")),
            (CLASSIFICATION, _("Classification"), _("Each value of the label is a class")),
            (SPLIT, _("Split in two"), _("Two classes: below a value, and from it up")),
        ):
            row.addWidget(self.tasks.add(key, controls.tool_button(title, role="choice", hint=hint)))
        self.split_at = controls.Entry(_("The value at which the second class begins"), width=76)
        self.split_at.entered.connect(self._type_split)
        self.several = QCheckBox(_("Several targets"))
        self.several.setToolTip(controls.tip(_("Tick more than one label. A network predicts them all.")))
        self.several.clicked.connect(self._allow_several)
        for widget in (self.split_at, self.several):
            row.addWidget(widget)
        row.addStretch(1)
        self.setLayout(row)

    def show_roles(self, roles: tables.Roles, offer: "Offer") -> None:
        self._roles, self._even_split = roles, offer.even_split or 0.0
        current = roles.task if roles.split_at is None else SPLIT
        self.tasks.offer({current, *offer.tasks})
        self.tasks.show_choice(current)
        self.split_at.setVisible(current == SPLIT)
        self.split_at.show_text(f"{roles.split_at or 0:.15g}")
        self.several.setVisible(current == REGRESSION and offer.has_other_numbers)
        if current != REGRESSION:
            self.several.setChecked(False)

    def _choose(self, key: str) -> None:
        task, split_at = (CLASSIFICATION, self._even_split) if key == SPLIT else (key, None)
        self.chosen.emit(replace(self._roles, task=task, split_at=split_at, more_labels=()))

    def _type_split(self, text: str) -> None:
        try:
            self.chosen.emit(replace(self._roles, split_at=parse_number(text)))
        except InputError as error:
            self.refused.emit(str(error))

    def _allow_several(self, wanted: bool) -> None:
        if not wanted:
            self.chosen.emit(replace(self._roles, more_labels=()))


class Offer:
    """What a label could be taken for. It goes through every row, so a job makes it."""

    def __init__(self, table: tables.Table, number: int) -> None:
        label = table.column(number)
        held = tables.holds(label)
        self.even_split = (
            None if held is Holds.CLASSES or len(label.distinct) < 2 else tables.even_split(label)
        )
        allowed = {
            REGRESSION: label.numeric,
            CLASSIFICATION: held < Holds.MEASUREMENTS,
            SPLIT: self.even_split is not None,
        }
        self.tasks = {key for key, is_allowed in allowed.items() if is_allowed}
        self.has_other_numbers = len(table.columns) > 2
