"""The first rows of a table, under two rows of ticks that give each column its role."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QFont

from neuronscope.engine.arrays import Mask
from neuronscope.engine.data.tables import Roles, Table, Unfit
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import column_title
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.text_table import Index, Role

LABEL, FEATURE, ROLE_ROWS = range(3)


class PreviewTable(QAbstractTableModel):
    roles_changed = Signal()
    label_chosen = Signal(int)

    def __init__(self, table: Table, roles: Roles, parent: QObject) -> None:
        super().__init__(parent)
        self.table, self.roles = table, roles
        self._rows = table.head()
        self._training: Mask | None = None
        self._left_out: Mapping[int, Unfit | None] = {}

    def rowCount(self, parent: Index | None = None) -> int:
        return ROLE_ROWS + len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return column_title(self.table.columns[section].name)
        return (
            (_("Label"), _("Features"))[section]
            if section < ROLE_ROWS
            else str(self.table.lines[section - ROLE_ROWS])
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), self.table.columns[index.column()]
        plays = column.number in self.roles.labels, column.number in self.roles.features
        if role == Role.CheckStateRole and row < ROLE_ROWS:
            return Qt.CheckState.Checked if plays[row] else Qt.CheckState.Unchecked
        if role == Role.DisplayRole:
            if row >= ROLE_ROWS:
                return self._rows[row - ROLE_ROWS][index.column()]
            if row == LABEL and self.roles.guessed:
                return (
                    _("a guess") if plays[LABEL] else _("or this?") * (column.number in self.roles.candidates)
                )
            if row == FEATURE and self._left_out.get(column.number) is Unfit.LABEL_COPY:
                return _("copy of the label")
            return _("one-hot") if row == FEATURE and plays[FEATURE] and not column.numeric else ""
        is_left_out = row >= ROLE_ROWS and self._training is not None and not self._training[row - ROLE_ROWS]
        if role == Role.FontRole and is_left_out:
            font = QFont(theme.font())
            font.setStrikeOut(True)
            return font
        if role == Role.ForegroundRole and row >= ROLE_ROWS and (is_left_out or not any(plays)):
            return theme.colour(theme.colours.faint)
        if role == Role.BackgroundRole and (plays[LABEL] or row < ROLE_ROWS):
            return (
                theme.colour(theme.colours.positive, 0.14)
                if plays[LABEL]
                else theme.colour(theme.colours.window)
            )
        return None

    def toggle(self, index: Index) -> None:
        number = self.table.columns[index.column()].number
        if index.row() >= ROLE_ROWS or number == self.roles.label:
            return
        if index.row() == LABEL:
            self.label_chosen.emit(number)
        elif number not in self.roles.labels:
            self.show_roles(replace(self.roles, features=tuple(sorted({*self.roles.features} ^ {number}))))
            self.roles_changed.emit()

    def show_roles(self, roles: Roles) -> None:
        self.roles = roles
        self._repaint()

    def show_use(self, training: Mask | None, left_out: Mapping[int, Unfit | None]) -> None:
        """Rows that will not train are struck out, and a copy of the label says what it is."""
        self._training, self._left_out = training, left_out
        self._repaint()

    def _repaint(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
