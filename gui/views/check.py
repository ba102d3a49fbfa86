"""Check my code: the first step at which a student's log differs, both results, and the likely cause."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QPainter, QShowEvent
from PySide6.QtWidgets import QScrollArea

from neuronscope.engine.i18n import _
from neuronscope.engine.notation import plain
from neuronscope.engine.teaching.checking import report
from neuronscope.engine.teaching.checking.judging import PERS, obstacle
from neuronscope.engine.teaching.checking.reading import read_log, read_pasted
from neuronscope.engine.teaching.checking.verdict import UndecidedError
from neuronscope.engine.teaching.methods import has_layers
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, RIGHT, draw_formula, draw_words
from neuronscope.gui.state.log_check import LogCheck
from neuronscope.gui.state.program import ENDINGS
from neuronscope.gui.views.base.asking import ask_open_path
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.breaking_row import BreakingRow
from neuronscope.gui.widgets.drops import DropTarget, pasted

WORKED = ("sample", "sum", "activation", "error", "update")
EXAMPLE = (
    "w1,w2,b\n0.0,0.0,-0.1\n0.1,0.1,0.0\n\nstep 1: w = [0. 0.], b = -0.1\nstep 2: w = [0.1 0.1], b = 0.0"
)
NETWORK_EXAMPLE = "step 1\nW1 = [[0.1 0.2] [0.3 0.4]]\nb1 = [0.1 0.1]\nW2 = [[0.5 0.6]]\nb2 = [0.2]"


class Comparison(Canvas):
    LINE = 21

    def __init__(self) -> None:
        super().__init__(_("The right weights and yours"))
        self.rows: list[report.WeightRow] = []

    def show_rows(self, rows: list[report.WeightRow]) -> None:
        self.rows = rows
        self.setVisible(bool(rows))
        self.setFixedHeight(theme.px(self.LINE) * (len(rows) + 1))
        headings = report.headings()
        spoken = (" ".join([plain(r.symbol), *map("{} {}".format, headings, r[1:4])]) for r in rows)
        self.setAccessibleDescription("; ".join(spoken))
        self.update()

    def draw(self, painter: QPainter) -> None:
        line, colours = theme.px(self.LINE), theme.colours
        cell = (self.width() - theme.px(70)) / 3
        edges = [theme.px(40) + cell * place for place in (1, 2, 3)]
        for edge, heading in zip(edges, report.headings(), strict=True):
            draw_words(painter, QPointF(edge, line / 2), heading, RIGHT)
        for place, row in enumerate(self.rows, 1):
            middle, ink = (place + 0.5) * line, colours.ink if row.agrees else colours.error
            if not row.agrees:
                painter.fillRect(QRectF(0, place * line, self.width(), line - 1), theme.colour(ink, 0.08))
                draw_words(painter, QPointF(edges[2] + theme.px(10), middle), "✗", LEFT, colour=ink)
            draw_formula(painter, QPointF(theme.px(8), middle), row.symbol, LEFT, size=13)
            for edge, text, colour in zip(edges, row[1:4], (colours.muted, colours.ink, ink), strict=True):
                draw_words(
                    painter, QPointF(edge, middle), str(text), RIGHT, size=13, colour=colour, room=cell
                )


class CheckView(DropTarget, View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setAcceptDrops(True)
        self.checker = self.document.shared(LogCheck)
        self._shown: object = None
        self.open = controls.push_button(_("Open a log…"), self._open)
        self.paste = controls.push_button(_("Paste"), self._paste)
        self.per = controls.Picker(
            _("What a row of the log stands for"),
            zip(PERS, (_("A row for each step"), _("A row for each epoch")), strict=True),
        )
        self.per.setSizeAdjustPolicy(self.per.SizeAdjustPolicy.AdjustToContents)
        self.per.show_value(self.kept("check-per", PERS))
        self.per.picked.connect(partial(self.keep, "check-per"))
        self.headline = controls.label(role="strong", wrap=True)
        self.comparison = Comparison()
        self.explanation = controls.label(wrap=True)
        self.explanation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.example = controls.label(EXAMPLE, "muted")
        self.example.setIndent(theme.px(16))
        self.notes = controls.caption()
        self.go = controls.push_button("", self.checker.jump)
        self._worked_title = controls.label(_("The right step"), "heading")
        self.worked = Arithmetic(_("The arithmetic of the right step"))
        self.worked.setMinimumHeight(theme.px(150))
        go = controls.row(self.go, controls.STRETCH)
        verdict = self.headline, self.comparison, self.explanation, self.example, self.notes, go
        worked = self._worked_title, controls.Grows(self.worked), controls.SLACK
        body = controls.column(*verdict, *worked, gap=7, margins=(4, 4, 4, 0))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(controls.holder(body))
        top = BreakingRow(controls.row(self.open, self.paste), controls.row(self.per))
        self.setLayout(controls.column(top, scroller))

    def refresh(self) -> None:
        checker, moment = self.checker, self.document.moment
        checker.follow(self.kept("check-per", PERS))
        shown = checker.verdict, checker.complaint, checker.doubt, checker.is_busy, moment.experiment
        if shown != self._shown:
            self._shown = shown
            self._show_verdict()
        verdict = checker.verdict
        is_there = moment.step == checker.step
        self.go.setVisible(checker.step is not None and not is_there)
        is_one_step = verdict and verdict.compared == "weights" and checker.step == verdict.steps + 1
        is_worked = bool(verdict and is_there and (is_one_step or not verdict.difference))
        for widget in (self._worked_title, self.worked):
            widget.setVisible(is_worked)
        if is_worked and moment.last:
            sections, is_whole = moment.last.explain().sections, has_layers(moment.experiment)
            self.worked.show_sections([each for each in sections if is_whole or each.phase in WORKED])

    def _show_verdict(self) -> None:
        checker = self.checker
        verdict, log = checker.verdict, checker.log
        experiment = self.document.moment.experiment
        unfit = obstacle(experiment)
        reason = checker.complaint or unfit
        for control in (self.open, self.paste, self.per):
            control.setEnabled(not unfit)
        if verdict:
            headline, said = report.headline(verdict), report.explanation(verdict)
        elif checker.is_busy:
            headline, said = _("Checking…"), []
        elif checker.doubt:
            headline, said = UndecidedError.headline(), [checker.doubt]
        else:
            headline = reason or _("Does your own program take the same steps?")
            how = _(
                "Set up the same data and settings here. Have your program log its weights after each step "
                "or epoch, then open, paste or drop that log. Tables and printed lines both work:"
            )
            said = [] if unfit else [how]
        self.headline.setText(headline)
        self.comparison.show_rows(report.weight_rows(verdict) if verdict else [])
        controls.say(self.explanation, "\n\n".join(said))
        self.example.setText(NETWORK_EXAMPLE if has_layers(experiment) else EXAMPLE)
        self.example.setVisible(not (verdict or checker.is_busy or checker.doubt or unfit))
        notes = " ".join([*log.notes, *verdict.notes]) if log and verdict else ""
        self.notes.setText(": ".join(filter(None, [log.name if log else "", notes])))
        self.go.setText(_("Go to step {step:,}").format(step=checker.step or 0))

    def _open(self) -> None:
        if path := ask_open_path(self.context, _("Open your program's log")):
            self.take(path)

    def _paste(self) -> None:
        self.take(pasted())

    def take(self, brought: Path | str) -> None:
        if isinstance(brought, Path) and brought.suffix.lower() in ENDINGS:
            self.context.take(brought)  # the program itself, which needs no log
            return
        self.context.player.pause()
        self.checker.read(lambda: read_log(brought) if isinstance(brought, Path) else read_pasted(brought))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While this view shows, the key for Paste brings a log, unless a text box has used it."""
        is_key = event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if not (is_key and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._paste()
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self._set_shown(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_shown(False)

    def _set_shown(self, shown: bool) -> None:
        self.checker.is_shown = shown
        (self.window().installEventFilter if shown else self.window().removeEventFilter)(self)
        if self.checker.verdict:  # the student's line comes and goes with this view
            self.document.announce()
