"""The foot of the window: the timeline, the score, one sentence on what is going on, and progress."""

from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.runs import messages
from neuronscope.gui.state.notice import Noticer
from neuronscope.gui.state.snapshot import State
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout

TIMELINE_POSITIONS = 10_000
NOTICE_MILLISECONDS = 8000


class Note(NamedTuple):
    """A passing message. It goes as soon as the state or the step that it speaks of does."""

    text: str = ""
    is_failure: bool = False
    state: State | None = None  # None: it holds for any
    step: int | None = None  # None: for any, or the cursor is still on its way


class Status(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._about_data: tuple[object, str] = None, ""
        self._note = Note()
        self._notice_timer = QTimer(self, singleShot=True, interval=NOTICE_MILLISECONDS)
        self._notice_timer.timeout.connect(self._drop_notice)
        self._is_scrubbing = False
        self._scrubbed_end = 0
        self.noticer = self.document.shared(Noticer)

        self.timeline = controls.Slider(_("Timeline"), 1)
        self.timeline.moved.connect(self._scrub)
        self.timeline.sliderReleased.connect(self.refresh)
        self.length = controls.tool_button(
            "", context.actions["go-to"].trigger, role="tab", hint=_("Go to a step…")
        )
        self.score = Readout(theme.font(bold=True), behind="window")
        hint = _("It stays covered while you choose a model, so that it cannot steer your choice")
        self.uncover = controls.push_button(
            _("Show the test score"), lambda: self.document.uncover_test(), hint=hint
        )
        self.sentence = Readout(lines=2, behind="window")
        self.remedy = controls.push_button("", self._apply_remedy)
        self.remedy.hide()
        self.train_on = controls.push_button(_("Train on"), context.actions["train-on"].trigger)
        self.activity = controls.label(role="muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(theme.px(110))
        self.cancel = controls.push_button(_("Stop"), context.actions["stop"].trigger)

        offers = self.remedy, self.train_on, self.activity, self.progress, self.cancel
        foot = controls.holder(
            controls.row(self.score, self.uncover, controls.Grows(self.sentence), *offers, gap=12)
        )
        foot.setFixedHeight(theme.px(32))
        self.setLayout(
            controls.column(controls.row(self.timeline, self.length), foot, gap=0, margins=(4, 0, 4, 0))
        )
        self.noticer.found.connect(self.refresh_if_shown)
        self.document.noticed.connect(self._show_notice)
        context.work.recovery.failed.connect(self._show_warning)
        self.document.jobs.changed.connect(self._show_activity)

    def _scrub(self, position: int) -> None:
        self._is_scrubbing = True  # a click moves the handle before it takes hold of it
        try:
            self.document.go_to(round(position / self.timeline.maximum() * self._scrubbed_end))
        finally:
            self._is_scrubbing = False

    def refresh(self) -> None:
        document = self.document
        moment, end = document.moment, document.run.end
        if not (self._is_scrubbing or self.timeline.isSliderDown()):  # nothing may move it under the mouse
            step = moment.step if self.context.player.playing else document.goal
            self._scrubbed_end = end
            self.timeline.show_value(
                round(step / max(end, 1) * min(end, TIMELINE_POSITIONS)), max(1, min(end, TIMELINE_POSITIONS))
            )
        self.length.setText(ngettext("{count:,} step", "{count:,} steps", end).format(count=end))
        self.score.show_text(self._score_text())
        self.score.make_room()
        self.uncover.setVisible(document.covers_test)
        note, (sentence, remedy) = self._current_note(), self._sentence()
        is_diverged = moment.status == "diverged" and not document.quiz
        text, is_alarm = (note.text, note.is_failure) if note.text else (sentence, is_diverged)
        self._show_remedy("" if note.text else remedy)
        self.sentence.show_text(text, "error" if is_alarm else "ink")
        self.train_on.setVisible(self.context.actions["train-on"].isEnabled() and not document.quiz)
        self._show_activity()

    def _current_note(self) -> Note:
        document, note = self.document, self._note
        if note.state and (note.state != document.state or note.step not in (None, document.moment.step)):
            self._note = Note()
        elif note.state and note.step is None and document.is_ready:
            self._note = note._replace(step=document.moment.step)
        return self._note

    def _score_text(self) -> str:
        return messages.scores_line(self.document.part_scores, is_exact=self.document.settled)

    def _sentence(self) -> tuple[str, str]:
        """What to notice, and the title of its remedy."""
        moment, learner = self.document.moment, self.document.run.learner
        if self.document.is_held:
            return _("Stopped. Your changes are kept, but not shown yet: Play goes on with them."), ""
        if self.document.waiting_for and not self.document.experiment.is_compiled:
            return _(
                "A model is compiled on its first use, which takes some seconds. The views will follow."
            ), ""
        if self.document.quiz:
            return self.document.quiz, ""
        if self.document.waiting_for:  # any remark would be about the run that is being replaced
            return "", ""
        if self._about_data[0] is not learner.problem:
            self._about_data = learner.problem, learner.problem.special_case()
        about_data, notice = self._about_data[1], self.noticer.current()
        if notice and (notice.remedy or notice.kind != "inseparable" or not about_data):
            ending = "" if moment.status == "diverged" else messages.ending(moment)
            return f"{ending} {notice.text}".strip(), notice.remedy.title if notice.remedy else ""
        said = " ".join(filter(None, [messages.ending(moment), about_data or messages.about_line(moment)]))
        if not said and moment.experiment.recorded:
            said = "" if moment.step else _("Press Play, or the → key for one step of your program.")
        elif not said and not moment.step:
            said = _("Press Play, or the → key for one step. Click the plane to add points.")
        return said, ""

    def _show_remedy(self, title: str) -> None:
        if title != self.remedy.text():
            self.remedy.setText(title)
            self.remedy.setVisible(bool(title))

    def _apply_remedy(self) -> None:
        if (notice := self.noticer.current()) and notice.remedy:
            self.document.set(_("apply the remedy"), **notice.remedy.changes)

    def _show_activity(self) -> None:
        document, job = self.document, self.document.jobs.shown
        replaying = document.is_replaying and not self.context.player.playing
        for widget in (self.activity, self.progress):
            widget.setVisible(replaying or job is not None)
        self.cancel.setVisible(replaying or bool(job and job.cancellable))
        if replaying or job:
            title, share = (
                (job.title, job.share)
                if job and not replaying
                else (_("Replaying…"), document.moment.step / max(document.goal, 1))
            )
            self.activity.setText(title)
            self.progress.setMaximum(0 if share is None else 1000)
            self.progress.setValue(round(1000 * (share or 0)))

    def _show_notice(self, text: str, is_failure: bool) -> None:
        self._show_note(Note(text, is_failure, self.document.state))

    def _show_warning(self, text: str) -> None:
        self._show_note(Note(text, is_failure=True))

    def _drop_notice(self) -> None:
        self._note = Note()
        self.refresh()

    def _show_note(self, note: Note) -> None:
        self._note = note
        self._notice_timer.start()
        self.refresh()
