"""What grading found: a row for each file beside its feedback, and the class's commonest slips."""

import html
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStackedWidget, QTableView, QTextBrowser, QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.feedback import unmarked
from neuronscope.engine.teaching.homework.gradebook import outputs, slip_title
from neuronscope.engine.teaching.homework.grading import CommonSlip
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.dialog import Dialog
from neuronscope.gui.widgets.text_table import Index, Role
from neuronscope.gui.widgets.wrapping import in_whole_words
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.prose import WrappingButton

STYLE = """
h1 {{ font-size: large }} h2 {{ font-size: medium; margin-top: 14px }} p {{ margin: 4px 0 }}
th, td {{ text-align: left; padding-right: 12px }} th, .quiet {{ color: {muted}; font-weight: normal }}
.right {{ color: {loss} }} .wrong {{ color: {error} }} .follows {{ color: {negative_text} }}
"""


class Line(NamedTuple):
    cells: tuple[str | float | None, ...]
    needs_a_look: bool
    notes: str  # for the instructor alone
    feedback: Callable[[], str]


class Results(NamedTuple):
    title: str
    summary: str
    headings: tuple[str, ...]
    lines: list[Line]
    slips: Sequence[CommonSlip]
    write: Callable[[Path], object]
    gradebook: Path | None = None  # once it is written


class Feedback(QTextBrowser):
    """The student's own page, in the window's colours."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(_("Feedback"))
        self.document().setDefaultStyleSheet(STYLE.format_map(vars(theme.colours)))
        self.anchorClicked.connect(QDesktopServices.openUrl)  # feedback links to the web alone

    def show_page(self, page: str, notes: str = "") -> None:
        body = re.sub(r"(?s)^.*?<body>|</body>.*", "", page)
        body = re.sub(r"(?<=>)[^<]+", lambda text: in_whole_words(text[0]), body)
        self.setHtml(f'<p class="follows">{html.escape(in_whole_words(notes))}</p>' * bool(notes) + body)


class Lines(QAbstractTableModel):
    def __init__(self, results: Results, parent: QWidget) -> None:
        super().__init__(parent)
        self._headings = results.headings
        self.lines = sorted(results.lines, key=lambda line: not line.needs_a_look)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_heading = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._headings[section] if is_heading else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line = self.lines[index.row()]
        value = line.cells[index.column()]
        text = value if isinstance(value, str) else "" if value is None else f"{value:g}"
        if role == Role.ForegroundRole and line.needs_a_look:
            return theme.colour(theme.colours.negative_text)
        return text if role == Role.DisplayRole else controls.tip(text) if role == Role.ToolTipRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if column >= 0:
            self.beginResetModel()
            self.lines.sort(
                key=lambda line: (line.cells[column] is None, line.cells[column]),
                reverse=order == Qt.SortOrder.DescendingOrder,
            )
            self.endResetModel()


class ResultsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        results: Results,
        open_slip: Callable[[CommonSlip], object],
        save: Callable[[], object],
    ) -> None:
        super().__init__(parent, results.title)
        self.feedback, self.lines = Feedback(), Lines(results, self)
        self.table = self._table()
        self.slips = [self._slip(each, open_slip) for each in results.slips]
        said = _("Click a slip to open it at its step.") if self.slips else _("There is no slip to show.")
        slips = controls.scrolling(parts.listed(controls.caption(said), 4, *self.slips))
        both = controls.row(controls.Grows(self.table), controls.Grows(self.feedback), gap=10)
        pages = QStackedWidget()
        for page in (controls.holder(both), slips):
            pages.addWidget(page)
        titles = {"0": _("Students"), "1": _("The commonest slips") + f" ({len(self.slips)})"}
        self.tabs = controls.tabs(self, titles, lambda key: pages.setCurrentIndex(int(key)))
        self.tabs.show_choice("0")
        self.summary = controls.label(results.summary, "strong", wrap=True)
        top = controls.row(*self.tabs.by_key.values(), controls.STRETCH)
        self.set_body(self.summary, top, controls.card(pages), self._foot(results, save))
        self.take_size(1100, 720)
        self.table.selectRow(0)
        self.table.setFocus()

    def _table(self) -> QTableView:
        table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName(_("Students"))
        table.setModel(self.lines)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(theme.px(23))
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setStretchLastSection(True)
        header.setResizeContentsPrecision(50)
        header.setMaximumSectionSize(theme.px(200))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        for column in range(self.lines.columnCount() - 1):
            table.resizeColumnToContents(column)
            table.setColumnWidth(column, table.columnWidth(column) + theme.px(8))
        table.selectionModel().currentRowChanged.connect(self._show_line)
        self.lines.modelReset.connect(lambda: table.selectRow(0))
        return table

    def _show_line(self, index: QModelIndex) -> None:
        if index.isValid():
            line = self.lines.lines[index.row()]
            self.feedback.show_page(line.feedback(), line.notes)

    def _slip(self, common: CommonSlip, open_slip: Callable[[CommonSlip], object]) -> WrappingButton:
        title, text = (unmarked(each) for each in (slip_title(common), common.slip.text))
        words = controls.column(
            controls.label(title, "strong", wrap=True), controls.label(text, wrap=True), gap=1
        )
        button = WrappingButton(f"{title}: {text}", self.accept, words)
        button.clicked.connect(lambda: open_slip(common))
        return button

    def _foot(self, results: Results, save: Callable[[], object]) -> QWidget:
        if results.gradebook:
            written = {key: path.name for key, path in outputs(results.gradebook)._asdict().items()}
            said = controls.caption(
                _("Written: {gradebook}, the folder {feedback}, and {slips}").format(**written)
            )
            folder = QUrl.fromLocalFile(results.gradebook.absolute().parent)
            self.files = controls.push_button(_("Open the folder"), partial(QDesktopServices.openUrl, folder))
        else:
            said = controls.label(_("The gradebook is not written yet."), "alarm", wrap=True)
            self.files = controls.push_button(_("Save as…"), self.accept)
            self.files.clicked.connect(lambda: save())
        close = controls.push_button(_("Close"), self.reject)
        return controls.holder(controls.row(controls.Grows(said), self.files, close))


class FeedbackDialog(Dialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, _("What this student would get back"))
        self.feedback = Feedback()
        self.feedback.show_page(page)
        foot = controls.row(controls.STRETCH, controls.push_button(_("Close"), self.reject))
        self.set_body(controls.card(self.feedback), foot)
        self.take_size(560, 640)
