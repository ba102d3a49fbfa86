"""The first rows of a table, under two rows of ticks that give each column its role."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from engine.data.tables import Roles, Table
from engine.i18n import _
from engine.notation import column_title
from gui import theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LABEL, FEATURE, ROLE_ROWS = range(3)


class PreviewTable(QAbstractTableModel):
    roles_changed = Signal()

    def __init__(self, table: Table, roles: Roles, parent: QObject) -> None:
        super().__init__(parent)
        self.table, self.roles = table, roles
        self._rows = table.head()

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
        plays = column.number == self.roles.label, column.number in self.roles.features
        if role == Role.CheckStateRole and row < ROLE_ROWS:
            return Qt.CheckState.Checked if plays[row] else Qt.CheckState.Unchecked
        if role == Role.DisplayRole:
            if row >= ROLE_ROWS:
                return self._rows[row - ROLE_ROWS][index.column()]
            return _("one-hot") if row == FEATURE and plays[FEATURE] and not column.numeric else ""
        if role == Role.ForegroundRole and not any(plays):
            return theme.colour(theme.colours.faint)
        if role == Role.BackgroundRole and (plays[LABEL] or row < ROLE_ROWS):
            return (
                theme.colour(theme.colours.positive, 0.14)
                if plays[LABEL]
                else theme.colour(theme.colours.window)
            )
        return None

    def toggle(self, index: Index) -> None:
        number, (label, features) = (
            self.table.columns[index.column()].number,
            (self.roles.label, set(self.roles.features)),
        )
        if index.row() >= ROLE_ROWS or number == label:
            return
        if index.row() == LABEL:
            self.roles = Roles(number, tuple(sorted(features - {number})))
        else:
            self.roles = Roles(label, tuple(sorted(features ^ {number})))
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        self.roles_changed.emit()
