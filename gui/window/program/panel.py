"""The program in the left column: whether it may run, the verdict on it, and what was understood."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QProgressBar, QSizePolicy, QWidget

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.notation import digits_to_tell_apart
from neuronscope.engine.teaching.debugging.debugged import Debugged
from neuronscope.engine.teaching.debugging.variables import any_number
from neuronscope.engine.teaching.debugging.verdict import Difference
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.window.program.python_choice import PythonChoice
from neuronscope.gui.window.program.understood import Understood

# A sign, so that colour is not the only cue, and the theme's colour.
VERDICTS = {"right": ("✓", "loss"), "wrong": ("✗", "error"), "unsure": ("?", "negative_text")}
LONGEST_HEADLINE = 34
RIGHTS = N_(
    "It runs with your own rights, as it does in your editor: it can read, change or delete your files. "
    "Run only a program that you trust."
)


class ProgramPanel(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.program = program = self.document.shared(Program)
        self._shown: object = None
        self._state: object = None
        self.name = Readout(theme.font(14, bold=True))
        self.again = controls.icon_button("reset", _("Run it again"), program.run)
        self.closer = controls.icon_button("close", _("Close the program"), program.close)
        self.progress = QProgressBar(textVisible=False, maximum=0)
        self.doing = controls.label(role="muted")
        self.stop = controls.push_button(_("Stop"), context.actions["stop"].trigger)
        working = controls.row(self.doing, controls.STRETCH, self.stop)
        self._working = controls.holder(controls.column(working, self.progress, gap=3, margins=(0, 0, 5, 2)))
        self.complaint = controls.label(role="alarm", wrap=True)
        self.question = controls.label(role="strong", wrap=True)
        self.rights = controls.label(_(RIGHTS), wrap=True)
        self.start = controls.push_button(_("Run it"), program.run)
        self.start.setProperty("role", "loud")
        self._asking = controls.holder(controls.column(self.question, self.rights, self.start, gap=9))
        self.python = PythonChoice(context)
        self.findings: Findings | None = None
        self._above, self._below = controls.column(), controls.column()
        parts = self.complaint, self._above, self._asking, self._below, self.python, controls.STRETCH
        self._area = controls.scrolling(controls.holder(controls.column(*parts, gap=9, margins=(0, 0, 5, 0))))
        self.footing = controls.caption()
        header = controls.row(self.name, self.again, self.closer, gap=0, margins=(2, 0, 0, 0))
        self.setLayout(controls.column(header, self._working, self._area, self.footing, gap=4))

    def refresh(self) -> None:
        program, debugged = self.program, self.program.debugged
        if (debugged, program.is_apart) != self._shown:
            self._shown = debugged, program.is_apart
            self._give_up_focus()
            self._show_findings(debugged)
        state = debugged, program.name, program.path, program.is_watching, self._doing(), program.complaint
        if state != self._state:
            self._state = state
            self._give_up_focus()
            self._show_state(debugged)
        if self.findings:
            self.findings.follow_cursor()

    def _give_up_focus(self) -> None:
        """A control that goes would pass it on to whichever is next."""
        if (focus := QApplication.focusWidget()) and self.isAncestorOf(focus):
            self.context.rest_focus()

    def _doing(self) -> str:
        if job := self.program.job:
            return job.title
        return self.document.waiting_for if self.program.is_apart else ""

    def _show_state(self, debugged: Debugged | None) -> None:
        program = self.program
        self.name.show_text(program.name)
        self.again.setVisible(program.is_watching)
        self._working.setVisible(bool(self._doing()))
        self.stop.setVisible(bool(program.job))
        self.doing.setText(self._doing())
        controls.say(self.complaint, program.complaint)
        has_run = bool(debugged or program.recorded)
        self._asking.setVisible(bool(program.path) and not (program.job or (has_run and program.is_watching)))
        if program.is_watching:
            self.question.setText(_("Open it in your editor. Each time that you save it, it runs here."))
        else:
            self.question.setText(_("Run it again?") if has_run else _("Run this program?"))
        self.python.setVisible(bool(program.path))
        if not program.path:
            footing = _("This is a saved recording. Nothing was run.")
        elif not self._asking.isHidden():
            footing = ""
        else:
            footing = _("Each time that you save it, it runs again, with your own rights.")
        controls.say(self.footing, footing)

    def _show_findings(self, debugged: Debugged | None) -> None:
        if self.findings:
            for part in (self.findings, self.findings.parts):
                part.hide()
                part.deleteLater()
        self.findings = Findings(self.context, debugged) if debugged else None
        if self.findings:
            self._above.addWidget(self.findings)
            self._below.addWidget(self.findings.parts)
            self.findings.show()
            self.findings.parts.setVisible(
                bool(debugged and (debugged.verdict.training or debugged.corrections))
            )
        self._area.verticalScrollBar().setValue(0)


class Findings(QWidget):
    """The verdict. What it rests on is in `parts`, which stands further down."""

    def __init__(self, context: Context, debugged: Debugged) -> None:
        super().__init__()
        self._context, self._program = context, context.document.shared(Program)
        program, verdict, ending = self._program, debugged.verdict, debugged.trace.ending
        step = verdict.difference.step if verdict.difference and program.recorded else 0
        self._step = step if 0 < step <= context.document.run.end else None
        self._is_there = False
        layout = controls.column(gap=7)
        titles = [
            f"{VERDICTS[each.word][0]} {number}. {each.training.title if each.training else ''}"
            for number, each in enumerate(debugged.verdicts, 1)
        ]
        self.models = controls.Picker(_("Which of the program's models"), enumerate(titles))
        self.models.show_value(debugged.pick)
        self.models.picked.connect(lambda pick: program.choose(pick, {}))
        if len(titles) > 1:
            count = _("It trains {count:,} models:").format(count=len(titles))
            layout.addLayout(controls.column(controls.caption(count), self.models, gap=2))
        (sign, ink), said = VERDICTS[verdict.word], [*verdict.sentences, *verdict.notes]
        if verdict.word == "unsure" and ending.traceback:
            (sign, ink), headline = VERDICTS["wrong"], _("It crashed")
        elif verdict.word == "unsure" and ending.kind != "finished":
            sign, headline = "■", _("It did not finish")
        else:
            headline = said.pop(0).rstrip(".") if len(said[0]) < LONGEST_HEADLINE else _("Cannot tell")
        self.word = _inked(controls.label(f"{sign} {headline}", wrap=True), ink, 17)
        self.sentences = list(map(_paragraph, said))
        self.go = controls.push_button("", self._jump)
        self.go.setProperty("role", "loud")
        layout.addWidget(self.word)
        if verdict.difference:
            layout.addWidget(_side_by_side(verdict.difference))
        for part in (*self.sentences, self.go):
            layout.addWidget(part)
        self.go.setVisible(self._step is not None)
        if verdict.training and not debugged.experiment:
            layout.addWidget(controls.caption(_("Neuronscope's plots cannot show this model.")))
        self.setLayout(layout)
        self.parts = self._make_parts(debugged)

    def _make_parts(self, debugged: Debugged) -> QWidget:
        program, layout = self._program, controls.column(gap=5)
        self.understood = Understood(
            debugged, lambda corrections: program.choose(debugged.pick, corrections), program.complain
        )
        self.uncorrect = controls.push_button(
            _("Drop my corrections"), lambda: program.choose(debugged.pick, {})
        )
        self.leave = controls.push_button(
            _("Try other settings"),
            program.leave_recording,
            hint=_("Neuronscope's own run on your data, with every setting at hand"),
        )
        heading = controls.label(_("What was understood"), "heading")
        hint = controls.caption(_("Change any part to correct it."))
        for part in (heading, hint, self.understood, self.uncorrect, self.leave):
            layout.addWidget(part)
        parts = controls.holder(layout)
        self.uncorrect.setVisible(bool(debugged.corrections))
        self.leave.setVisible(program.recorded is not None)
        return parts

    def follow_cursor(self) -> None:
        """One click goes to the step, and the next puts its arithmetic beside the source."""
        moment, in_sight = self._context.document.moment, self._context.memory.get("in-sight", ())
        self._is_there = moment.step == self._step
        offers_more = self._is_there and moment.departs and "step" not in in_sight
        self.go.setEnabled(offers_more or not self._is_there)
        text = _("Show its arithmetic") if offers_more else _("Go to step {step:,}")
        self.go.setText(text.format(step=self._step or 0))

    def _jump(self) -> None:
        self._context.rest_focus()
        if self._is_there:
            self._context.remember("scene", ["source", "step", "loss", "plane"])
        self._context.player.pause()
        self._context.document.go_to(self._step or 0)


def _paragraph(text: str) -> QLabel:
    made = controls.label(text, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def _inked(label: QLabel, ink: str, size: float) -> QLabel:
    label.setFont(theme.font(size, bold=True))
    label.setStyleSheet(f"color: {getattr(theme.colours, ink)}")
    return label


def _side_by_side(difference: Difference) -> QWidget:
    extra = digits_to_tell_apart(difference.right, difference.theirs) if difference.theirs * 0 == 0 else 0
    tiles = controls.row() if extra < 4 else controls.column()
    for title, value, ink in (
        (_("Yours"), difference.theirs, "error"),
        (_("The rule's"), difference.right, "loss"),
    ):
        figure = _inked(controls.label(any_number(value, extra)), ink, 16)
        tile = QFrame()
        tile.setProperty("role", "well")
        tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        tile.setLayout(controls.column(controls.caption(title), figure, gap=0, margins=(9, 5, 4, 5)))
        tiles.addWidget(tile, 1)
    return controls.holder(tiles)
