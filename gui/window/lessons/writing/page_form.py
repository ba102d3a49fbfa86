"""The form for one page. The window stays in use beside it, to set the page up and to solve its task."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.teaching.lessons.figures import FIGURES
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.code_box import CodeEditor
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.vocabulary import FIELDS, change_title
from neuronscope.gui.window.lessons.writing import fields, kinds
from neuronscope.gui.window.lessons.writing.author import Author
from neuronscope.gui.window.lessons.writing.draft import retyped, shown
from neuronscope.gui.window.lessons.writing.fields import titled

Entries = Iterator[tuple[str, Callable[[], object]]]

MOMENTS = {"start": N_("As the page opens: {figure}"), "end": N_("At the end of the run: {figure}")}
ASKED = {
    "w1": "w₁",
    "w2": "w₂",
    "b": "b",
    "loss": N_("the loss"),
    "accuracy": N_("the accuracy"),
    "test_loss": N_("the test loss"),
    "test_accuracy": N_("the test accuracy"),
    "updates": N_("the number of updates"),
}
GOALS = {
    "now.status == converged": N_("The run has converged"),
    "now.loss <= goal.loss": N_("The loss is as low as in my solution"),
    "now.accuracy >= goal.accuracy": N_("The accuracy is as high as in my solution"),
    "now.validation_loss <= goal.validation_loss": N_("The validation loss is as low as in my solution"),
    "now.test_accuracy >= goal.test_accuracy": N_("The test accuracy is as high as in my solution"),
}


class PageForm(QWidget):
    def __init__(self, author: Author) -> None:
        super().__init__()
        self._author = author
        self.area = controls.scrolling(QWidget())
        self.verdict, self.fault = parts.note(), parts.note(alarm=True)
        self.done = controls.push_button(_("Done"), author.to_overview, default=True)
        more = fields.suggestions(_("The page's experiment"), self._experiment_entries)
        foot = controls.row(more, controls.STRETCH, self.done, margins=(0, 0, 5, 0))
        self.setLayout(controls.column(self.area, parts.rule(), self.verdict, self.fault, foot, gap=4))
        author.changed.connect(self._refresh)
        author.rewritten.connect(self._build)
        self._build()
        QTimer.singleShot(0, self, self.text.setFocus)

    def _experiment_entries(self) -> Entries:
        yield _("Show it in the window"), self._author.show_start
        yield _("Replace it with what is in the window"), self._author.capture_again

    def _refresh(self) -> None:
        author, verdict = self._author, self._author.verdict
        controls.say(self.verdict, "" if verdict.is_fault else verdict.text)
        controls.say(self.fault, author.keeper.fault or verdict.text * verdict.is_fault)
        usual = self.vary.isChecked() if verdict.worked is None else verdict.worked.page.vary
        self.vary.setChecked(author.page.get("vary", usual))

    def _build(self) -> None:
        author, page = self._author, self._author.page
        asked, place = kinds.kinds_of(page), self.area.verticalScrollBar().value()
        self.title = QLineEdit(shown(page.get("title", "")))
        self.title.textChanged.connect(lambda text: author.put(title=retyped(author.page.get("title"), text)))
        self.text = fields.text_box(author, "text", _("What students read first"))
        marks = "**a**   `w₁ + b`   - …   1. …   [a](https://…)   \\frac{a}{b}"
        self.text.setToolTip(controls.tip(_("Bold, formulas, lists, links and fractions:") + f" {marks}"))
        self.kind = controls.Picker(
            _("It asks for"), [(name, _(kind.title)) for name, kind in kinds.KINDS.items()]
        )
        self.kind.show_value(asked[0])
        self.kind.picked.connect(author.choose_kind)
        self.vary = QCheckBox(_("Other numbers for each student"))
        self.vary.setToolTip(
            controls.tip(_("The starting weights, the seed and generated points come from their id."))
        )
        self.vary.clicked.connect(
            lambda is_on: author.put(vary=is_on or (False if asked[0] in ("number", "by_hand") else None))
        )
        choosing = controls.row(controls.Grows(titled(_("It asks for"), self.kind)))
        quote = fields.suggestions(_("Quote"), self._quotes)
        column = controls.column(
            titled(_("Title"), self.title), titled(_("Text"), self.text, quote), choosing, gap=6
        )
        column.setContentsMargins(1, 0, theme.px(5), 0)
        if asked[0] not in ("task", "none"):
            is_optional = asked[0] in ("by_hand", "program")
            box = fields.text_box(author, "question", _("Optional") * is_optional, is_optional=is_optional)
            column.addWidget(titled(_("Question"), box))
        sections: dict[str, Callable[[], list[QWidget]]] = {
            "choice": lambda: [fields.ChoiceList(author)],
            "number": self._number,
            "by_hand": lambda: [titled(_("Steps to work out"), fields.amount_entry(author, "by_hand"))],
            "program": self._program,
            "task": self._task,
            "none": list,
        }
        for part in (part for name in asked for part in sections[name]()):
            column.addWidget(part)
        if asked != ["none"]:
            self.points = fields.amount_entry(author, "points", "1" if author.draft.is_homework else "–")
            self.points.setToolTip(
                controls.tip(_("With no points on any page, it is a lesson that shows its answers."))
            )
            choosing.addWidget(titled(_("Worth"), self.points))
            hint = _("Optional. Students see it only in their feedback.") * author.draft.is_homework
            column.addWidget(self.vary)
            column.addWidget(
                titled(_("Explanation"), fields.text_box(author, "answer", hint, is_optional=True))
            )
        column.addStretch(1)
        self.area.takeWidget().deleteLater()  # one of its buttons may have asked for this
        self.area.setWidget(form := controls.holder(column))
        form.setSizePolicy(form.sizePolicy().Policy.Ignored, form.sizePolicy().Policy.Preferred)
        QTimer.singleShot(0, self, partial(self.area.verticalScrollBar().setValue, place))
        self._refresh()

    def _has(self, figure: str) -> bool:
        return FIGURES[figure].read(self._author.document.moment) is not None

    def _quotes(self) -> Entries:
        """Typed digits would be wrong for a student whose numbers differ."""
        for name, title in {"rate": "η", **ASKED}.items():
            if self._has(name):
                insert = partial(self.text.insertPlainText, f"{{start.{name}}}")
                yield _(MOMENTS["start"]).format(figure=_(title)), insert

    def _number(self) -> list[QWidget]:
        author = self._author
        right = fields.amount_entry(author, "number", width=None)
        right.setPlaceholderText(_("0.25, or a figure"))
        # One typed number cannot be right for everyone's own.
        right.textChanged.connect(lambda text: author.put(vary=text.strip()[:1].isalpha()))

        def figures() -> Entries:
            for moment, words in MOMENTS.items():
                for name, title in ASKED.items():
                    if self._has(name):
                        yield _(words).format(figure=_(title)), partial(right.setText, f"{moment}.{name}")

        within = fields.amount_entry(author, "tolerance", "0.01")
        within.setToolTip(controls.tip(_("A number such as 0.01, or a share such as 2%")))
        chooser = fields.suggestions(_("From the run"), figures)
        within.setAccessibleName(_("Tolerance"))
        right.setAccessibleName(_("Right answer"))
        heading = controls.row(parts.heading(_("Right answer")), controls.STRETCH, chooser)
        return [
            controls.holder(controls.column(heading, controls.row(right, controls.label("±"), within), gap=1))
        ]

    def _program(self) -> list[QWidget]:
        author, starter = self._author, CodeEditor(_("Code to begin from"))
        starter.setPlainText(author.page.get("starter", ""))
        starter.setPlaceholderText(_("Optional"))
        starter.setFixedHeight(theme.px(110))
        starter.textChanged.connect(lambda: author.put(starter=starter.toPlainText() or None))
        kept = fields.SettingsList(
            author,
            "program",
            _("It must keep to"),
            lambda: ["data", *filter(author.document.experiment.uses, SETTINGS)],
        )
        return [kept, titled(_("Code to begin from"), starter)]

    def _task(self) -> list[QWidget]:
        author, solution = self._author, self._author.page.get("solution")
        task = fields.text_box(author, "task", _("What to bring about in the window"))
        said = _("Do the task in the window yourself, then press this.")
        if solution is not None:
            at = solution.get("at", 0)
            reached = _("the end of the run") if at == "end" else _("step {step}").format(step=at)
            changed = [change_title(key) for key in solution if key not in ("at", "show")]
            said = "✓ " + ", ".join([*changed, reached])
        self.solve = controls.push_button(_("The window is my solution"), author.capture_solution)
        solving = controls.holder(controls.column(controls.caption(said), self.solve, gap=3))
        done = author.page.get("done", [])
        conditions = parts.GrowingBox(
            "", done if isinstance(done, str) else "\n".join(done), "now.loss < 0.1", 1
        )
        conditions.setToolTip(controls.tip(_("One condition on each line. All must hold.")))
        conditions.textChanged.connect(
            lambda: author.put(
                done=[line.strip() for line in conditions.toPlainText().splitlines() if line.strip()]
            )
        )

        def goals() -> Entries:
            same = "\n".join(kinds.as_the_solution(author.page.get("solution", {})))
            for condition, title in {
                same: N_("The settings and the step are my solution's"),
                **GOALS,
            }.items():
                if condition == same or self._has(condition.split()[0].removeprefix("now.")):
                    yield _(title), partial(conditions.setPlainText, condition)

        def offered() -> list[str]:
            return [name for name, field in FIELDS.items() if field.applies(author.document.experiment)]

        return [
            titled(_("Task"), task),
            titled(_("Your solution"), solving),
            titled(_("It is done when"), conditions, fields.suggestions(_("Choose"), goals)),
            fields.SettingsList(author, "controls", _("Students may change"), offered),
        ]
