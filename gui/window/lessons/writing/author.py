"""An instructor at a draft. Every change is kept at once, whether or not the page is right yet."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Signal

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.teaching.homework.handout import students_copy
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import read_lesson
from neuronscope.engine.teaching.lessons.working import (
    Scene,
    WorkedPage,
    is_easily_copied,
    rehearse,
    work_out,
)
from neuronscope.gui.state.snapshot import stamp_of
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.asking import in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.activity import Activity, finish_typing
from neuronscope.gui.window.lessons.staging import Staging
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from neuronscope.gui.window.lessons.writing import capturing, filing, kinds
from neuronscope.gui.window.lessons.writing.draft import Draft, DraftPage, Table, kept_at, shelve, unshelve

TYPING_MILLISECONDS = 400


class Verdict(NamedTuple):
    text: str
    is_fault: bool = False
    worked: WorkedPage | None = None


def _judge(draft: Draft, index: int) -> Verdict:
    heading, page = draft.heading, draft.pages[index].table
    if draft.is_homework and kinds.kinds_of(page) != ["none"]:  # or it might pass for an ordinary lesson's
        page = {"points": 1, **page}
    if missing := kinds.missing(page, is_homework=draft.is_homework):
        return Verdict(_("Still to fill in: {names}.").format(names=", ".join(missing)))
    try:
        lesson = capturing.alone(heading, page)
        (students_copy if lesson.is_assignment and lesson.pages[0].parts else rehearse)(lesson)
        worked = work_out(lesson.pages[0])
    except InputError as error:
        return Verdict(str(error).split(" ▸ ", 2)[-1], is_fault=True)
    said = ["✓ " + _("The page works.")]
    if worked.page.number is not None:
        right = Scene(worked.page, worked.moments, worked.page.show).right_number()
        said.append(
            _("With the numbers that you captured, the answer is {right}.").format(right=number(right, 2))
        )
        if is_easily_copied(worked.page):
            said.append(_("Many students will get much the same number. Ask about an earlier step."))
    return Verdict(" ".join(said), worked=worked)


class Author(Activity):
    rewritten = Signal()  # the page has changed in a way that was not typed
    tried = Signal()
    graded = Signal(object, object)  # the saved lesson, and any folder or zip that was dropped

    def __init__(self, context: Context, staging: Staging, draft: Draft) -> None:
        super().__init__(context, staging)
        self.draft = draft
        self.index: int | None = None  # the page in the form
        self.verdict = Verdict("")
        self._shelved: tuple[str, bool] | None = None
        self._checker: Worker[None] = Worker(self.document.jobs, self)
        self._stager: Worker[None] = Worker(self.document.jobs, self)

    @property
    def place(self) -> object:
        return self.index

    @property
    def page(self) -> Table:
        return {} if self.index is None else self.draft.pages[self.index].table

    def keep(self, draft: Draft) -> None:
        self.draft = draft
        if self._shelved != (state := (draft.path, draft.is_saved)):
            self._shelved = state
            shelve(draft)
        self.keeper.keep(kept_at(draft.key), draft.to_bytes)
        self.changed.emit()

    def _change(self, **changes: Any) -> None:
        self.keep(self.draft._replace(**changes, is_saved=False))

    def retitle(self, **words: object) -> None:
        heading = {**self.draft.heading, **words}
        self._change(heading={key: value for key, value in heading.items() if value != ""})

    def save(self) -> None:
        finish_typing()
        filing.save(self.context, self.draft, self.mark_saved)

    def with_file(self, then: Callable[[Lesson], object]) -> None:
        """What is handed out or graded with is first saved, so that the file and the draft agree."""
        finish_typing()
        path = Path(self.draft.path)
        if self.draft.is_saved and stamp_of(path):
            in_background(self.context, _("Opening…"), partial(read_lesson, path, VOCABULARY), then)
        else:
            filing.save(self.context, self.draft, self.mark_saved, then)

    def grade(self, source: Path | None = None) -> None:
        self.with_file(lambda lesson: self.graded.emit(lesson, source))

    def mark_saved(self, written: Draft) -> None:
        is_same = (written.heading, written.pages) == (self.draft.heading, self.draft.pages)
        self.keep(self.draft._replace(path=written.path, stamp=written.stamp, is_saved=is_same))

    def discard(self) -> None:
        self._shelved = None
        unshelve(self.draft)
        self.keeper.keep(kept_at(self.draft.key), bytes)
        self.ended.emit()

    # The list of pages

    def add_page(self) -> None:
        def add(tables: Table) -> None:
            title = _("Question {number}").format(number=len(self.draft.pages) + 1)
            page = kinds.as_kind(
                DraftPage({"title": title, "text": "", **tables}, None, {}), kinds.USUAL, self.draft
            )
            self._change(pages=(*self.draft.pages, page))
            self._open_form(len(self.draft.pages) - 1)

        self._capture(capturing.window_tables(self.context, self.staging), add)

    def move(self, index: int, by: int) -> None:
        pages = list(self.draft.pages)
        pages.insert(index + by, pages.pop(index))
        self._change(pages=tuple(pages))

    def remove(self, index: int) -> None:
        pages = self.draft.pages
        self._change(pages=pages[:index] + pages[index + 1 :], removed=(*self.draft.removed, pages[index]))
        self.document.tell(_("The page is removed. “More” can bring it back."))

    def bring_back(self) -> None:
        *removed, last = self.draft.removed
        self._change(pages=(*self.draft.pages, last), removed=tuple(removed))

    def put_down(self) -> None:
        finish_typing()
        self._stager.cancel()
        self._checker.cancel()
        self.index = None
        self._flush()

    def recall(self) -> None:
        """The form stays, so that data which is being opened can become the page's."""
        finish_typing()
        self._stager.cancel()
        self.staging.give_back()
        self._flush()

    def _flush(self) -> None:
        if self._shelved:
            shelve(self.draft)  # under its newest title
        self.keeper.flush()

    def open_page(self, index: int) -> None:
        self._open_form(index)
        self.show_start()

    def _open_form(self, index: int) -> None:
        finish_typing()
        self.index = index
        self._check()
        self.turned.emit()

    # The page in the form

    def put(self, **values: object) -> None:
        """None takes a key away."""
        if self.index is not None:
            table = {key: value for key, value in {**self.page, **values}.items() if value is not None}
            self._replace(self.index, self.draft.pages[self.index]._replace(table=table))

    def choose_kind(self, kind: str) -> None:
        finish_typing()
        if self.index is not None:
            self._replace(self.index, kinds.as_kind(self.draft.pages[self.index], kind, self.draft))
            self.rewritten.emit()

    def _replace(self, index: int, page: DraftPage) -> None:
        if page != self.draft.pages[index]:
            self._change(pages=(*self.draft.pages[:index], page, *self.draft.pages[index + 1 :]))
            self._check(TYPING_MILLISECONDS)

    def _check(self, delay: int = 0) -> None:
        def show(verdict: Verdict) -> None:
            self.verdict = verdict
            self.changed.emit()

        self._checker.cancel()
        show(Verdict(_("Checking…")))
        if self.index is not None:
            self._checker.start(partial(_judge, self.draft, self.index), show, delay=delay)

    def show_start(self) -> None:
        def stage(worked: WorkedPage) -> None:
            start = worked.moments["start"]
            self.staging.open_page(start.experiment, start.step, worked.page.show)
            self.staging.compare(worked)

        heading, page = self.draft.heading, self.page
        self._stager.start(
            lambda: work_out(capturing.stage_of(heading, page).pages[0]), stage, _("Setting up the page…")
        )

    def capture_again(self) -> None:
        def take(tables: Table) -> None:
            self.put(**{"compare": None, **tables, "runs": capturing.merged_runs(self.page, tables)})
            self.staging.excuse_data()
            self.turned.emit()
            self.document.tell(_("The page now opens as the window is."))

        self._capture(capturing.window_tables(self.context, self.staging), take)

    def capture_solution(self) -> None:
        def take(solution: Table) -> None:
            self.put(**kinds.solved(self.page, solution))
            self.staging.excuse_data()
            self.turned.emit()
            self.rewritten.emit()

        self._capture(capturing.window_solution(self.context, self.draft.heading, self.page), take)

    def _capture(self, read: Callable[[], Table], take: Callable[[Table], object]) -> None:
        index = self.index
        self.context.player.pause()
        in_background(
            self.context,
            _("Setting up the page…"),
            read,
            lambda tables: take(tables) if self.index == index else None,
        )
