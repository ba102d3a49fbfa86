"""One page of a lesson, as far as the learner has got with it."""

from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Text
from neuronscope.engine.teaching.lessons.working import Compared, WorkedPage
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.course import NO_PREDICTION, Course
from neuronscope.gui.window.lessons.prose import WrappingButton, prose, rich, spoken
from neuronscope.gui.window.lessons.vocabulary import FIELDS
from neuronscope.gui.window.settings_panel import SettingsPanel


class PageSheet(QWidget):
    """The parts come and go, but are made once, so that a control in use keeps its focus."""

    def __init__(self, context: Context, course: Course, worked: WorkedPage) -> None:
        super().__init__()
        self._context, self._course, self.worked = context, course, worked
        page = worked.page
        self.choices = [
            WrappingButton(spoken(markup), partial(course.predict, index), prose(markup))
            for index, markup in enumerate(self._rich(choice.text) for choice in page.choices)
        ]
        self.prediction, self.verdict, self.answer = prose(""), prose(""), prose("")
        self.show_me = controls.tool_button(
            _("Show me"), course.solve, role="tab", hint=_("Have this done for you")
        )
        self.show_me.setFont(theme.font(12))
        self._task_heading = parts.heading("")
        self._task_heading.setMinimumHeight(self.show_me.sizeHint().height())  # nothing jumps when that goes
        self._question = controls.holder(
            controls.column(
                parts.heading(_("Predict first")),
                prose(self._rich(page.question)),
                *self.choices,
                self.prediction,
                gap=4,
            )
        )
        fields = [FIELDS[name] for name in page.controls]
        self._controls = [SettingsPanel(context, fields)] if fields else []
        self.task = parts.box(
            controls.row(self._task_heading, controls.STRETCH, self.show_me),
            prose(self._rich(page.task)),
            *self._controls,
        )
        self.outcome = controls.holder(controls.column(self.verdict, self.answer, gap=4))
        self.comparisons = [
            self._comparison(row.title, compared)
            for row, compared in zip(page.expected, worked.compared, strict=True)
        ]
        self._hint = controls.caption(_("Click a box to go to its step."))
        changed = _(
            "You have changed the experiment. Click here to get the page's own back, with its digits."
        )
        self.way_back = WrappingButton(
            changed, partial(course.visit, worked.moments["start"]), controls.label(changed, wrap=True)
        )
        credit = Text({"en": _("Source: {source}").format(source=page.source)})
        sources = [prose(self._rich(credit), 12)] if page.source else []
        self.setLayout(
            controls.column(
                prose(self._rich(page.title), 15, bold=True),
                prose(self._rich(page.text)),
                *sources,
                self._hint,
                self.way_back,
                *self.comparisons,
                self._question,
                self.task,
                self.outcome,
                controls.STRETCH,
                gap=8,
                margins=(1, 0, 5, 0),
            )
        )
        self.refresh()

    def _rich(self, text: Text) -> str:
        return rich(text, self.worked.figures, self._context.actions)

    def _comparison(self, title: Text, compared: Compared) -> WrappingButton:
        colours = theme.colours
        mark, colour = ("✓", colours.loss) if compared.found == compared.expected else ("✗", colours.error)
        lines = (_("Expected"), compared.expected, ""), (_("Computed"), compared.found, mark)
        rows = "".join(
            f'<tr><td style="color:{colours.muted}; white-space:nowrap">{name}&nbsp;&nbsp;</td>'
            f'<td>{", ".join(digits)}&nbsp;<b style="color:{colour}">{end}</b></td></tr>'
            for name, digits, end in lines
        )
        markup = f"{self._rich(title)}<table>{rows}</table>"
        return WrappingButton(spoken(markup), partial(self._course.visit, compared.moment), prose(markup, 12))

    def refresh(self) -> None:
        course, page = self._course, self.worked.page
        is_done = course.answer is not None
        self._question.setVisible(bool(page.choices))
        for choice in self.choices:
            choice.setVisible(course.picked is None)
        self.task.setVisible(bool(page.task) and not course.awaits_prediction)
        ending = "○ " + _("Shown to you") if course.was_shown else "✓ " + _("Done")
        self._task_heading.setText(ending if is_done else _("Now try it"))
        for part in (self._hint, *self.comparisons):
            part.setVisible(bool(self.comparisons) and not course.has_strayed)
        self.way_back.setVisible(bool(self.comparisons) and course.has_strayed)
        self.show_me.setVisible(not is_done)
        self.outcome.setVisible(is_done)
        said = None if course.picked == NO_PREDICTION else course.picked
        _say(self.prediction, "" if said is None else self._choice(_("You said: {choice}"), said))
        _say(self.verdict, self._verdict() if is_done else "")
        _say(self.answer, rich(page.answer, course.answer or {}, self._context.actions) if is_done else "")

    def _choice(self, sentence: str, index: int) -> str:
        return self._rich(Text({"en": sentence.format(choice=f"**{self.worked.page.choices[index].text}**")}))

    def _verdict(self) -> str:
        right, colours = self.worked.right_choice, theme.colours
        if right is None:
            return ""
        if self._course.picked == NO_PREDICTION:
            return self._choice(_("The answer: {choice}"), right)
        if right == self._course.picked:
            praise = _("Right")
            return f'<b style="color:{colours.loss}">✓ {praise}</b>'
        correction = self._choice(_("Not quite. The answer: {choice}"), right)
        return f'<div style="color:{colours.error}">{correction}</div>'


def _say(label: QLabel, markup: str) -> None:
    controls.say(label, markup)
    label.setAccessibleName(spoken(markup))
