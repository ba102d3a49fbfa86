"""Asks for the starting weights, in a labelled grid for each layer."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import as_typed
from neuronscope.engine.models.starts import Grid, Start
from neuronscope.engine.notation import number
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.dialog import FormDialog
from neuronscope.gui.widgets.keys import ENTER
from neuronscope.gui.widgets.text_table import Index, Role

Change = Callable[[], object]  # which may raise an InputError
CELL_WIDTH, CELL_HEIGHT, ROWS_IN_SIGHT, COLUMNS_IN_SIGHT = 96, 28, 8, 8


class GridModel(QAbstractTableModel):
    def __init__(self, grid: Grid, has_bias: bool, attempt: Callable[[Change], bool]) -> None:
        super().__init__()
        self.grid, self._has_bias, self.attempt = grid, has_bias, attempt

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.grid.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        names = self.grid.columns if orientation == Qt.Orientation.Horizontal else self.grid.rows
        return {Role.DisplayRole: names[section], Role.ToolTipRole: controls.tip(names[section])}.get(
            Role(role)
        )

    def _is_held(self, index: Index) -> bool:
        return not self._has_bias and index.column() == self.columnCount() - 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            Qt.ItemFlag.NoItemFlags
            if self._is_held(index)
            else super().flags(index) | Qt.ItemFlag.ItemIsEditable
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole):
            return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None
        value = 0.0 if self._is_held(index) else float(self.grid.values[index.row(), index.column()])
        typed = as_typed(value)
        return (
            typed if role == Role.EditRole else typed.replace("-", "−") if len(typed) < 11 else number(value)
        )

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        """A cell that is left as it was keeps the digits that it does not show."""
        is_same = value == self.data(index, Role.EditRole)
        return is_same or self.attempt(partial(self.grid.put, value, index.row(), index.column()))


class GridView(QTableView):
    def __init__(self, model: GridModel, start: Start) -> None:
        super().__init__()
        self.cells, self._start = model, start
        self.setModel(model)
        self.setAccessibleName(model.grid.title or _("Starting weights"))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setDefaultSectionSize(theme.px(CELL_WIDTH))
        if model.columnCount() <= COLUMNS_IN_SIGHT:
            self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setDefaultSectionSize(theme.px(CELL_HEIGHT))
        self.verticalHeader().setVisible(any(model.grid.rows))
        self.setFixedHeight(theme.px(CELL_HEIGHT * (min(model.rowCount(), ROWS_IN_SIGHT) + 1) + 18))
        self.setCurrentIndex(model.index(0, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            at, text = self.currentIndex(), QGuiApplication.clipboard().text()
            self.cells.attempt(partial(self._start.paste, text, self.cells.grid, at.row(), at.column()))
        elif event.key() in ENTER and self.state() == self.State.EditingState:
            event.accept()  # it ends the cell, not the dialog
        else:
            super().keyPressEvent(event)


class StartDialog(FormDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.frame, _("Starting weights"), _("Start from these"))
        context.player.pause()
        self._document, learner = context.document, context.document.run.learner
        self.start = Start(learner)
        self.tables = [
            GridView(GridModel(grid, learner.settings.bias, self._attempt), self.start)
            for grid in self.start.grids
        ]
        layers = controls.column(gap=4)
        for grid, table in zip(self.start.grids, self.tables, strict=True):
            if grid.title:
                layers.addWidget(controls.label(grid.title))
            layers.addWidget(table)
        layers.addStretch()
        hint = _(
            "A row is one neuron: its weights, then its bias. "
            "Type numbers such as 0.5 or 1/3, or paste a block."
        )
        if learner.problem.scaling:
            hint += " " + _("They weigh the scaled inputs.")
        for table in self.tables:
            table.selectionModel().currentChanged.connect(lambda: self.ok.setEnabled(True))
        body = controls.holder(layers)
        self.set_body(controls.caption(hint), controls.scrolling(body))
        columns = min(max(len(grid.columns) for grid in self.start.grids), COLUMNS_IN_SIGHT)
        height = min(body.sizeHint().height() + theme.px(130), theme.px(600))
        self.resize(theme.px(max(CELL_WIDTH * columns + 130, 440)), height)
        self.tables[0].setFocus()

    def _attempt(self, change: Change) -> bool:
        try:
            change()
        except InputError as error:
            self.error.setText(str(error))
            self.ok.setEnabled(False)  # or the very click that ends a mistyped cell would start without it
            return False
        self.error.clear()
        self.ok.setEnabled(True)
        for table in self.tables:
            table.viewport().update()
        return True

    def accept(self) -> None:
        start = tuple(self.start.values.tolist())
        if self._attempt(partial(self._document.experiment.with_settings, init=start)):
            self._document.edit(_("type the starting weights"), lambda each: each.with_settings(init=start))
            super().accept()
