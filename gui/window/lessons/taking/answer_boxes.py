"""Where each kind of answer is given. None of them knows the right one."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from neuronscope.engine.data.tables.reader import read_bytes
from neuronscope.engine.errors import InputError
from neuronscope.engine.files import guess_text
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.homework.programs import DATA_FILE, write_data
from neuronscope.engine.teaching.lessons.figures import FIGURES
from neuronscope.engine.teaching.practice import readings_of
from neuronscope.gui.views.base.asking import ask_open_path, ask_save_path, confirm, warn
from neuronscope.gui.views.base.exporting import may_write, write_in_background
from neuronscope.gui.views.practice import AnswerRow
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.code_box import CodeEditor
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.prose import WrappingButton, prose, rich, spoken
from neuronscope.gui.window.lessons.taking.sitting import Posed, Sitting
from neuronscope.gui.window.lessons.vocabulary import FIELDS, change_title
from neuronscope.gui.window.settings_panel import SettingsPanel

MOST_PROGRAM_BYTES = 5 * 2**20


class ChoiceBox(QWidget):
    def __init__(self, sitting: Sitting, posed: Posed) -> None:
        super().__init__()
        self._sitting, worked = sitting, posed.worked
        texts = [rich(choice.text, worked.figures, sitting.context.actions) for choice in worked.page.choices]
        self._marks = [controls.label() for _text in texts]
        self.buttons = [
            WrappingButton(spoken(text), partial(sitting.choose, place), mark, controls.Grows(prose(text)))
            for place, (mark, text) in enumerate(zip(self._marks, texts, strict=True))
        ]
        for button in self.buttons:
            button.setCheckable(True)
            button.setAutoExclusive(True)
        colours = theme.colours
        self.setStyleSheet(
            f"QPushButton:checked {{ background: {colours.hover}; border-color: {colours.ink}; }}"
        )
        self.setLayout(controls.column(*self.buttons, gap=4))
        sitting.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for place, (button, mark) in enumerate(zip(self.buttons, self._marks, strict=True)):
            button.setChecked(place == self._sitting.answer.choice)
            mark.setText("●" if button.isChecked() else "○")


def _complaint(typed: str) -> str:
    is_unread = typed.strip() and not readings_of(typed)
    return _("This is not a number. Type one such as −0.25 or 1/4.") if is_unread else ""


class NumberBox(QWidget):
    def __init__(self, sitting: Sitting, posed: Posed) -> None:
        super().__init__()
        self.complaint = parts.note(alarm=True)
        self.entry = QLineEdit(sitting.answer.number, maxLength=60, placeholderText=_("Your answer"))
        self.entry.setAccessibleName(_("Your answer"))
        self.entry.textChanged.connect(lambda text: sitting.give(number=text))
        self.entry.textChanged.connect(lambda: self.complaint.hide())
        self.entry.editingFinished.connect(self._read)
        self.entry.returnPressed.connect(self.entry.clearFocus)
        within = controls.label(f"± {posed.worked.page.tolerance}", "muted")
        self.setLayout(controls.column(controls.row(self.entry, within), self.complaint, gap=2))
        self._read()

    def _read(self) -> None:
        controls.say(self.complaint, _complaint(self.entry.text()))


class StepsBox(QWidget):
    """A later step's weights are the answers to the one before, so they are not given."""

    def __init__(self, sitting: Sitting, posed: Posed) -> None:
        super().__init__()
        self._sitting = sitting
        self.rows: list[list[AnswerRow]] = []
        column = controls.column(
            controls.caption(_("Give four decimals, where a number has so many.")), gap=0
        )
        for place, question in enumerate(posed.questions):
            *samples, weights, rate = question.given
            given = Arithmetic(_("What is given"))
            given.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            given.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            given.document().documentLayout().documentSizeChanged.connect(
                lambda size, given=given: given.setFixedHeight(round(size.height()) + 4)
            )
            given.show_sections(samples if place else [*samples, weights, rate])
            title = _("Step {step}, from your own weights above") if place else _("Step {step}")
            column.addSpacing(theme.px(8))
            column.addWidget(parts.heading(title.format(step=question.step.number)))
            column.addWidget(given)
            typed = dict(enumerate(dict(enumerate(sitting.answer.by_hand)).get(place, ())))
            self.rows.append([])
            for at, formula in enumerate(question.formulas):
                self.rows[-1].append(row := AnswerRow())
                row.show_row(formula, question.name(at), with_formula=True)
                row.mark.setFixedWidth(theme.px(14))
                row.entry.setText(typed.get(at, ""))
                row.entry.textChanged.connect(self._give)
                row.entry.editingFinished.connect(partial(self._read, row))
                row.entry.returnPressed.connect(row.entry.focusNextChild)
                column.addWidget(row)
                self._read(row)
        self.setLayout(column)

    def _give(self) -> None:
        self._sitting.give(by_hand=tuple(tuple(row.entry.text() for row in step) for step in self.rows))

    def _read(self, row: AnswerRow) -> None:
        row.setToolTip(complaint := _complaint(row.entry.text()))
        row.mark.show_text("?" * bool(complaint), "error")


