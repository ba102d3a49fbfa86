"""The table of points, linked both ways with the plane."""

from itertools import accumulate
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, QRect, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QStyle, QStyledItemDelegate, QTableView, QToolButton

from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.views.points.table import ALIGNMENT, PointsTable
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.widgets.text_table import Index

MOST_SELECTED_RANGES = 500
MEASURED_ROWS, MEASURED_COLUMNS = 30, 32
SHORT_FIGURE = "−0.0000"


class CellDelegate(QStyledItemDelegate):
    """Paints a cell with one question to the table, where Qt's own delegate asks seven."""

    def __init__(self, table: PointsTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        text, ink = self._table.cell(index.row(), index.column())
        state, box = option.state, option.rect
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.colour(theme.colours.pressed))
            if state & QStyle.StateFlag.State_HasFocus:
                painter.setPen(theme.colour(theme.colours.focus))
                painter.drawRect(box.adjusted(0, 0, -1, -1))
        if box.right() - option.widget.viewport().width() > 4:
            return  # half a number would read as another number
        if len(text) > 6:
            text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width() - 6)
        painter.setPen(ink)
        painter.drawText(box.adjusted(0, 0, -4, 0), ALIGNMENT, text)


class PointsView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._selection: frozenset[int] = frozenset()
        self._syncing = False
        self.table = PointsTable(self.document, self)
        self.grid = QTableView()
        self.grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.grid.setTabKeyNavigation(False)
        self.grid.setAccessibleName(_("Table of points"))
        self.grid.setFont(theme.font(12))
        self.grid.setShowGrid(False)
        self.grid.verticalHeader().setDefaultSectionSize(theme.px(23))
        self.grid.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns = self.grid.horizontalHeader()
        columns.setDefaultAlignment(ALIGNMENT)
        columns.setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (columns, self.grid.verticalHeader()):
            header.setHighlightSections(False)
        self.grid.setModel(self.table)
        self.grid.setItemDelegate(CellDelegate(self.table))
        self.grid.itemDelegate().closeEditor.connect(self._type_on)
        self.grid.selectionModel().selectionChanged.connect(self._share_selection)
        self.grid.viewport().installEventFilter(self)
        self.grid.horizontalScrollBar().valueChanged.connect(lambda: self.grid.viewport().update())

        self.add = controls.tool_button(
            _("Add"), self._add, icon=icons.icon("add"), hint=_("Add a row at the end")
        )
        self.remove = controls.tool_button(
            _("Delete"),
            self.document.delete_selection,
            icon=icons.icon("clear"),
            hint=_("Delete the selected rows"),
        )
        self.up = controls.icon_button(
            "up", _("Move the selected rows up: they are visited earlier"), lambda: self._shift(-1)
        )
        self.down = controls.icon_button(
            "down", _("Move the selected rows down: they are visited later"), lambda: self._shift(1)
        )
        save = controls.tool_button(_("Save as CSV"), icon=icons.icon("export"))
        save.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        save.setMenu(QMenu(self))
        save.menu().addActions([context.actions["export-points"], context.actions["export-figures"]])
        self._caption = controls.caption()
        tools = controls.row(self.add, self.remove, self.up, self.down, controls.STRETCH, save, gap=2)
        self.setLayout(controls.column(Spare(self._caption, is_advice=True), tools, self.grid, gap=4))
        self._suit_data()

    def _suit_data(self) -> None:
        self._caption.setText(
            _("Each point's prediction ŷ, residual e and loss L at this step. Type into a cell to change it.")
            if self.table.dataset.targets
            else _(
                "Each point's z, output a and loss L at this step, in red where it is wrong. "
                "Type into a cell to change it."
            )
        )

    def _size_columns(self) -> None:
        """Each column gets what its first rows need. The figures, which change, share what is left."""
        table, header = self.table, self.grid.horizontalHeader()
        measure = self.grid.fontMetrics().horizontalAdvance
        count, rows = table.columnCount(), range(min(table.rowCount(), MEASURED_ROWS))
        figures = range(count - 1 - len(table.figures), count - 1)
        widths = dict.fromkeys(range(count), theme.px(84))
        for column in {*range(min(count, MEASURED_COLUMNS)), *range(table.class_column, count)}:
            texts = [table.cell(row, column)[0] for row in rows] + [SHORT_FIGURE] * (column in figures)
            title = min(header.sectionSizeHint(column), theme.px(120))
            widths[column] = max(
                title, min(max(map(measure, texts), default=0), theme.px(150)) + theme.px(10)
            )
        room, order = self.grid.viewport().width(), list(range(count))
        if table.class_column > 2 and sum(widths.values()) - widths[count - 1] > room:
            # Many features would push the label and the figures out of sight.
            order = [*order[table.class_column : -1], *order[: table.class_column], count - 1]
        whole = sum(end <= room for end in accumulate(map(widths.__getitem__, order)))
        left = room - sum(widths[column] for column in order[:whole])
        sharing = figures if whole == count else order[:whole]  # so that no column is cut by the edge
        more = min(left // max(len(sharing), 1), theme.px(44))
        for place, column in enumerate(order):
            header.moveSection(header.visualIndex(column), place)
            header.resizeSection(column, widths[column] + more * (column in sharing))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and event.size().width() != event.oldSize().width():
            self._size_columns()
        return False

    def refresh(self) -> None:
        self._syncing = True
        viewport = self.grid.viewport()
        if self.table.follow():
            self._selection = frozenset({-1})
            self._suit_data()
            self._size_columns()
            viewport.update()
        else:
            left = self.grid.columnViewportPosition(self.table.class_column + 1)
            viewport.update(QRect(max(left, 0), 0, viewport.width(), viewport.height()))
        selection = self.document.selection
        if selection != self._selection:
            self._show_selection(selection)
        self._syncing = False
        for button in (self.remove, self.up, self.down):
            button.setEnabled(bool(selection))

    def _show_selection(self, rows: frozenset[int]) -> None:
        self._selection, ordered = rows, np.array(sorted(rows), dtype=np.int64)
        ranges = QItemSelection()
        runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1)[:MOST_SELECTED_RANGES] + 1)
        for run in filter(len, runs[:MOST_SELECTED_RANGES]):
            last = self.table.index(int(run[-1]), self.table.columnCount() - 1)
            ranges.select(self.table.index(int(run[0]), 0), last)
        self.grid.selectionModel().select(ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if rows:
            self.grid.scrollTo(self.table.index(min(rows), max(self.grid.columnAt(0), 0)))

    def _share_selection(self) -> None:
        if not self._syncing:
            ranges = self.grid.selectionModel().selection()
            spans = {(span.top(), span.bottom()) for span in map(ranges.at, range(ranges.count()))}
            self._selection = frozenset(row for top, bottom in spans for row in range(top, bottom + 1))
            self.document.select(self._selection)

    def _add(self) -> None:
        experiment, count = self.document.experiment, len(self.table.dataset)
        label = [0] * len(experiment.data.targets) or experiment.label_of(0)
        self.document.edit_points(
            _("add points"),
            lambda data: data.with_points(range(len(data.features)), np.zeros(len(data.features)), label),
        )
        if len(self.table.dataset) > count:
            self._type_into(count)

    def _type_on(self, _editor: QObject, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Tab leads from a row's last value to the next row, which is a new one at the end."""
        cell = self.grid.currentIndex()
        if (
            hint == QStyledItemDelegate.EndEditHint.EditNextItem
            and not cell.flags() & Qt.ItemFlag.ItemIsEditable
        ):
            if cell.row() + 1 < self.table.rowCount():
                self._type_into(cell.row() + 1)
            else:
                self._add()

    def _type_into(self, row: int) -> None:
        self.grid.setFocus()
        self.grid.setCurrentIndex(self.table.index(row, 0))
        self.grid.edit(self.grid.currentIndex())

    def _shift(self, by: int) -> None:
        document = self.document
        rows = sorted(document.newest_rows(list(document.selection)), reverse=by > 0)
        if rows and 0 <= rows[0] + by < len(document.experiment.data):
            order = np.arange(len(document.experiment.data))
            for row in rows:
                order[[row, row + by]] = order[[row + by, row]]
            document.keep_rows(_("reorder points"), order)
