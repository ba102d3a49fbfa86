"""scikit-learn beside the run: its scores, its lines on the plane, its calls and its weights."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QTableWidgetItem

from neuronscope.engine.data.problem import SHORT_TITLES, Problem
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number, subscript
from neuronscope.gui.plots.overlay_looks import swatch
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.state.pins import MOST_PINS
from neuronscope.gui.state.worker import STILL_MILLISECONDS, Worker
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.code_box import CodeBox
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.widgets.text_table import TextTable

if TYPE_CHECKING:
    from neuronscope.engine.analysis.peers.fitting import Beside, Fit

NAME_WIDTH = 214
ROOM_FOR_CALL, ROOM_FOR_WEIGHTS = 300, 370
MOST_WEIGHTS = 200


class PeersView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._parts: list[str] = []  # that the table has a column for
        self.result: Beside | None = None
        self.worker: Worker[Beside] = Worker(self.document.jobs, self, self._show_failure)
        self.worker.answered.connect(self._show_result)
        self.worker.stopped.connect(self._show_stopped)
        self.go_on = controls.push_button(_("Go on"), self._fit_again)
        self.go_on.hide()
        self.modes = controls.tabs(
            self,
            {"matched": _("With this run's settings"), "defaults": _("With its own defaults")},
            partial(self.keep, "peers-mode"),
            "choice",
        )
        self.table = TextTable(_("scikit-learn's models"), NAME_WIDTH, titled=True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setIconSize(QSize(theme.px(24), theme.px(14)))
        self.table.itemChanged.connect(self._tick)
        self.table.currentCellChanged.connect(self._choose_row)
        self.verdict = controls.label(wrap=True)
        self.bridge = controls.push_button(
            _("Match it"), self._match, hint=_("Change this run's settings to those that scikit-learn has")
        )
        self.call = CodeBox(_("The call that made it"))
        self.weights = TextTable(_("The weights side by side"), 70, titled=True)
        caption = controls.caption(
            _("Fitted on the same rows: tick a model to draw it, click it for its call.")
        )
        self._room_for_call = Spare(self.call, ROOM_FOR_CALL)
        layout = controls.column(
            Spare(caption, 400, is_advice=True),
            controls.row(*self.modes.by_key.values(), gap=4),
            self.table,
            controls.row(controls.Grows(self.verdict), self.bridge, self.go_on),
            controls.Grows(self._room_for_call, 5),
            controls.Grows(Spare(self.weights, ROOM_FOR_WEIGHTS), 4),
            controls.SLACK,
        )
        self.setLayout(layout)

    # Fitting

    def refresh(self) -> None:
        mode = self.kept("peers-mode", self.modes.by_key)
        self.modes.show_choice(mode)
        experiment, matched = self.document.run.experiment, mode == "matched"

        def fit() -> "Beside":
            from neuronscope.engine.analysis.peers.fitting import beside

            return beside(experiment, matched=matched)

        if self.worker.ask((self.document.run, matched), fit, _("Fitting…"), delay=STILL_MILLISECONDS):
            self.verdict.setText(_("Fitting…"))
            self._show_parts(self.result is not None)
            self.weights.hide()  # they would be another run's
        elif self.result and self.worker.is_current and self._parts != list(self.document.scored_parts):
            self._show_result(self.result)

    def _show_failure(self, message: str) -> None:
        self.result = None
        self.verdict.setText(message)
        self._show_parts(False)

    def _show_stopped(self) -> None:
        self._show_failure(_("The fitting was stopped."))
        self.go_on.show()

    def _fit_again(self) -> None:
        self.worker.forget()
        self.refresh()

    def _show_parts(self, shown: bool) -> None:
        self.go_on.hide()
        self.bridge.hide()
        for part in (self.table, self.call, self.weights):
            part.setVisible(shown)
            part.setEnabled(not self.worker.is_busy)

    def _show_result(self, result: "Beside") -> None:
        self.result = result
        self._show_parts(True)
        ours = _("This run, at step {step:,}").format(step=result.ours.step)
        self._parts = parts = list(self.document.scored_parts)
        scores = partial(_scores, parts=parts, problem=result.ours.model.learner.problem)
        rows = [[fit.name, *scores(fit.merits), _agreement(fit)] for fit in result.fits]
        self.table.blockSignals(True)
        self.table.show_rows(
            [[ours, *scores(result.merits), ""], *rows],
            titles=[
                _(result.ours.experiment.task.merit_title),
                *(_(SHORT_TITLES[name]) for name in parts),
                _("Result"),
            ],
        )
        for column in range(self.table.columnCount()):
            self.table.cell(0, column).setFlags(Qt.ItemFlag.ItemIsEnabled)
        for place, fit in enumerate(result.fits):
            item = self.table.cell(place + 1, 0)
            item.setForeground(theme.colour(theme.colours.ink))
            if fit.model is None:
                continue
            item.setIcon(swatch(MOST_PINS + place))
            item.setCheckState(
                Qt.CheckState.Checked if self._is_drawn(place, fit) else Qt.CheckState.Unchecked
            )
        names = [fit.name for fit in result.fits]
        chosen = self.memory.get("peers-chosen")
        self.table.setCurrentCell(1 + (names.index(chosen) if chosen in names else 0), 0)
        self.table.blockSignals(False)
        self._fit_table()
        self._show_fit(result, result.fits[self.table.currentRow() - 1])
        self.document.announce()

    def _fit_table(self) -> None:
        self.table.fit_columns(spare=self.table.columnCount() - 1)  # the verdict below says it too
        self.table.fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_table()

    # One model

    def _choose_row(self, row: int) -> None:
        if self.result and row > 0:
            self.memory["peers-chosen"] = self.result.fits[row - 1].name
            self._show_fit(self.result, self.result.fits[row - 1])

    def _show_fit(self, result: "Beside", fit: "Fit") -> None:
        self.verdict.setText(fit.verdict)
        self.bridge.setVisible(bool(fit.bridge) and not fit.agrees)
        self.call.show_source(fit.source)
        lines = self.call.blockCount() + 2  # with its margins, and a scroll bar
        self._room_for_call.setMaximumHeight(lines * self.call.fontMetrics().lineSpacing())
        self.call.setVisible(bool(fit.source))
        self.weights.setVisible(fit.parameters is not None)
        if fit.parameters is not None:
            numbers = zip(
                result.terms[:MOST_WEIGHTS], result.ours.model.parameters, fit.parameters, strict=False
            )
            self.weights.show_rows(
                [
                    [subscript(term.replace("_", ",")), number(ours, 4), number(theirs, 4)]
                    for term, ours, theirs in numbers
                ],
                titles=["", _("This run"), fit.name],
            )

    def _match(self) -> None:
        if self.result and (changes := self.result.fits[self.table.currentRow() - 1].bridge):
            self.document.set(_("match scikit-learn"), **changes)

    # The plane

    def _is_drawn(self, place: int, fit: "Fit") -> bool:
        line = self.document.moment.model.trained_line
        best = [_("Maximum margin")] if line and line.margin else ["LogisticRegression", "LinearRegression"]
        return bool(self.memory.get("peers-drawn", {}).get(fit.name, place == 0 or fit.name in best))

    def _tick(self, item: QTableWidgetItem) -> None:
        ticked = {item.text(): item.checkState() == Qt.CheckState.Checked}
        self.memory["peers-drawn"] = self.memory.get("peers-drawn", {}) | ticked
        self.document.announce()

    def _overlays(self) -> list[Overlay]:
        if not self.result or self.result.ours.experiment != self.document.run.experiment:
            return []
        return [
            Overlay(fit.name, MOST_PINS + place, fit.model)
            for place, fit in enumerate(self.result.fits)
            if fit.model and self._is_drawn(place, fit)
        ]

    def showEvent(self, event: QShowEvent) -> None:
        if self._overlays not in self.document.overlay_sources:
            self.document.overlay_sources.append(self._overlays)
        self.document.announce()

    def hideEvent(self, event: QHideEvent) -> None:
        self.worker.cancel()
        if not event.spontaneous() and self._overlays in self.document.overlay_sources:
            self.document.overlay_sources.remove(self._overlays)
            self.document.announce()


def _scores(accuracies: Mapping[str, float], parts: list[str], problem: Problem) -> list[str]:
    written = {
        name: problem.task.score(problem.parts[name].y, 0.0, merit).merit_figure()
        for name, merit in accuracies.items()
    }
    return [written.get(name, "–") for name in parts]


def _agreement(fit: "Fit") -> str:
    return _("agree") if fit.agrees else _("differ") if fit.merits else "–"