class ProgramBox(QWidget):
    """A notebook is handed in as it is, and is changed in its own editor."""

    def __init__(self, sitting: Sitting, posed: Posed) -> None:
        super().__init__()
        self._sitting, self._page, start = sitting, posed.worked.page, posed.worked.moments["start"]
        asked = ", ".join(_required(name, start) for name in self._page.program)
        about = _("It must keep to: {settings}. When it is graded, the page's data is beside it as {name}.")
        self.editor = CodeEditor(_("Your program"))
        self.editor.setMinimumHeight(theme.px(150))
        self.editor.setAcceptDrops(False)
        self.editor.setPlaceholderText(_("Type or paste your program, or drop its file here."))
        self._notebook = controls.label(wrap=True)
        self.open = controls.push_button(_("Open my program…"), self._ask)
        self._drop = controls.push_button(_("Remove"), lambda: self._take("", "program.py"))
        data = controls.push_button(_("Save the data…"), partial(self._save_data, start.experiment))
        self.setLayout(
            controls.column(
                controls.caption(about.format(settings=asked, name=DATA_FILE)),
                controls.row(self.open, self._drop, controls.STRETCH, data),
                self.editor,
                self._notebook,
            )
        )
        self._show()
        self.editor.textChanged.connect(lambda: sitting.give(program=self.editor.toPlainText()))

    def _show(self) -> None:
        answer = self._sitting.answer
        is_notebook = answer.program_name.lower().endswith(".ipynb")
        self.editor.setHidden(is_notebook)
        self._drop.setVisible(is_notebook)
        said = _("“{name}” goes in with your answers. If you change it, open it here again.")
        controls.say(self._notebook, said.format(name=answer.program_name) * is_notebook)
        if not is_notebook:
            self.editor.setPlainText(answer.program or self._page.starter)

    def _save_data(self, experiment: Experiment) -> None:
        context = self._sitting.context
        path = ask_save_path(context, _("Save the data"), Path(DATA_FILE).stem, {".csv": _("Table")})
        if path and may_write(context, path):
            write_in_background(context, path, partial(write_data, experiment))

    def _ask(self) -> None:
        filters = [_("Programs and notebooks") + " (*.py *.ipynb)"]
        if path := ask_open_path(self._sitting.context, _("Open my program"), filters):
            self.take(path)

    def take(self, brought: Path | str) -> None:
        frame = self._sitting.context.frame
        if isinstance(brought, str):
            if not self.editor.isHidden():  # or it would take the notebook's place
                self.editor.insertPlainText(brought)
            return
        try:
            source = _read_program(brought)
        except InputError as error:
            warn(frame, str(error))
            return
        old = self._sitting.answer.program
        question = _("Put “{name}” in place of the program that is here?").format(name=brought.name)
        if old.strip() in ("", self._page.starter.strip(), source.strip()) or confirm(frame, question):
            self._take(source, brought.name)

    def _take(self, source: str, name: str) -> None:
        self._sitting.give(program=source, program_name=name)
        self._show()


def _required(name: str, start: Moment) -> str:
    if name == "data":
        return _("the page's data")
    field = FIELDS.get(name)
    value = field.read(start.experiment) if field else FIGURES[name].read(start)
    words = dict(field.options).get(value) if field and isinstance(value, str | bool) else None
    return f"{change_title(name)} = {_(words) if words else value}"


def _read_program(path: Path) -> str:
    is_program = path.suffix.lower() in (".py", ".ipynb", ".txt")
    if is_program and path.is_file() and path.stat().st_size > MOST_PROGRAM_BYTES:
        message = _("“{name}” is larger than {limit} MB. Clear a notebook's outputs first.")
        raise InputError(message.format(name=path.name, limit=MOST_PROGRAM_BYTES // 2**20))
    if not (is_program and (found := guess_text(read_bytes(path)))):
        raise InputError(_("“{name}” is not a Python program or a notebook.").format(name=path.name))
    return found[0]


class TaskBox(QWidget):
    def __init__(self, sitting: Sitting, posed: Posed) -> None:
        super().__init__()
        self._sitting, worked = sitting, posed.worked
        fields = [FIELDS[name] for name in worked.page.controls]
        self.state = parts.note()
        box = parts.box(
            parts.heading(_("Do this in the window")),
            prose(rich(worked.page.task, worked.figures, sitting.context.actions)),
            *([SettingsPanel(sitting.context, fields)] if fields else []),
            self.state,
        )
        self.setLayout(controls.column(box))
        sitting.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        said, reached = _("The window, as you leave it, is your answer."), self._sitting.answer.task
        self.state.setText(
            f"{said}\n" + _("Kept: step {step:,}.").format(step=reached.step) if reached else said
        )


BOXES = {
    "choice": ChoiceBox,
    "number": NumberBox,
    "by_hand": StepsBox,
    "program": ProgramBox,
    "task": TaskBox,
}
