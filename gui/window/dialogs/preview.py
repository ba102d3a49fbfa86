"""Shows how a table was understood, and lets each guess be changed, before anything is replaced."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QProgressBar, QTableView, QWidget

from neuronscope.engine.analysis.suggestions import Suggestion, are_many_pictures, suggest
from neuronscope.engine.arrays import Mask
from neuronscope.engine.data import tables
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.catalogue import nearest_model
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.messages import about_numbered_classes
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.asking import warn
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.class_choice import ClassChoice
from neuronscope.gui.widgets.dialog import Dialog
from neuronscope.gui.window.dialogs.preview_advice import SuggestedSettings
from neuronscope.gui.window.dialogs.preview_table import PreviewTable
from neuronscope.gui.window.dialogs.preview_task import Offer, TaskChoice

Read = Callable[[tables.ReadOptions], tables.Table]

# The reader's messages name options of the command line. Here each is a control with this title.
TITLES = {
    "sheet": N_("Sheet"),
    "encoding": N_("Encoding"),
    "delimiter": N_("Delimiter"),
    "decimal": N_("Decimal mark"),
    "header": N_("Header"),
    "label": N_("Label"),
    "features all": N_("Use text columns too"),
    "features": N_("Features"),
    "missing": N_("Fill gaps"),
    "task classification": N_("Classification"),
    "task regression": N_("Regression"),
    "task": N_("Task"),
    "model linear": N_("Regression"),
    "split-at": N_("Split in two"),
}
OPTION = re.compile(rf"--({'|'.join(TITLES)})(?:(?<=split-at) [-+\de.]*\d)?")
CHOICES = {
    "sheet": [],
    "encoding": [
        (name.lower(), name) for name in ("UTF-8", "UTF-16", "CP949", "CP1252", "CP932", "GB18030", "CP1251")
    ],
    "delimiter": [
        (",", N_("comma")),
        (";", N_("semicolon")),
        ("\t", N_("tab")),
        (" ", N_("spaces")),
        ("|", "|"),
    ],
    "decimal": [(".", "1.5"), (",", "1,5")],
}
HEADER_LINES = 30


class Preview(Dialog):
    """It appears once the first read is over; until then the window shows the progress."""

    chosen = Signal(object)

    def __init__(self, window: QWidget, document: Document, name: str, read: Read) -> None:
        super().__init__(window, _("Open {name}").format(name=name))
        self._document, self._name, self._read = document, name, read
        self._options = tables.ReadOptions()
        self._worker: Worker[None] = Worker(document.jobs, self, self._refuse)
        self._worker.stopped.connect(self.deleteLater)  # only before it appears can Stop be reached
        self._experiment: Experiment | None = None
        self._reading: tables.Reading | None = None
        self._missing: str | None = None  # what the user has said of gaps
        self._text_columns: set[int] = set()  # those that are features only on request
        self._offer: Offer | None = None
        self._notes: dict[bool, str] = {}  # with the suggestion, and without
        self.table: PreviewTable | None = None
        self._build()
        self.take_size(940, 600)
        self._reread()

    def _build(self) -> None:
        options = controls.row(gap=14)
        self.has_header = QCheckBox(_("Header"))
        self.has_header.clicked.connect(
            lambda ticked: self._set("header", self._first_line() if ticked else 0)
        )
        self.pickers = {name: controls.Picker(_(TITLES[name])) for name in ("header", *CHOICES)}
        self._boxes = {}
        for name, picker in self.pickers.items():
            picker.setMinimumWidth(theme.px(70 if name == "decimal" else 108))
            picker.picked.connect(lambda value, name=name: self._set(name, value))
            title = self.has_header if name == "header" else controls.label(_(TITLES[name]))
            self._boxes[name] = controls.holder(controls.row(title, picker))
            options.addWidget(self._boxes[name])
        options.addStretch(1)

        self.grid = QTableView()
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.grid.setWordWrap(False)
        self.grid.setTabKeyNavigation(False)
        self.grid.setAccessibleName(_("The table's first rows, with each column's role"))
        self.grid.verticalHeader().setDefaultSectionSize(theme.px(23))
        self.grid.horizontalHeader().setResizeContentsPrecision(20)
        self.grid.clicked.connect(self._toggle)
        space = QShortcut(Qt.Key.Key_Space, self.grid, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._toggle(self.grid.currentIndex()))
        self.notes = controls.TextBox(readOnly=True)
        self.notes.setAccessibleName(_("How the table was understood"))
        self.notes.setFixedHeight(theme.px(112))
        self.error = controls.label(role="alarm", wrap=True)

        self.fill_gaps = QCheckBox(_("Fill gaps"))
        self.fill_gaps.setToolTip(controls.tip(_("Otherwise, a row with a gap is left out.")))
        self.fill_gaps.clicked.connect(self._fill_gaps)
        self.use_text = QCheckBox(_("Use text columns too"))
        self.use_text.clicked.connect(self._use_text)
        self.size_line = controls.label()
        self.size_line.setFont(theme.font(bold=True))
        self.suggested = SuggestedSettings(self._document.jobs)
        self.suggested.toggled.connect(self._show_notes)
        self.task = TaskChoice()
        self.task.chosen.connect(self._use_roles)
        self.task.refused.connect(self._refuse)
        self.task.hide()
        rows = controls.row(self.size_line, controls.STRETCH, self.fill_gaps, self.use_text, gap=14)
        advice = controls.row(self.suggested, controls.Grows(self.suggested.reason), gap=14)
        self.fill_gaps.hide()
        self.use_text.hide()

        self.classes = ClassChoice(self)
        self.classes.paired.connect(self._use_pair)
        self.classes.use_all.clicked.connect(self._use_all_classes)
        swap = controls.icon_button("flip", _("Swap the classes"), self.classes.swap)
        for picker in self.classes.pickers:
            picker.setMinimumWidth(theme.px(140))
        negative, positive = ([controls.label(each.accessibleName()), each] for each in self.classes.pickers)
        self._class_box = controls.holder(controls.row(*negative, swap, *positive))
        self._busy = QProgressBar(textVisible=False, maximum=0)
        self._busy.setFixedWidth(theme.px(110))
        self.open_button = controls.push_button(_("Open"), self.accept, default=True)
        foot = controls.row(
            self.classes.use_all,
            self._class_box,
            controls.STRETCH,
            self._busy,
            controls.push_button(_("Cancel"), self.reject),
            self.open_button,
        )
        # The task stands above the grid, whose height changes with the choice.
        self.set_body(options, self.task, self.grid, rows, self.notes, self.error, advice, foot)

    def _first_line(self) -> int:
        return int(self.table.table.lines[0]) if self.table else 1

    def _toggle(self, index: Any) -> None:
        if self.table and index.isValid():
            self.table.toggle(index)

    def _set(self, name: str, value: object) -> None:
        changed: dict[str, Any] = {name: value}
        self._options = replace(tables.ReadOptions() if name == "sheet" else self._options, **changed)
        self._reread()

    def _start(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self.open_button.setEnabled(False)
        self._busy.show()
        self._worker.start(work, done, _("Reading {name}…").format(name=self._name))

    def _reread(self) -> None:
        read, options = self._read, self._options

        def read_and_guess() -> tuple[tables.Table, tables.Roles, set[int], Offer]:
            table = read(options)
            return table, *_guess(table, None)

        self._start(read_and_guess, lambda found: self._show_table(*found))

    def _show_table(
        self, table: tables.Table, roles: tables.Roles, text_columns: set[int], offer: Offer
    ) -> None:
        if self.table:
            self.table.deleteLater()
        self.table = PreviewTable(table, roles, self)
        self.table.roles_changed.connect(self._convert)
        self.table.label_chosen.connect(self._choose_label)
        self.grid.setModel(self.table)
        self._show_options(table.options, table.sheets)
        self._show_roles(roles, text_columns, offer)

    def _choose_label(self, number: int) -> None:
        if not self.table:
            return
        table, roles = self.table.table, self.table.roles
        if self.task.several.isChecked():
            more = tuple(sorted({*roles.more_labels} ^ {number}))
            features = tuple(each for each in roles.features if each != number)
            self._use_roles(replace(roles, more_labels=more, features=features))
        else:
            self._start(lambda: _guess(table, str(number)), lambda found: self._show_roles(*found))

    def _show_roles(self, roles: tables.Roles, text_columns: set[int], offer: Offer) -> None:
        self._text_columns, self._offer = text_columns, offer
        self._use_roles(roles)

    def _use_roles(self, roles: tables.Roles) -> None:
        if self.table:
            self.table.show_roles(roles)
            self._convert()

    def _use_text(self, wanted: bool) -> None:
        if self.table:
            roles, text = self.table.roles, self._text_columns
            features = {*roles.features, *text} if wanted else {*roles.features} - text
            self._use_roles(replace(roles, features=tuple(sorted(features))))

    def _fill_gaps(self, wanted: bool) -> None:
        self._missing = "fill" if wanted else "drop"
        self._convert()

    def _show_options(self, options: tables.ReadOptions, sheets: tuple[str, ...]) -> None:
        lines = [
            (line, _("line {number}").format(number=line))
            for line in range(1, max(HEADER_LINES, options.header or 0) + 1)
        ]
        listed: dict[str, list[Any]] = {
            **CHOICES,
            "sheet": [(sheet, sheet) for sheet in sheets],
            "header": lines,
        }
        for name, picker in self.pickers.items():
            value, choices = getattr(options, name), listed[name]
            picker.set_options(
                [(each, _(title) if name == "delimiter" else title) for each, title in choices]
            )
            picker.show_value(value)
            picker.setVisible(name != "header" or bool(value))
            self._boxes[name].setVisible(bool(choices) and (value is not None or self.table is None))
        self.has_header.setChecked(bool(options.header))

    def _convert(self) -> None:
        if self.table and self._offer:
            self.task.show_roles(self.table.roles, self._offer)
            self.task.show()
            table, roles, missing = self.table.table, self.table.roles, self._missing
            self.use_text.setVisible(bool(self._text_columns))
            self.use_text.setChecked(self._text_columns <= {*roles.features})
            self._start(lambda: tables.to_dataset(table, roles, missing), self._show_reading)

    def _show_reading(self, reading: tables.Reading) -> None:
        data, earlier = reading.dataset, self._experiment
        is_alike = earlier and (earlier.data.classes, earlier.data.targets) == (data.classes, data.targets)
        settings = earlier.settings if earlier and is_alike else self._fresh_settings(data)
        self._reading = reading
        self.fill_gaps.setVisible(reading.missing is not None)
        self.fill_gaps.setChecked(reading.missing == "fill")
        self._try(Experiment(data, settings))

    def _try(self, experiment: Experiment) -> None:
        """Find the rows that will train, and whether the plain defaults would fail on them."""
        if self._reading is None:
            return
        labelled, read = self._reading.labelled, self._reading.notes

        def work() -> tuple[Mask, dict[bool, str], Suggestion | None]:
            problem, training = experiment.problem, np.zeros(len(labelled), bool)
            training[np.flatnonzero(labelled)[problem.train.rows]] = True
            suggestion = suggest(experiment)
            advised = experiment.with_settings(**suggestion.changes) if suggestion else experiment
            notes = {
                ticked: "\n".join([*read, *problem.notes, about_numbered_classes(each)]).strip()
                for ticked, each in ((False, experiment), (True, advised))
            }
            return training, notes, suggestion

        self._experiment = experiment
        self.classes.show_experiment(experiment)
        self._class_box.setVisible(len(experiment.classes) == 2)
        self._start(work, lambda found: self._show_trial(experiment, *found))

    def _show_trial(
        self, experiment: Experiment, training: Mask, notes: dict[bool, str], suggestion: Suggestion | None
    ) -> None:
        size = _("Rows that will train: {rows:,} of {all:,}. Features: {features:,}.")
        self.size_line.setText(
            size.format(rows=int(training.sum()), all=len(training), features=len(experiment.features))
        )
        if self.table and self._reading:
            self.table.show_use(training, self._reading.left_out)
        self._notes = notes
        self._show_notes()
        self.suggested.offer(experiment, suggestion)
        self._show_outcome("")
        if not training.any():
            self.open_button.setEnabled(False)

    def _show_notes(self) -> None:
        self.notes.setPlainText(_in_window_terms(self._notes[self.suggested.isChecked()]))

    def _fresh_settings(self, data: Dataset) -> Settings:
        """The model stays the one that the user has chosen, if it suits the data."""
        model = self._document.experiment.settings.model
        if are_many_pictures(data) and self._document.experiment.kind.most_classes <= 2:
            model = "network"
        return Settings(model=nearest_model(model, data))

    def _use_all_classes(self, wanted: bool) -> None:
        if self._experiment:
            fresh = Experiment(self._experiment.data, self._fresh_settings(self._experiment.data))
            self._try(fresh.with_all_classes(wanted))

    def _use_pair(self, pair: tuple[int, ...]) -> None:
        if self._experiment:
            self._try(self._experiment.with_settings(classes=pair))

    def _refuse(self, message: str) -> None:
        if self.table is None and not self.isVisible():
            if not OPTION.search(message):  # no control could mend it
                warn(self._window, message)
                self.deleteLater()
                return
            self._show_options(self._options, ())
        self.notes.clear()
        self.size_line.clear()
        self.suggested.clear()
        if self.table:
            self.table.show_use(None, {})
        self._show_outcome(_in_window_terms(message))

    def _show_outcome(self, error: str) -> None:
        controls.say(self.error, error)
        if error:
            self._class_box.hide()
            self.classes.use_all.hide()
        if self.table and self.table.columnCount() <= 200:
            self.grid.resizeColumnsToContents()
            for column in range(self.table.columnCount()):  # Qt allows too little for a styled tick
                self.grid.setColumnWidth(column, self.grid.columnWidth(column) + theme.px(10))
        self._busy.hide()
        self.open_button.setEnabled(not error)
        if not self.isVisible():
            self.open()
            self.open_button.setFocus()

    def done(self, result: int) -> None:
        self._worker.cancel()
        self.hide()
        if self.table:  # it is as large as the data, and the run is about to need that memory
            self.grid.setModel(None)
            self.table.table = replace(self.table.table, columns=())
        if result == QDialog.DialogCode.Accepted and self._experiment:
            self.chosen.emit(self.suggested.applied_to(self._experiment))
        self.suggested.clear()
        super().done(result)


def _guess(table: tables.Table, label: str | None) -> tuple[tables.Roles, set[int], Offer]:
    """The roles, the further columns that `--features all` would bring in, and the tasks on offer."""
    roles = tables.guess_roles(table, label)
    every = tables.guess_roles(table, str(roles.label), tables.ALL_FEATURES)
    return roles, {*every.features} - {*roles.features}, Offer(table, roles.label)


def _in_window_terms(message: str) -> str:
    return OPTION.sub(lambda option: f"“{_(TITLES[option[1]])}”", message)
