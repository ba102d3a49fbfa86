"""One student at one assignment. Their answers are kept as they change, and nothing here marks them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QTimer

from neuronscope.engine.errors import InputError
from neuronscope.engine.files import safe_name
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.hand_steps import steps_after
from neuronscope.engine.teaching.homework import submission as submissions
from neuronscope.engine.teaching.homework.submission import Answer, Reached, Submission
from neuronscope.engine.teaching.lessons.capturing import changes
from neuronscope.engine.teaching.lessons.lesson import Lesson, Page, Part
from neuronscope.engine.teaching.lessons.varying import for_student
from neuronscope.engine.teaching.lessons.working import Views, WorkedPage, work_out
from neuronscope.engine.teaching.practice import Question, readings_of
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.asking import ask_save_path, confirm, warn
from neuronscope.gui.views.base.exporting import may_write
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.activity import Activity, finish_typing
from neuronscope.gui.window.lessons.staging import Staging
from neuronscope.gui.window.lessons.taking import shelf
from neuronscope.gui.window.lessons.vocabulary import stageable

LOOK_MILLISECONDS = 150
WITHOUT_ARITHMETIC: dict[str, Any] = {"scene": ["plane", "features", "loss"], "tab": None, "fill": "plane"}
Progress = Literal["open", "begun", "answered"]


class Posed(NamedTuple):
    worked: WorkedPage
    questions: list[Question]  # the steps by hand
    experiment: Experiment  # as the student left it


def _pose(page: Page, reached: Reached | None) -> Posed:
    worked = work_out(page)
    start = worked.moments["start"]
    questions = list(map(Question, steps_after(start, page.by_hand))) if page.by_hand else []
    try:
        return Posed(worked, questions, reached.experiment(start.experiment) if reached else start.experiment)
    except InputError:  # it was reached in another edition
        return Posed(worked, questions, start.experiment)


def _changes(start: Experiment, now: Experiment) -> dict[str, Any] | str:
    """Or why there are none to keep."""
    try:
        return changes(start, now)
    except InputError as error:
        return str(error)


def _progress(page: Page, answer: Answer, part: Part) -> Progress:
    if not answer.has(part) or (part == "program" and answer.program.strip() == page.starter.strip()):
        return "open"
    if part == "task" and (reached := answer.task):
        if page.allow and not reached.changes and reached.step == page.setup.get("at", 0):
            return "open"  # it was only looked at
        return "begun" if reached.forbidden(page) else "answered"
    typed = {"number": [answer.number], "by_hand": [text for step in answer.by_hand for text in step]}
    return "answered" if all(map(readings_of, typed.get(part, []))) else "begun"


class Sitting(Activity):
    """With `mark_trial`, it is an instructor's try, of which nothing is kept."""

    def __init__(
        self,
        context: Context,
        staging: Staging,
        lesson: Lesson,
        mark_trial: Callable[[Submission], object] | None = None,
    ) -> None:
        super().__init__(context, staging)
        self.lesson, self.mark_trial = lesson, mark_trial
        self.work: Submission | None = None
        self.asks_who = True
        self.index: int | None = None
        self.posed: Posed | None = None
        self.fault = ""
        self.other_data = ""  # why the window's state cannot be kept
        self._shelved: shelf.Begun | None = None
        self._changed_pages: set[int] = set()
        self._opening_views: Views | None = None
        self._seen: object = None
        self._step = 0
        self._comparer: Worker[dict[str, Any] | str] = Worker(self.document.jobs, self)
        self._worker: Worker[None] = Worker(self.document.jobs, self, self._fail)
        self._worker.stopped.connect(lambda: self._fail(_("Stopped. Turn the page, or start it again.")))
        self._watch = QTimer(self, interval=LOOK_MILLISECONDS)  # views announce none of their own choices
        self._watch.timeout.connect(self._look)

    @property
    def place(self) -> object:
        return self.asks_who, self.index, self.posed and self.posed.worked, self.fault

    @property
    def page(self) -> Page | None:
        return None if self.index is None else self.lesson.pages[self.index]

    @property
    def answer(self) -> Answer:
        return self.work.answers[self.index] if self.work and self.index is not None else Answer()

    @property
    def is_wide(self) -> bool:
        return bool(self.page and (self.page.by_hand or self.page.program))

    @property
    def quiz(self) -> str:
        return _("This line gives no hints during homework.") if self.page and self.page.parts else ""

    def progress(self, index: int) -> Progress:
        page, answer = self.lesson.pages[index], self.work.answers[index] if self.work else Answer()
        states = {_progress(page, answer, part) for part in page.parts} or {"answered"}
        return states.pop() if len(states) == 1 else "begun"

    @property
    def open_pages(self) -> list[int]:
        return [index for index in range(len(self.lesson.pages)) if self.progress(index) != "answered"]

    # Who works

    def ask_who(self) -> None:
        self.asks_who = True
        self.to_overview()

    def sign_in(self, name: str, student: str) -> None:
        """Raises InputError without both."""
        new = Submission.begin(self.lesson, name, student)
        if self.work and self.work.name == new.name:  # a mistyped id is being put right
            pages = zip(self.lesson.pages, self.work.answers, strict=True)
            new = replace(new, answers=tuple(Answer() if page.vary else answer for page, answer in pages))

        def begin(kept: Submission | None) -> None:
            is_same = kept and (kept.name, kept.id) == (new.name, new.id)
            self.go_on_with(
                replace(kept, name=new.name, id=new.id, saved=kept.saved * bool(is_same)) if kept else new,
                is_kept=bool(kept),
            )

        def begin_anew(reason: str) -> None:
            if confirm(self.context.frame, f"{reason} " + _("Begin this homework again?")):
                begin(None)

        if self.mark_trial:
            begin(None)
        else:
            read = partial(shelf.kept_work, self.keeper, self.lesson, student)
            self.document.jobs.start(_("Opening…"), read, begin, failed=begin_anew)

    def go_on_with(self, work: Submission, *, is_kept: bool = False) -> None:
        self.to_overview()
        self.lesson, self.asks_who = for_student(self.lesson, work.id), False
        if not self.mark_trial:
            self._shelved = shelf.shelve(self.keeper, self.lesson, work)
        self._changed_pages = set() if is_kept else set(range(len(work.answers)))
        self._keep(work)
        self.turn_to(0 if work.is_blank else None)

    # Pages

    def put_down(self) -> None:
        finish_typing()
        self._look(is_last=True)
        self._worker.cancel()
        self._comparer.forget()
        self._watch.stop()
        self.index = self.posed = self._opening_views = self._seen = None
        self.fault = self.other_data = ""
        self.keeper.flush()

    def turn_to(self, index: int | None) -> None:
        """Past the last page comes the overview."""
        if index is None or index >= len(self.lesson.pages):
            self.to_overview()
            return
        self.put_down()
        self.index = index
        pose = partial(_pose, self.lesson.pages[index], self.answer.task)
        self._worker.start(pose, self._open, _("Setting up the page…"))
        self.turned.emit()

    def start_again(self) -> None:
        """The experiment goes back to the page's own. What was typed stays."""
        self.posed = None
        self.give(task=None)
        self.turn_to(self.index)

    def _open(self, posed: Posed) -> None:
        page, reached = posed.worked.page, self.answer.task
        views = {**page.show, **(WITHOUT_ARITHMETIC if page.by_hand else {})}
        step = reached.step if reached else posed.worked.moments["start"].step
        self.staging.open_page(posed.experiment, step, views)
        self.posed, self._step = posed, step
        if not page.choices or self.answer.choice is not None:
            self._reveal(posed.worked)
        if reached and not page.by_hand:
            self.staging.show(stageable(reached.views))
        self._watch.start()
        self.turned.emit()

    def _reveal(self, worked: WorkedPage) -> None:
        self.staging.compare(worked)
        self.staging.show(worked.page.reveal)
        self._opening_views = None

    def _fail(self, message: str) -> None:
        self.fault = message
        self.turned.emit()

    # Answers

    def choose(self, choice: int) -> None:
        if self.posed and self.answer.choice is None:
            self._reveal(self.posed.worked)
        self.give(choice=choice)

    def give(self, **given: Any) -> None:
        if self.work and self.index is not None and replace(self.answer, **given) != self.answer:
            self._changed_pages.add(self.index)
            counts = given.keys() & set(self.lesson.pages[self.index].parts)
            self._keep(
                replace(self.work.with_answer(self.index, **given), saved="" if counts else self.work.saved)
            )

    def _keep(self, work: Submission) -> None:
        self.work = work
        if self._shelved:
            path = self._shelved.answers_path
            self.keeper.keep(path, partial(shelf.merged, path, work, set(self._changed_pages)))
        self.changed.emit()

    def _look(self, *, is_last: bool = False) -> None:
        """The window's state is part of the work. Much data is slow to compare, so a job does that."""
        document, posed = self.document, self.posed
        if not posed or posed.worked.page.parts == ["by_hand"] or not (document.is_ready or is_last):
            return
        experiment, views = document.experiment, self.staging.views
        self._opening_views = self._opening_views or views
        if document.run.experiment == experiment:  # or else a new run is still being prepared
            self._step = min(document.goal, document.run.end)
        compare = partial(_changes, posed.worked.moments["start"].experiment, experiment)
        if is_last:
            self._comparer.answer_now(experiment, compare)
        else:
            self._comparer.ask(experiment, compare)
        if self._comparer.is_current and self._seen != (experiment, self._step, views):
            self._seen = experiment, self._step, views
            self._keep_state(posed.worked, self._comparer.answer or {}, views)

    def _keep_state(self, worked: WorkedPage, changed: dict[str, Any] | str, views: Views) -> None:
        self.other_data = changed if isinstance(changed, str) else ""
        if not isinstance(changed, str):
            has_looked = worked.page.task and views != self._opening_views
            if changed or self._step != worked.moments["start"].step or has_looked or self.answer.task:
                self.give(task=Reached(changed, self._step, stageable(views)))
            self.staging.excuse_data()
        self.changed.emit()

    # Handing in

    def save(self) -> None:
        finish_typing()
        self._look(is_last=True)
        work, context, count = self.work, self.context, len(self.open_pages)
        if work is None:
            return
        if self.mark_trial:
            self.mark_trial(work)
            return
        question = ngettext(
            "{count} page is still open. Save the file all the same?",
            "{count} pages are still open. Save the file all the same?",
            count,
        )
        if count and not confirm(context.frame, question.format(count=count)):
            return
        stem = f"{Path(work.file_name).stem}-{safe_name(work.assignment)[:30]}"
        formats = {submissions.ENDING: _("Homework to hand in")}
        path = ask_save_path(context, _("Save the file to hand in"), stem, formats)
        if path and may_write(context, path):
            self.document.jobs.start(
                _("Saving…"),
                partial(submissions.write_submission, work, path),
                lambda _none: self._mark_saved(work, path),
                failed=partial(warn, context.frame),
                cancellable=False,
                writes=True,
            )

    def _mark_saved(self, work: Submission, path: Path) -> None:
        if self.work:  # here `saved` says only that the file has these answers
            self._keep(
                replace(self.work, saved="yes" * (self.work.answers == work.answers), saved_as=path.name)
            )
        self.document.tell(_("Saved {path}").format(path=path))
