"""Practice: the next step's numbers are hidden, and the student types them."""

import random
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.parsing import parse_whole
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.notation import Row
from neuronscope.engine.runs import messages
from neuronscope.engine.teaching.exercises import exercise, obstacle
from neuronscope.engine.teaching.practice import MOST_ANSWERS, MOST_INPUTS, Mark, Marking, Question
from neuronscope.engine.teaching.statement import written
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, draw_formula, formula_width
from neuronscope.gui.state.document import Document
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

MARKS: dict[Mark, tuple[str, str]] = {
    "right": (N_("✓ right"), "positive_text"),
    "wrong": (N_("✗ wrong"), "error"),
    "follows": (N_("follows on"), "muted"),
    "rough": (N_("more digits"), "negative_text"),
    "unreadable": (N_("no number"), "error"),
    "empty": ("", "ink"),
}
ROOM_FOR_TASK = 330


@dataclass
class Attempt:
    """The work on one question, and the score so far. It outlasts a change of theme."""

    document: Document
    subject: object = None
    texts: list[str] = field(default_factory=list)
    marking: Marking | None = None
    revealed: bool = False
    counted: bool = False
    tried: int = 0
    right: int = 0

    @property
    def is_over(self) -> bool:
        return self.revealed or bool(self.marking and self.marking.is_right)

    def count(self, *, right: bool) -> None:
        if not self.counted:
            self.counted, self.tried, self.right = True, self.tried + 1, self.right + right


class AnswerRow(Canvas):
    """A symbol, its formula, a box for its value, and the mark."""

    BOX, MARK, HEIGHT, LINE = 92, 78, 30, 20

    def __init__(self) -> None:
        super().__init__("", self.HEIGHT)
        self._formula = ""
        self.entry = QLineEdit(maxLength=40)
        self.entry.setFixedWidth(theme.px(self.BOX))
        self.mark = Readout(theme.font(12))
        self.mark.setFixedWidth(theme.px(self.MARK))
        self._row = controls.row(controls.STRETCH, self.entry, self.mark, gap=8)
        self.setLayout(self._row)

    def show_row(self, row: Row, name: str, with_formula: bool) -> None:
        formula = f"{row.left}  {row.body}" if with_formula else row.left
        formula += f"    ({row.remark})" * bool(row.remark)
        if formula != self._formula:
            self._formula = formula
            self.entry.setAccessibleName(name)
            self.entry.setAccessibleDescription(written(formula))
            self.update()

    def fit(self, width: int) -> int:
        """A formula with no room beside the box takes a line above it. Returns the row's height."""
        is_long = formula_width(self._formula, 13) > width - theme.px(self.BOX + self.MARK + 22)
        above = theme.px(self.LINE) * is_long
        if above != self._row.contentsMargins().top():
            self._row.setContentsMargins(0, above, 0, 0)
            self.setFixedHeight(theme.px(self.HEIGHT) + above)
        return self.maximumHeight()

    def draw(self, painter: QPainter) -> None:
        above = self._row.contentsMargins().top()
        at = QPointF(theme.px(4), (above + theme.px(4) if above else self.height()) / 2)
        room = (self.width() if above else self.entry.x()) - theme.px(10)
        draw_formula(painter, at, self._formula, LEFT, size=13, room=room)


