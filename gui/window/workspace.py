"""Lays the views out. It is built anew whenever the theme, the size of type or the language changes."""

from collections.abc import Callable
from typing import cast

from PySide6.QtWidgets import QWidget

from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.views.plane import PlaneView
from neuronscope.gui.widgets import bare, controls, theme
from neuronscope.gui.window.presenting.strip import Strip
from neuronscope.gui.window.recovery_banner import RecoveryBanner
from neuronscope.gui.window.sidebar import Sidebar
from neuronscope.gui.window.stage.stage import GAP, Stage
from neuronscope.gui.window.status import Status
from neuronscope.gui.window.transport import Transport
from neuronscope.gui.window.view_table import build_view


class Workspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._memory = context, context.memory
        self._program = context.document.shared(Program)
        self.lone_source: View | None = None  # in place of the stage, for a program with no recording
        self.transport = Transport(context)
        self.strip = Strip(context)
        self._bring_tools_back: Callable[[], None] = lambda: None
        self.banner = RecoveryBanner(context)
        self.sidebar = Sidebar(context)
        self.stage: Stage = Stage(context)
        self.plane_view = cast(PlaneView, self.stage.view("plane"))
        self.status = Status(context)
        self._middle = controls.row(self.sidebar, self.stage, gap=GAP)
        parts = self.strip, self.transport, self.banner, controls.Grows(self._middle), self.status
        self.setLayout(controls.column(*parts, gap=5, margins=(GAP, 2, GAP, 2)))
        self.stage.arranged.connect(self._follow_stage)
        self._program.rearranged.connect(self._follow_program)
        self._follow_program()

    def _follow_program(self) -> None:
        is_apart = self._program.is_apart
        if is_apart and self.lone_source is None:
            self.lone_source = build_view("source", self._context)
            self._card = controls.card(self.lone_source)
            self._middle.addWidget(self._card, 1)
        if self.lone_source:
            self._card.setVisible(is_apart)
        for part in (self.stage, self.status):
            part.setHidden(is_apart)
        self.strip.setVisible(bool(self._memory.get("presenting")) and not is_apart)
        self.setContentsMargins(0, is_apart * theme.px(4), 0, is_apart * theme.px(GAP))
        self.show_tools()
        self.show_sidebar()

    def show_tools(self) -> None:
        """Presenting puts them away, unless the lecturer has asked for them."""
        is_bare = bool(self._memory.get("presenting") and not self._memory.get("tools"))
        self.transport.setVisible(not is_bare and not self._program.is_apart)
        self._bring_tools_back()
        lessons = self.sidebar.lessons
        tools = [*bare.controls_in(self.stage), *bare.controls_in(self.status)] if is_bare else []
        self._bring_tools_back = bare.put_away([*tools, *(lessons.tools if is_bare and lessons else [])])

    def _follow_stage(self) -> None:
        self.show_tools()
        self.show_sidebar()
        self.transport.scene.refresh()
        self.plane_view.plane.overlay.redraw()  # the line's grips come and go with their view

    def show_sidebar(self) -> None:
        gives_way = self.stage.filled and not self._context.document.shared(LessonSwitch).is_on
        self.sidebar.setVisible(
            self._program.is_apart or not (self._memory.get("sidebar-hidden") or gives_way)
        )
