"""The draft's list of pages, with the ways to try it, hand it out and grade it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.collecting import is_collection
from neuronscope.gui.views.base.asking import confirm
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.drops import DropTarget
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.prose import WrappingButton
from neuronscope.gui.window.lessons.writing import fields, filing, kinds
from neuronscope.gui.window.lessons.writing.author import Author
from neuronscope.gui.window.lessons.writing.draft import retyped, shown
from neuronscope.gui.window.lessons.writing.page_form import Entries, PageForm


def screen(author: Author) -> QWidget:
    return Overview(author) if author.index is None else PageForm(author)


class Shortcut(QWidget):
    """Above the usual controls: what the window can be made into."""

    def __init__(self, author: Author) -> None:
        super().__init__()
        self._author = author
        self.button = controls.push_button("", lambda: self._offer[1]())
        self.setLayout(controls.row(self.button, margins=(0, 0, 5, 0)))
        author.changed.connect(self._refresh)
        self._refresh()

    @property
    def _offer(self) -> tuple[str, Callable[[], None]]:
        author = self._author
        if author.index is None:
            return _("Add this as a page"), author.add_page
        if "task" in author.page:
            return _("The window is my solution"), author.capture_solution
        return _("Make this the page's experiment"), author.capture_again

    def _refresh(self) -> None:
        self.button.setText(self._offer[0])


class Overview(DropTarget, QWidget):
    def __init__(self, author: Author) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._author, heading = author, author.draft.heading
        self._listed: object = None
        self.title = QLineEdit(shown(heading.get("title", "")), placeholderText=_("Title"))
        self.title.setAccessibleName(_("Title"))
        self.title.setFont(theme.font(14, bold=True))
        self.title.textChanged.connect(lambda text: author.retitle(title=retyped(heading.get("title"), text)))
        hint = _("A word to the students, such as when it is due")
        self.summary = parts.GrowingBox(_("Summary"), shown(heading.get("summary", "")), hint)
        self.summary.textChanged.connect(
            lambda: author.retitle(summary=retyped(heading.get("summary"), self.summary.toPlainText()))
        )
        self.entries: list[WrappingButton] = []
        self._rows = QWidget()
        self._pages = controls.column(self._rows)
        self.add = controls.push_button("+ " + _("Add this as a page"), author.add_page)
        how = controls.caption(
            _("Set the window up as a page should open, with its data, model, step and views. Then add it.")
        )
        self.state, self._fault = parts.note(), parts.note(alarm=True)
        self.try_it = controls.push_button(_("Try as a student"), author.tried.emit)
        self.save = controls.push_button(_("Save"), author.save)
        hand_out = partial(filing.hand_out, author.context)
        self.hand_out = controls.push_button(_("Hand out…"), partial(author.with_file, hand_out))
        self.grade = controls.push_button(_("Grade…"), author.grade)
        state = controls.row(controls.Grows(self.state), fields.suggestions(_("More"), self._more))
        foot = controls.column(
            self._fault,
            state,
            self.add,
            controls.row(self.try_it, self.save, gap=4),
            controls.row(self.hand_out, self.grade, gap=4),
            gap=4,
            margins=(0, 0, 5, 0),
        )
        body = parts.listed(self.title, 3, self.summary, 3, self._pages, 3, how)
        self.setLayout(controls.column(controls.scrolling(body), parts.rule(), foot))
        author.changed.connect(self._refresh)
        self._refresh()

    def take(self, brought: Path | str) -> None:
        """A class's files are graded. All else is for the window."""
        if isinstance(brought, Path) and is_collection(brought):
            self._author.grade(brought)
        else:
            self._author.context.take(brought)

    def _more(self) -> Entries:
        author = self._author
        if author.draft.removed:
            title = shown(author.draft.removed[-1].table.get("title", "")).replace("&", "&&")
            yield _("Bring back the page “{title}”").format(title=title), author.bring_back
        yield _("Save as…"), lambda: filing.save(author.context, author.draft, author.mark_saved, asks=True)
        yield _("Discard the draft"), self._discard

    def _discard(self) -> None:
        draft = self._author.draft
        question = _("What is not saved in a file will be lost. Discard the draft?")
        if draft.is_saved or not draft.pages or confirm(self._author.context.frame, question):
            self._author.discard()

    def _refresh(self) -> None:
        draft = self._author.draft
        said = _("The draft is kept as you write.")
        if draft.path:
            said = _("Saved as “{name}”.") if draft.is_saved else _("Changed since “{name}” was saved.")
        self.state.setText(
            said.format(name=controls.elided(Path(draft.path).name, self.state, theme.px(170)))
        )
        controls.say(self._fault, self._author.keeper.fault)
        for button in (self.try_it, self.save, self.hand_out, self.grade):
            button.setEnabled(bool(draft.pages))
        if draft.pages is not self._listed:
            self._listed = draft.pages
            self.entries = [self._entry(index) for index in range(len(draft.pages))]
            self._rows.hide()
            self._rows.deleteLater()
            self._rows = controls.holder(controls.column(*self.entries, gap=1))
            self._pages.addWidget(self._rows)

    def _entry(self, index: int) -> WrappingButton:
        author, page = self._author, self._author.draft.pages[index].table
        asked, points = kinds.kinds_of(page)[0], page.get("points")
        detail = _(kinds.KINDS[asked].title) + (
            f" · {parts.worth(points)}" if isinstance(points, int | float) else ""
        )
        about = parts.note(alarm=bool(kinds.missing(page)))
        about.setText(_("Not finished") if kinds.missing(page) else detail)
        title = shown(page.get("title", ""))
        words = controls.Grows(controls.column(controls.label(title, wrap=True), about, gap=0))
        up = controls.icon_button("up", _("Move up"), partial(author.move, index, -1), 14)
        down = controls.icon_button("down", _("Move down"), partial(author.move, index, 1), 14)
        up.setEnabled(index > 0)
        down.setEnabled(index + 1 < len(author.draft.pages))
        tools = controls.row(
            up, down, controls.icon_button("close", _("Remove"), partial(author.remove, index), 14), gap=0
        )
        entry = WrappingButton(
            title, partial(author.open_page, index), controls.label(str(index + 1), "muted"), words, tools
        )
        entry.row.setContentsMargins(*map(theme.px, (4, 3, 0, 3)))
        return entry