class PracticeView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._attempt = self.document.shared(Attempt)
        self._question: Question | None = None
        self._subject: object = None
        self.number = controls.Entry(
            _("Exercise number"), 64, hint=_("The same number gives everyone the same exercise.")
        )
        self.number.setPlaceholderText(_("No."))
        self.number.entered.connect(self._open_typed)
        self.new = controls.push_button(_("New exercise"), self._open_new)
        self.score = controls.label(role="muted")
        self.caption = Readout(lines=2, backing="window", inset=8)
        self.given = Arithmetic(_("What is given"))
        self.given.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.given.document().documentLayout().documentSizeChanged.connect(self._fit_given)
        self.rows: list[AnswerRow] = []
        self._answers = controls.column(gap=0)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(controls.holder(self._answers))
        self.check = controls.push_button(_("Check"), self._check, default=True)
        self.reveal = controls.push_button(_("Show the answers"), self._reveal)
        self.next = controls.push_button(_("Next step"), self._go_on, default=True)
        self.formulas = controls.tool_button(_("Formulas"), role="tab", checkable=True)
        self.formulas.setChecked(self.memory.get("practice-formulas", True))
        self.formulas.clicked.connect(lambda shown: self.keep("practice-formulas", shown))
        self.feedback = controls.label(wrap=True)
        buttons = controls.row(self.check, self.next, self.reveal, controls.STRETCH, self.formulas)
        work = controls.Grows(self.given), controls.Grows(self._scroller)
        self.sheet: QWidget = controls.holder(
            controls.column(*work, buttons, self.feedback, controls.SLACK, gap=4)
        )
        top = controls.row(self.new, self.number, controls.STRETCH, self.score)
        self._task = Spare(self.caption, 0)
        self.setLayout(controls.column(top, self._task, controls.Grows(self.sheet), controls.SLACK, gap=4))

    def _make_room(self, answers: int) -> None:
        for place in range(len(self.rows), answers):
            self._answers.addWidget(row := AnswerRow())
            row.entry.textEdited.connect(partial(self._edit, place))
            row.entry.returnPressed.connect(partial(self._enter, place))
            QWidget.setTabOrder(self.rows[-1].entry if self.rows else self.number, row.entry)
            self.rows.append(row)

    def _fit_answers(self) -> None:
        width = self.width() - self._scroller.verticalScrollBar().sizeHint().width()
        heights = [row.fit(width) for row in self.rows if not row.isHidden()]
        self._scroller.setMinimumHeight(sum(heights[:2]) + 2)
        self._scroller.setMaximumHeight(sum(heights) + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_answers()

    def _focus(self, place: int) -> None:
        self.rows[place].entry.setFocus()
        self._scroller.ensureWidgetVisible(self.rows[place], 0, self.rows[place].height())

    def refresh(self) -> None:
        moment, attempt = self.document.moment, self._attempt
        subject = moment.experiment, moment.step
        if subject != self._subject:
            self._subject = subject
            self._pose()
        if subject != attempt.subject:
            attempt.subject, attempt.marking = subject, None
            attempt.texts, attempt.revealed, attempt.counted = [""] * MOST_ANSWERS, False, False
        self.sheet.setVisible(self._question is not None)
        self.set_need(self._task, ROOM_FOR_TASK if self._question else 0)
        score = _("{right} of {tried} right first time").format(right=attempt.right, tried=attempt.tried)
        self.score.setText(score if attempt.tried else "")
        if self._question:
            self._show_attempt(self._question)

    def _pose(self) -> None:
        moment = self.document.moment
        name = moment.experiment.data.name
        self.number.show_text(name.removeprefix("exercise-") if name.startswith("exercise-") else "")
        reason = obstacle(moment.experiment, MOST_INPUTS, MOST_ANSWERS)
        if reason or moment.upcoming is None:
            self._question = None
            offer = _("“New exercise” gives one that fits.") if reason else _("Try a new exercise.")
            self.caption.show_text(f"{reason or messages.ending(moment)} {offer}".strip())
            return
        self._question = Question(moment.upcoming)
        position = messages.position(moment.model.learner, moment.step + 1)
        task = _("Work out the next step, on the sample in the dotted ring.")
        if len(moment.upcoming.rows) > 1:
            task = _("Work out the next step. All its samples use the same weights.")
        elif not moment.step:
            task = _("Work out the first step. You may round your answers.")
        self.caption.show_text(f"{position}\n{task}")
        self._make_room(len(self._question.answers))
        self._scroller.verticalScrollBar().setValue(0)
        self.given.show_sections(self._question.given)

    def _fit_given(self) -> None:
        """Its lines wrap with the width."""
        height = round(self.given.document().size().height()) + 4
        self.given.setMinimumHeight(min(height, theme.px(72)))
        self.given.setMaximumHeight(height)

    def _show_attempt(self, question: Question) -> None:
        attempt = self._attempt
        marks = attempt.marking.marks if attempt.marking else []
        for place, row in enumerate(self.rows):
            row.setVisible(place < len(question.formulas))
            if place < len(question.formulas):
                row.show_row(question.formulas[place], question.name(place), self.formulas.isChecked())
                if row.entry.text() != attempt.texts[place]:
                    row.entry.setText(attempt.texts[place])
                row.entry.setReadOnly(attempt.is_over)
                mark = marks[place] if marks else "empty"
                if attempt.revealed and mark != "right":
                    row.mark.show_text(f"= {question.written_answers[place]}")
                else:
                    row.mark.show_text(MARKS[mark][0] and _(MARKS[mark][0]), MARKS[mark][1])
        said = [attempt.marking.message] if attempt.marking else []
        if attempt.is_over:
            said = [
                *(said if "wrong" in marks or not attempt.revealed else []),
                question.step.explain().summary,
            ]
        controls.say(self.feedback, " ".join(said))
        self._fit_answers()
        self.next.setVisible(attempt.is_over)
        for button in (self.check, self.reveal):
            button.setVisible(not attempt.is_over)

    def _edit(self, place: int, text: str) -> None:
        self.context.player.pause()
        self._attempt.texts[place] = text
        if self._attempt.marking:
            self._attempt.marking.marks[place] = "empty"
        self.refresh()

    def _enter(self, place: int) -> None:
        """Enter moves on: to the next empty box, then to the marking, then to the next step."""
        if self._attempt.is_over:
            self._go_on()
        elif self._question:
            later = range(place + 1, len(self._question.answers))
            if empty := [each for each in later if not self.rows[each].entry.text()]:
                self._focus(empty[0])
            else:
                self._check()

    def _check(self) -> None:
        attempt = self._attempt
        if marking := self._marked():
            if marking.is_right or "wrong" in marking.marks:
                attempt.count(right=marking.is_right)
            self.refresh()
            unsettled = (place for place, mark in enumerate(marking.marks) if mark != "right")
            self._focus(place := next(unsettled, len(marking.marks) - 1))
            if not marking.is_right:
                self.rows[place].entry.selectAll()

    def _marked(self) -> Marking | None:
        if self._question:
            self._attempt.marking = self._question.mark(self._attempt.texts[: len(self._question.answers)])
        return self._attempt.marking

    def _reveal(self) -> None:
        self._marked()
        self._attempt.revealed = True
        self._attempt.count(right=False)
        self.refresh()
        self.next.setFocus()

    def _go_on(self) -> None:
        self.document.go_to(self.document.moment.step + 1)
        (self.rows[0].entry if self._question else self.new).setFocus()

    def _open_new(self) -> None:
        self._open(random.randrange(1, 100_000))

    def _open_typed(self, text: str) -> None:
        with self.document.complaining():
            self._open(parse_whole(text) % int(SETTINGS["seed"].limits[1] + 1))

    def _open(self, number: int) -> None:
        self.context.player.pause()
        settings, numbers = self.document.experiment.settings, bool(self.document.experiment.data.targets)
        self.document.load(_("Making an exercise…"), lambda: exercise(number, settings, numbers=numbers))
