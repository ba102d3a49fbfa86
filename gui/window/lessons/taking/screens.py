"""The student's three screens: who they are, a page, and what is still open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.teaching.lessons.lesson import Text
from neuronscope.gui.widgets import controls
from neuronscope.gui.widgets.drops import DropTarget
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.activity import finish_typing
from neuronscope.gui.window.lessons.prose import WrappingButton, prose, rich, spoken
from neuronscope.gui.window.lessons.taking import shelf
from neuronscope.gui.window.lessons.taking.answer_boxes import BOXES, ProgramBox
from neuronscope.gui.window.lessons.taking.sitting import Posed, Progress, Sitting
from neuronscope.gui.window.lessons.vocabulary import change_title

# No tick, which would read as "right".
PROGRESS: dict[Progress, tuple[str, str]] = {
    "open": ("○", N_("still open")),
    "begun": ("◐", N_("not finished")),
    "answered": ("●", N_("answered")),
}


def screen(sitting: Sitting) -> QWidget:
    if sitting.asks_who:
        return Cover(sitting)
    return PageScreen(sitting) if sitting.page else Overview(sitting)


def reminder(sitting: Sitting) -> QWidget | None:
    """Above the usual controls."""
    if not (sitting.posed and sitting.page and sitting.page.parts):
        return None
    text = sitting.page.task or sitting.page.question
    asked = prose(rich(text, sitting.posed.worked.figures, sitting.context.actions), 12)
    return controls.holder(controls.column(asked, Warnings(sitting)))


def _top(sitting: Sitting) -> list[controls.Item]:
    title = prose(rich(sitting.lesson.title, {}, {}), 15, bold=True)
    if not sitting.mark_trial:
        return [title]
    return [
        parts.way_up(_("Back to the draft"), sitting.ended.emit, _("You are trying it as a student")),
        title,
    ]


class Cover(QWidget):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting, lesson = sitting, sitting.lesson
        last = sitting.work or next(iter(shelf.begun()), None)
        name, student = (last.name, last.id) if last else ("", "")
        if sitting.mark_trial and not sitting.work:
            name, student = _("A student"), "1"
        self.name, self.id = QLineEdit(name, maxLength=90), QLineEdit(student, maxLength=60)
        fields: list[controls.Item] = []
        for title, entry in ((_("Name"), self.name), (_("Student number"), self.id)):
            entry.setAccessibleName(title)
            entry.returnPressed.connect(self._enter)
            fields += [4, parts.heading(title), entry]
        self.complaint = parts.note(alarm=True)
        self.start = controls.push_button(_("Begin"), self._begin, default=True)
        pages = ngettext("{count} page", "{count} pages", len(lesson.pages)).format(count=len(lesson.pages))
        about = _(
            "Your answers are kept on this computer as you go. "
            "At the end you save one file, and hand that in."
        )
        if any(page.vary for page in lesson.pages):
            about = _("Your numbers come from your student number, so type it with care.") + f" {about}"
        body = controls.column(
            *_top(sitting),
            controls.caption(f"{pages} · {parts.worth(lesson.points)}"),
            *([prose(rich(lesson.summary, {}, {}))] if lesson.summary else []),
            *fields,
            self.complaint,
            controls.caption(about),
            controls.STRETCH,
            gap=4,
            margins=(1, 0, 5, 0),
        )
        foot = controls.row(controls.STRETCH, self.start, margins=(0, 2, 5, 0))
        self.setLayout(controls.column(controls.scrolling(controls.holder(body)), foot))
        QTimer.singleShot(0, self, self.name.setFocus)

    def _enter(self) -> None:
        self.id.setFocus() if self.name.hasFocus() and not self.id.text() else self._begin()

    def _begin(self) -> None:
        finish_typing()
        try:
            self._sitting.sign_in(self.name.text(), self.id.text())
        except InputError as error:
            self.complaint.setText(str(error))


class Overview(QWidget):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting, work = sitting, sitting.work
        assert work
        change = controls.tool_button(_("Change"), sitting.ask_who, role="tab")
        who = controls.row(controls.Grows(controls.caption(f"{work.name} · {work.id}")), change)
        self.entries = [self._entry(index) for index in range(len(sitting.lesson.pages))]
        for index in sitting.open_pages[:1]:
            self.entries[index].setProperty("next", True)
        self.state, self._fault = controls.label(wrap=True), parts.note(alarm=True)
        title = _("Grade this try") if sitting.mark_trial else _("Save the file to hand in…")
        self.save = controls.push_button(title, sitting.save, default=True)
        foot = controls.column(self.state, self._fault, self.save, gap=4, margins=(0, 0, 5, 0))
        self.setLayout(
            controls.column(controls.scrolling(parts.listed(*_top(sitting), who, *self.entries)), foot)
        )
        sitting.changed.connect(self._refresh)
        self._refresh()

    def _entry(self, index: int) -> WrappingButton:
        page = self._sitting.lesson.pages[index]
        mark, state = PROGRESS[self._sitting.progress(index)]
        title = rich(page.title, {}, self._sitting.context.actions)
        detail = f"{_(state)} · {parts.worth(page.points)}" if page.parts else _("to read")
        words = controls.column(prose(title), controls.caption(detail), gap=0)
        number, dot = controls.label(str(index + 1), "muted"), controls.label(mark if page.parts else "")
        turn = partial(self._sitting.turn_to, index)
        return WrappingButton(f"{spoken(title)}: {detail}", turn, number, controls.Grows(words), dot)

    def _refresh(self) -> None:
        sitting, count = self._sitting, len(self._sitting.open_pages)
        still = ngettext("{count} page is still open.", "{count} pages are still open.", count)
        said = still.format(count=count) if count else _("Every page has an answer.")
        if (work := sitting.work) and work.saved_as:
            saved = (
                _("Saved as “{name}”. Hand that file in.")
                if work.saved
                else _("Your answers have changed since you saved “{name}”. Save it again.")
            )
            said += " " + saved.format(name=work.saved_as)
        self.state.setText(said)
        controls.say(self._fault, sitting.keeper.fault)


class Warnings(QWidget):
    """Of what would cost points, or work, without the student knowing."""

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting, self.note = sitting, parts.note(alarm=True)
        self.setLayout(controls.column(self.note))
        sitting.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        sitting, page, reached = self._sitting, self._sitting.page, self._sitting.answer.task
        names = (
            ", ".join(dict.fromkeys(map(change_title, reached.forbidden(page)))) if page and reached else ""
        )
        changed = (
            _("This task allows no change to: {names}. Undo it, or start the page again.")
            if page and page.task
            else _("The question is about the page's own experiment, and you have changed: {names}.")
        )
        asks = bool(page and page.parts)
        said = sitting.other_data or (changed.format(names=names) if names else "")
        controls.say(self.note, sitting.keeper.fault or said * asks)


class PageScreen(DropTarget, QWidget):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting, index, count = sitting, sitting.index or 0, len(sitting.lesson.pages)
        self.boxes: dict[str, QWidget] = {}
        self.up = parts.way_up(
            _("All the pages, and handing in"), sitting.to_overview, str(sitting.lesson.title)
        )
        self.back = controls.push_button(_("Back"), partial(sitting.turn_to, index - 1))
        self.back.setEnabled(index > 0)
        onward = _("Review") if index + 1 == count else _("Next")
        self.next = controls.push_button(onward, partial(sitting.turn_to, index + 1))
        self.again = controls.icon_button(
            "reset", _("Bring the page's own experiment back"), sitting.start_again
        )
        self._place = controls.label(role="muted", size=12)
        fault = controls.label(sitting.fault, "alarm", wrap=True)
        items = self._sheet(sitting.posed) if sitting.posed else [fault]
        sheet = controls.holder(controls.column(*items, controls.STRETCH, gap=8, margins=(1, 0, 5, 0)))
        self.warnings, pager = Warnings(sitting), parts.pager(self.back, self._place, self.again, self.next)
        self.setLayout(
            controls.column(self.up, controls.scrolling(sheet), parts.rule(), self.warnings, pager, gap=4)
        )
        sitting.changed.connect(self._refresh)
        self._refresh()

    def take(self, brought: Path | str) -> None:
        if isinstance(box := self.boxes.get("program"), ProgramBox):
            box.take(brought)

    def _sheet(self, posed: Posed) -> list[QWidget]:
        page, sitting = posed.worked.page, self._sitting

        def words(text: Text, size: float = 13, *, bold: bool = False) -> QWidget:
            return prose(rich(text, posed.worked.figures, sitting.context.actions), size, bold=bold)

        self.boxes = {part: BOXES[part](sitting, posed) for part in page.parts}
        self.setAcceptDrops("program" in self.boxes)
        worth = [parts.heading(parts.worth(page.points))] if page.parts else []
        question = [words(page.question)] if page.question else []
        return [words(page.title, 15, bold=True), words(page.text), *worth, *question, *self.boxes.values()]

    def _refresh(self) -> None:
        if (index := self._sitting.index) is not None:
            progress, pages = self._sitting.progress(index), self._sitting.lesson.pages
            mark, state = PROGRESS[progress]
            self._place.setText(f"{index + 1} / {len(pages)}" + f" {mark}" * bool(pages[index].parts))
            self._place.setToolTip(_(state))
            self.next.setDefault(progress == "answered")
