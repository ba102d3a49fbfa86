"""A plain table of text, which is touched only where its text changes."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from neuronscope.gui.widgets import controls, theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class TextTable(QTableWidget):
    """The first column holds titles, `title_width` wide. The others share what is left."""

    def __init__(self, name: str, title_width: int, *, titled: bool = False) -> None:
        super().__init__(0, 1)
        self.rows: list[Sequence[str]] = []
        self._shown: object = None
        self.setAccessibleName(name)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFont(theme.font(12))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QTableView { border: none; } QHeaderView::section { padding: 2px 3px; }")
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme.px(22))
        header = self.horizontalHeader()
        header.setVisible(titled)
        header.setHighlightSections(False)
        header.setFont(theme.font(12))
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(0, theme.px(title_width))

    def show_rows(
        self, rows: Sequence[Sequence[str]], *, titles: Sequence[str] = (), shaded: int = 0
    ) -> None:
        """The first `shaded` rows are set apart."""
        if [titles, *rows] == self._shown:
            return
        self._shown, self.rows = [titles, *rows], list(rows)
        self.setRowCount(len(rows))
        self.setColumnCount(max(map(len, rows), default=1))
        self.setHorizontalHeaderLabels(titles)
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                item = QTableWidgetItem(text)
                item.setToolTip(controls.tip(text))
                item.setForeground(theme.colour(theme.colours.ink if column else theme.colours.muted))
                if row < shaded:
                    item.setBackground(theme.colour(theme.colours.hover, 0.7))
                self.setItem(row, column, item)

    def cell(self, row: int, column: int) -> QTableWidgetItem:
        item = self.item(row, column)
        assert item
        return item

    def fit_columns(self, spare: int) -> None:
        """Each takes what its text needs. Without room for that, the `spare` one goes; then they scroll."""
        header, columns = self.horizontalHeader(), range(self.columnCount())
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column in columns:
            self.showColumn(column)
        widths = {each: max(self.sizeHintForColumn(each), header.sectionSizeHint(each)) for each in columns}
        if sum(widths.values()) > self.width() and spare in widths:
            self.hideColumn(spare)
            del widths[spare]
        left_over = self.width() - sum(widths.values())
        for column, width in widths.items():
            self.setColumnWidth(column, width + max(left_over, 0) // len(widths))
        policies = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            policies.ScrollBarAlwaysOn if left_over < 0 else policies.ScrollBarAlwaysOff
        )

    def fit_height(self) -> None:
        scrolls = self.horizontalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        parts = [self.horizontalHeader(), *([self.horizontalScrollBar()] if scrolls else [])]
        self.setFixedHeight(
            sum(part.sizeHint().height() for part in parts) + self.verticalHeader().length() + 2
        )
