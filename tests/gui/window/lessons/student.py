"""Takes lessons in a real window, and does their tasks with the controls that the pages name."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from neuronscope.engine.analysis.chain import PHASES
from neuronscope.engine.i18n import _
from neuronscope.gui.widgets import controls
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.lessons.vocabulary import BUTTONS, FIELDS


class Student:
    def __init__(self, user):
        self.user, self.window, self.document = user, user.window, user.document
        user.click(user.workspace.sidebar.invitation)
        self.course = Course.of(self.window.context)

    @property
    def panel(self):
        return self.user.workspace.sidebar.lessons

    def settle(self):
        """Until the present state has been checked."""
        self.user.qtbot.waitUntil(lambda: self.document.is_ready and not self.course.is_busy, timeout=90_000)

    def click(self, button):
        assert button.isVisible()
        button.click()
        self.settle()

    def begin(self, key):
        self.click(self.panel.contents.entries[key])

    def do_task(self):
        page, goal = self.course.worked.page, self.course.worked.moments["goal"]
        for name in page.controls:
            self._use_control(FIELDS[name], FIELDS[name].read(goal.experiment))
        if not page.controls:
            for name, value in page.solution.items():
                self._change(name, value)
        for name, value in page.solution_views.items():
            self._change_view(name, value)
        self.settle()
        if self.document.moment.step != goal.step:
            for key in (
                [Qt.Key.Key_End] if goal.status else [Qt.Key.Key_Right] * (goal.step - self.document.goal)
            ):
                self.user.press(key)
        self.settle()

    def _use_control(self, field, value):
        kind = controls.Picker if field.options else controls.Entry
        control = next(c for c in self.panel.sheet.findChildren(kind) if c.accessibleName() == _(field.title))
        assert control.isVisible()
        if field.options:
            control.activated.emit([option for option, _title in field.options].index(value))
        else:
            self.user.type(control, ", ".join(map(str, value)) if isinstance(value, tuple) else str(value))

    def _change(self, name, value):
        view = self._view
        if name == "add":
            self.user.click_at(value[0][:2])
        elif name == "init":
            for knob, weight in zip(view.knobs, value, strict=False):
                self.user.type(knob.entry, str(weight))
        elif name == "threshold":
            self.user.type(view.entry, str(value))
        elif name == "convention":
            self.user.qtbot.waitUntil(view.bridge.isVisible, timeout=30_000)
            view.bridge.click()
        else:
            assert name == "at"

    def _change_view(self, name, value):
        view = self._view
        if name == "tab":
            self.user.workspace.stage.show_tab(value)
        elif name in ("best", "test"):
            title = _(BUTTONS["best-fit" if name == "best" else "show-test"])
            buttons = self.window.findChildren(QAbstractButton)
            next(each for each in buttons if each.text() == title and each.isVisible()).click()
        elif name == "layer":
            while self.window.memory["network-phase"] != value:
                self.user.find(QAbstractButton, _("Next phase")).click()
        elif name in ("pictures", "mistakes"):
            shown = self.user.workspace.stage.views[name]
            (shown.pages if name == "pictures" else shown.sets).by_key[value].click()
        elif name == "marker":
            self._slide_until_done(view.slider, 1 if value > self.window.memory["functions-marker-z"] else -1)
        elif name == "phase":
            keys = [phase.key for phase in PHASES]
            for _phase in range(keys.index(value) - keys.index(view.phase)):
                self.user.find(QAbstractButton, _("Next phase")).click()
        else:
            buttons = {"results": "sets", "sklearn": "modes"}
            (view.running if name == "running" else getattr(view, buttons[name]).by_key[value]).click()

    def _slide_until_done(self, slider, direction):
        """In tenths, so it stops at the goal or just beyond."""
        goal = self.course.worked.page.solution_views["marker"]
        while (goal - self.window.memory["functions-marker-z"]) * direction > 0:
            slider.setValue(slider.value() + direction)

    @property
    def _view(self):
        return self.user.workspace.stage.views[self.user.current]
