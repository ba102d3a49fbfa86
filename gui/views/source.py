"""The user's own source, with the lines of this step marked, and its variables' values."""

from bisect import bisect_right
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QSplitter, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.code_box import code_font
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.source_box import SourceBox
from neuronscope.gui.widgets.text_table import TextTable

if TYPE_CHECKING:
    from neuronscope.engine.launching.source import Source
    from neuronscope.engine.teaching.debugging.debugged import Debugged
    from neuronscope.engine.teaching.debugging.variables import Walk

NOW, WRONG, DOUBTED, STOPPED = ("▸", "weight"), ("✗", "error"), ("?", "negative_text"), ("■", "muted")
Move = QTextCursor.MoveOperation
MOST_VARIABLES = 60
WIDE = 760  # from here on, the values stand beside the source


class SourceView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.program = self.document.shared(Program)
        self._subject: object = ()
        self._shown: object = None
        self._walk: Walk | None = None
        self._steps_itself = False  # as the other views cannot show this program
        self._line = 0  # to keep in sight
        self._revealing = QTimer(self, singleShot=True, interval=30)  # once the layout has settled
        self._revealing.timeout.connect(lambda: self.box.reveal(self._line) if self._line else None)
        self.box: SourceBox = SourceBox(_("Your program's source"))
        self.variables = TextTable(_("Your program's variables"), 110)
        self.variables.setFont(code_font())
        self.variables.setWordWrap(True)
        self.variables.horizontalHeader().sectionResized.connect(self._fit_rows)
        self.output = controls.TextBox(readOnly=True, tabChangesFocus=True)
        self.output.setAcceptDrops(False)
        self.output.setAccessibleName(_("What your program printed"))
        self.output.setPlaceholderText(_("It printed nothing."))
        self.output.setFont(code_font())
        self.pages = controls.tabs(self, {"variables": _("Variables"), "output": _("Printed")}, self._turn_to)
        self.when = Readout(theme.font(12))
        self.stepper = controls.Slider(_("Timeline"), 1)
        self.stepper.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.stepper.moved.connect(self.refresh)
        head = controls.row(*self.pages.by_key.values(), 6, self.when, controls.SLACK, gap=2)
        self._values = controls.holder(
            controls.column(head, self.stepper, self.variables, self.output, gap=2)
        )
        self._split = QSplitter(childrenCollapsible=False, handleWidth=theme.px(6))
        for part in (self.box, self._values):
            self._split.addWidget(part)
            part.setMinimumHeight(theme.px(80))
        self.box.setMinimumHeight(theme.px(54))
        self._invitation = self._make_invitation()
        self.setLayout(controls.column(self._split, self._invitation))

    def _make_invitation(self) -> QWidget:
        said = _(
            "Drop your own .py or .ipynb on the window, unchanged. You see its line move beside the "
            "right one, and the line of code that is wrong, if any is."
        )
        buttons = [
            controls.row(controls.push_button(title, self.context.actions[name].trigger), controls.STRETCH)
            for name, title in (("debug", _("Debug my program…")), ("starter", _("Write it yourself…")))
        ]
        parts = controls.label(said, wrap=True), controls.column(*buttons), controls.STRETCH
        return controls.holder(controls.column(*parts, gap=10, margins=(6, 6, 6, 0)))

    def refresh(self) -> None:
        program = self.program
        debugged = program.debugged
        if (subject := (debugged or program.text, program.is_shown, program.is_apart)) != self._subject:
            self._subject = subject
            self._show_program(program.text, debugged)
        if debugged:
            self._show_step(debugged)

    def _show_program(self, text: "Source | None", debugged: "Debugged | None") -> None:
        self._split.setVisible(text is not None)
        self._values.setVisible(debugged is not None)
        self._invitation.setVisible(not self.program.is_shown)
        self._shown, self._line = None, 0
        self.box.mark({})
        if text:
            numbers, lines = zip(*text.numbered(), strict=True)
            self.box.show_source("\n".join(lines), list(numbers))
        if debugged:
            self._show_run(debugged)
        elif text:
            from neuronscope.engine.export.code.starter import blank_line

            line = blank_line(text.text) or 0
            self._show_marks({line: NOW} if line else {}, line)

    def _show_run(self, debugged: "Debugged") -> None:
        from neuronscope.engine.teaching.debugging.variables import Walk

        trace, verdict = debugged.trace, debugged.verdict
        self._walk = walk = Walk.of(trace, verdict.training)
        self._steps_itself = self.program.is_apart and not debugged.experiment
        self.output.setPlainText("\n".join(filter(None, [trace.output.rstrip(), trace.ending.traceback])))
        self.output.moveCursor(Move.End if trace.ending.traceback else Move.Start)
        self.pages.by_key["variables"].setVisible(walk is not None)
        self._turn_to("output" if trace.ending.traceback or not walk else "variables")
        if walk:
            step = verdict.difference.step if verdict.difference else walk.steps[-1]
            self.stepper.show_value(bisect_right(walk.steps, step) - 1, len(walk.steps) - 1)

    def _turn_to(self, page: str) -> None:
        self.pages.show_choice(page)
        self.output.setVisible(page == "output")
        for part in (self.variables, self.when):
            part.setVisible(page == "variables")
        self.stepper.setVisible(page == "variables" and self._steps_itself)

    def _show_step(self, debugged: "Debugged") -> None:
        walk, verdict, ending = self._walk, debugged.verdict, debugged.trace.ending
        steps = walk.steps if walk else [0]
        moment = bisect_right(steps, self.document.moment.step) - 1
        moment = min(self.stepper.value(), len(steps) - 1) if self.program.is_apart else moment
        if moment == self._shown:
            return
        self._shown, marks = moment, {}
        if walk:
            marks = dict.fromkeys(walk.lines if moment and walk.lines else [walk.loop.line], NOW)
            self._show_variables(walk, moment)
        line = max(marks, default=0)
        if verdict.line and (verdict.word == "wrong" or verdict.line != ending.line):
            marks[line := verdict.line] = WRONG if verdict.word == "wrong" else DOUBTED
        if ending.line and (
            moment == len(steps) - 1 or (self.document.moment.status and self.program.recorded)
        ):
            marks[line := ending.line] = WRONG if ending.traceback else STOPPED
        self._show_marks(marks, line)

    def _show_variables(self, walk: "Walk", moment: int) -> None:
        step, table = int(walk.steps[moment]), self.variables
        if walk.lines:
            when = _("after step {step:,}") if step else _("before the first step")
        else:
            when = _("after turn {step:,} of the marked loop") if step else _("as the marked loop begins")
        self.when.show_text(when.format(step=step), "muted")
        shown = walk.variables(moment)[:MOST_VARIABLES]
        table.show_rows([each[:2] for each in shown])
        for row, each in enumerate(shown):
            table.cell(row, 1).setForeground(theme.named("weight" if each.has_changed else "ink"))
        widest = max((table.fontMetrics().horizontalAdvance(each.name) for each in shown), default=0)
        table.setColumnWidth(0, min(widest + theme.px(16), theme.px(180)))
        self._fit_rows()

    def _fit_rows(self) -> None:
        for row in range(self.variables.rowCount()):
            self.variables.setRowHeight(row, max(theme.px(19), self.variables.sizeHintForRow(row)))

    def _show_marks(self, marks: dict[int, tuple[str, str]], line: int) -> None:
        self.box.mark(marks)
        if line != self._line:  # or the reader could not scroll away while it plays
            self._line = line
            self._revealing.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= theme.px(WIDE)
        self._split.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        self._split.setSizes([6200, 3800])
        self._revealing.start()
