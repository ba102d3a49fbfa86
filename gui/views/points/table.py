"""The points as a table that can be typed into. Only the rows in sight are ever worked out."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor

from neuronscope.engine.analysis.point_table import PointTable
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.parsing import parse_number
from neuronscope.engine.notation import SYMBOLS, as_shown, column_title, feature_title, number, subscript
from neuronscope.gui.state.document import Document
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.text_table import Index, Role

SETS = (N_("train"), N_("validation"), N_("test"), N_("unused"))
BLOCK_ROWS = 32
ALIGNMENT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PointsTable(QAbstractTableModel):
    """Columns: the dataset's features, the class or the targets, the figures, and the set."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._model = document.moment.model
        self._table = PointTable(self._model)
        self._blocks: dict[int, Floats] = {}

    @property
    def dataset(self) -> Dataset:
        return self._table.problem.data

    @property
    def class_column(self) -> int:
        return len(self.dataset.features)

    @property
    def _last_label(self) -> int:
        return self.class_column + max(len(self.dataset.targets) - 1, 0)

    @property
    def figures(self) -> list[str]:
        """The titles of the columns that the model fills."""
        count = len(self.dataset.targets)
        marks = [subscript(target + 1) * (count > 1) for target in range(count)]
        return [*(symbol + mark for symbol in "ŷe" for mark in marks), "L"] if count else ["z", "a", "L"]

    def follow(self) -> bool:
        """Catch up with the document. Returns whether more than the figures changed."""
        model, old = self._document.moment.model, self.dataset
        self._model, self._blocks = model, {}
        if model.learner.problem is self._table.problem:
            return False
        new = model.learner.problem.data
        reshaped = (len(new), new.features, new.targets) != (len(old), old.features, old.targets)
        if reshaped:
            self.beginResetModel()
        self._table = PointTable(model)
        if reshaped:
            self.endResetModel()
        return True

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.dataset)

    def columnCount(self, parent: Index | None = None) -> int:
        return self._last_label + len(self.figures) + 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if role == Role.DisplayRole else None
        data, beyond = self.dataset, section - self._last_label
        label = _("class") if data.label == "class" else column_title(data.label)
        labels = [*map(column_title, data.targets)] or [label]
        title = (
            feature_title(data.features[section])
            if section < self.class_column
            else (*labels, *self.figures, _("set"))[section - self.class_column]
        )
        if role == Role.DisplayRole:
            return title
        return controls.tip(_(SYMBOLS[title[0]]) if 0 < beyond <= len(self.figures) else title)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() <= self._last_label else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return self.cell(index.row(), index.column(), exact=role == Role.EditRole)[0]
        return None

    def cell(self, row: int, column: int, *, exact: bool = False) -> tuple[str, QColor]:
        """The text and its colour."""
        colours, beyond = theme.colours, column - self._last_label
        if beyond == 0 and not self.dataset.targets:
            return as_shown(self.dataset.classes[self.dataset.y[row]]), theme.colour(colours.ink)
        if beyond > 0 and column == self.columnCount() - 1:
            return _(SETS[self._table.sets[row]]), theme.colour(colours.muted)
        if column < self.class_column:
            value, ink = float(self.dataset.X[row, column]), colours.ink
        elif beyond <= 0:
            value, ink = float(self.dataset.y[row, column - self.class_column]), colours.ink
        else:
            figures = self._figures(row)
            value, ink = float(figures[beyond - 1]), colours.error if figures[-1] == 1 else colours.muted
        text = "" if math.isnan(value) else repr(value).removesuffix(".0") if exact else number(value)
        return text, theme.colour(ink)

    def _figures(self, row: int) -> Floats:
        block, within = divmod(row, BLOCK_ROWS)
        if block not in self._blocks:
            rows = np.arange(block * BLOCK_ROWS, min((block + 1) * BLOCK_ROWS, len(self.dataset)))
            self._blocks[block] = self._table.shown(self._model, rows, covers_test=self._document.covers_test)
        figures: Floats = self._blocks[block][within]
        return figures

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        column, text, newest = index.column(), str(value), self._document.newest_rows([index.row()])
        if newest and text != self.cell(index.row(), column, exact=True)[0]:
            (row,) = newest
            if column < self.class_column:
                self._document.edit_points(
                    _("move a point"), lambda data: data.with_values(row, [column], parse_number(text))
                )
            elif self.dataset.targets:
                self._document.edit_points(
                    _("move a point"),
                    lambda data: data.with_target(row, column - len(data.features), parse_number(text)),
                )
            else:
                self._document.edit_points(
                    _("flip a label"), lambda data: data.with_label(row, _class_named(data, text))
                )
        return True


def _class_named(data: Dataset, text: str) -> int:
    (label,) = data.find_classes([text])
    if label < 0:
        raise InputError(
            _("There is no class “{name}”. The classes are: {classes}.").format(
                name=text, classes=", ".join(data.classes[:20])
            )
        )
    return label
