"""Where the learner is in the lessons. It outlives the panel, so a change of language keeps the place."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import ENDING, EXAMPLES, built_in_examples, built_in_lessons
from neuronscope.engine.teaching.lessons.working import Views, WorkedPage, Written, work_out
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.asking import in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.activity import Activity
from neuronscope.gui.window.lessons.done_pages import DonePages, Outcome
from neuronscope.gui.window.lessons.staging import Staging
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY

Result = TypeVar("Result")

LOOK_MILLISECONDS = 100
EXAMPLES_KEY = EXAMPLES.removesuffix(ENDING)
NO_PREDICTION = -1  # a lecturer asks the hall, and goes on


@cache
def shelf() -> list[Lesson]:
    """The built-in lessons. Reading them takes longer than a frame, so a job does it first."""
    return built_in_lessons(VOCABULARY)


@cache
def examples() -> Lesson:
    return built_in_examples(VOCABULARY)


def read_then(
    context: Context, read: Callable[[], Result], then: Callable[[Result], object], title: str = ""
) -> None:
    """In a job, which also reads the built-in lessons for the panel."""
    in_background(context, title or _("Opening…"), lambda: (shelf(), read())[1], then)


def open_panel(context: Context) -> "Course":
    context.document.shared(LessonSwitch).turn(True)
    (course := Course.of(context)).show_controls(False)
    context.remember("sidebar-hidden", False)
    return course


class Course(QObject):
    """A page goes: worked out, predicted (`picked`), done (`answer`)."""

    changed = Signal()

    @classmethod
    def of(cls, context: Context) -> "Course":
        return context.frame.findChild(cls) or cls(context)

    def __init__(self, context: Context) -> None:
        super().__init__(context.frame)
        self._document, self._context = context.document, context
        self.built_in = shelf()
        self.own: dict[str, Lesson] = {}
        self.editors: dict[Lesson | None, Callable[[], object]] = {}  # of those lessons
        self.record = DonePages()
        self.lesson: Lesson | None = None
        self.activity: Activity | None = None  # in a lesson's place
        self.afterwards: Activity | None = None  # it comes back when the lesson is left
        self.index = 0
        self.worked: WorkedPage | None = None
        self.picked: int | None = None
        self.answer: Written | None = None
        self.was_shown = False  # the task was done for the learner
        self.has_strayed = False  # the window's experiment is no longer the one that the page opened with
        self.fault = ""
        self.controls_shown = False
        self.staging = Staging(self._context)
        self._worker: Worker[None] = Worker(self._document.jobs, self, self._fail)
        self._worker.stopped.connect(self._stop)
        self._judged: object = None
        # Views announce none of their own choices, so the state is looked at rather than listened to.
        self._watch = QTimer(self, interval=LOOK_MILLISECONDS)
        self._watch.timeout.connect(self._look)
        self._context.work.recalled.connect(self._recall)
        self.changed.connect(self._keep_the_answer_back)
        self._document.changed.connect(self._follow_experiment)
        self.changed.connect(self._tell_the_switch)

    def _tell_the_switch(self) -> None:
        activity = self.activity
        self._document.shared(LessonSwitch).hold(
            activity.save if activity else None, is_wide=bool(activity and activity.is_wide)
        )

    def _follow_experiment(self) -> None:
        if self.worked is None:
            return
        if self.lesson and self.lesson.key == EXAMPLES_KEY and self.staging.has_other_data:
            QTimer.singleShot(0, self, self._leave_example)  # once the change has had its say
        elif self.has_strayed != (self._document.experiment != self.worked.moments["start"].experiment):
            self.has_strayed = not self.has_strayed
            self.changed.emit()

    def _leave_example(self) -> None:
        """An example is about its data alone, so other data ends it."""
        if self.worked and self.staging.has_other_data:
            self._drop_page()
            self.staging.give_way()
            self.leave()
            self._document.shared(LessonSwitch).turn(False)

    def _keep_the_answer_back(self) -> None:
        prediction = _("Make your prediction in the lesson first.") * self.awaits_prediction
        if (quiz := self.activity.quiz if self.activity else prediction) != self._document.quiz:
            self._document.quiz = quiz
            self._document.announce()

    @property
    def awaits_prediction(self) -> bool:
        return bool(self.worked and self.worked.page.choices and self.picked is None)

    @property
    def awaits_task(self) -> bool:
        return (
            bool(self.worked and self.worked.page.task and not self.awaits_prediction) and self.answer is None
        )

    @property
    def outcome(self) -> Outcome:
        """Of the present page, once its task is done."""
        if self.worked and self.picked not in (self.worked.right_choice, NO_PREDICTION):
            return "wrong"
        return "shown" if self.was_shown or self.picked == NO_PREDICTION else "solved"

    @property
    def is_busy(self) -> bool:
        """A page is being set up, or the present state is yet to be checked."""
        return self._worker.is_busy or (self._watch.isActive() and self._state != self._judged)

    @property
    def _state(self) -> tuple[Moment, Views]:
        return self._document.moment, self.staging.views

    def begin(self, lesson: Lesson, page: int | None = None) -> None:
        self._put_activity_away()
        self.lesson, self.afterwards = lesson, None
        self.turn_to((self.record.first_to_do(lesson) or 0) if page is None else page)

    def begin_own(self, lesson: Lesson, edit: Callable[[], object]) -> None:
        self.own[lesson.key], self.editors[lesson] = lesson, edit
        self.begin(lesson)

    def take_up(self, activity: Activity | None, *, keeps_window: bool = False) -> None:
        self._drop_page()
        self._put_activity_away()
        if not keeps_window:
            self.staging.give_back()
        self.lesson, self.activity, self.afterwards = None, activity, None
        if activity:
            activity.turned.connect(self._follow_activity)
        self.changed.emit()
        self._document.announce()  # Save has another title

    def leave(self) -> None:
        self.take_up(self.afterwards)

    def _follow_activity(self) -> None:
        self.show_controls(False)

    def _put_activity_away(self) -> None:
        if self.activity:
            self.activity.turned.disconnect(self._follow_activity)
            self.activity.put_down()
            self.activity = None

    def _recall(self) -> None:
        """Homework stays open while the user's own experiment comes back."""
        if self.activity:
            self.activity.recall()
        else:
            self.leave()

    def turn_to(self, index: int) -> None:
        """Past the last page, the lesson is left."""
        if self.lesson is None or index >= len(self.lesson.pages):
            self.leave()
            return
        self._drop_page()
        self.index, page = index, self.lesson.pages[index]
        self._worker.start(partial(work_out, page), self._open, _("Setting up the page…"))
        self.changed.emit()

    def show_controls(self, shown: bool) -> None:
        self.controls_shown = shown
        self.changed.emit()

    def predict(self, choice: int) -> None:
        if self.awaits_prediction:
            self.picked = choice
            self._start_task()

    def solve(self) -> None:
        """Do the task for the learner. It is then checked like any other attempt."""
        if self.worked:
            self.was_shown = True
            page, goal = self.worked.page, self.worked.moments["goal"]
            self.staging.put(goal.experiment, goal.step)
            self.staging.show({**page.show, **page.reveal, **page.solution_views})

    def visit(self, moment: Moment) -> None:
        self.staging.put(moment.experiment, moment.step)

    def _drop_page(self) -> None:
        self._worker.cancel()
        self._watch.stop()
        self.worked = self.picked = self.answer = self._judged = None
        self.fault = ""
        self.controls_shown = self.was_shown = self.has_strayed = False

    def _open(self, worked: WorkedPage) -> None:
        start = worked.moments["start"]
        self.staging.open_page(start.experiment, start.step, worked.page.show)
        self.worked = worked
        if self.awaits_prediction:
            self.changed.emit()
        else:
            self._start_task()

    def _start_task(self) -> None:
        if self.worked:
            self.staging.compare(self.worked)
            self.staging.show(self.worked.page.reveal)
            self._context.rest_focus()  # tasks name keys, and a focused button would take them
            self._watch.start()
            self.changed.emit()

    def _stop(self) -> None:
        self._fail(_("Stopped. Turn the page, or choose the lesson again."))

    def _fail(self, message: str) -> None:
        self._watch.stop()
        self.fault = message
        self.changed.emit()

    def _look(self) -> None:
        worked, document = self.worked, self._document
        if not (worked and document.is_ready) or document.is_held or self._worker.is_busy:
            return
        if self._state != self._judged:
            moment, views = self._judged = self._state
            self._worker.start(lambda: worked.answer_if_done(moment, views), self._judge)

    def _excuse_asked_points(self) -> None:
        """Points that the task told the learner to add belong to the lesson, and need no saving."""
        if self.worked:
            start, goal = (len(self.worked.moments[name].experiment.data) for name in ("start", "goal"))
            if start < len(self._document.experiment.data) <= goal:
                self.staging.excuse_data()

    def _judge(self, answer: Written | None) -> None:
        if answer is not None and self.lesson:
            self._watch.stop()
            self.answer, self.controls_shown = answer, False
            self.record.mark(self.lesson, self.index, self.outcome)
            self._excuse_asked_points()
            self.changed.emit()
