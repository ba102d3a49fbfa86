"""The main window: it owns the document, the menus and the look."""

from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state import preferences
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.player import Player
from neuronscope.gui.state.program import Program
from neuronscope.gui.state.snapshot import State
from neuronscope.gui.state.unsaved_work import UnsavedWork
from neuronscope.gui.views.base.asking import confirm
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import icons
from neuronscope.gui.widgets.drops import DropTarget
from neuronscope.gui.widgets.keys import FocusKeys, key_title
from neuronscope.gui.window.look import Look
from neuronscope.gui.window.menus import build_menus, update_actions
from neuronscope.gui.window.presenting.keys import hand_over_to_clicker
from neuronscope.gui.window.workspace import Workspace


class Window(DropTarget, QMainWindow):
    def __init__(self, experiment: Experiment, memory: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.app = cast(QApplication, QApplication.instance())
        self.memory: dict[str, Any] = {} if memory is None else memory
        self.document: Document = Document(experiment, self)
        self.player: Player = Player(self.document)
        self.work: UnsavedWork = self.document.shared(UnsavedWork)
        self.program: Program = self.document.shared(Program)
        self._let_go: list[State] = []  # unsaved work that the user agreed to quit without
        self.commands: dict[str, QAction] = {}
        self.context = Context(
            self.document,
            self.player,
            self.work,
            self.commands,
            self.memory,
            self,
            self.remember,
            self.show_tab,
            self.take,
            self.rest_focus,
        )
        self._look: Look | None = None
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self._apply_look)
        FocusKeys(self.app, self, self.rest_focus)
        self.setAcceptDrops(True)
        self._update_title()
        self.work.changed.connect(self._update_title)
        self.document.changed.connect(self._update_title)
        self.work.changed.connect(self._update_restore)
        self.work.recovery.offers_changed.connect(self._update_restore)
        self.setMinimumSize(900, 560)  # not the views' own minimum, which shrinks with the window
        self.resize(self._opening_size())
        self.restoreGeometry(QByteArray.fromBase64(str(self.memory.get("geometry", "")).encode()))
        self.document.changed.connect(self._update_actions)
        self.player.changed.connect(self._update_play)
        self.program.rearranged.connect(self._park_focus)
        self.app.styleHints().colorSchemeChanged.connect(self._apply_look)
        self._apply_look()

    def _opening_size(self) -> QSize:
        room = self.screen().availableSize()
        return room if room.width() < 1500 else room * 0.92

    def show_first(self) -> None:
        """On a small screen, only the window manager knows how much room its title bar leaves."""
        if "geometry" not in self.memory and self.size() == self.screen().availableSize():
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def remember(self, key: str, value: Any) -> None:
        self.memory[key] = value
        if key in ("theme", "language"):  # at once, as the window may never be closed in good order
            preferences.write("window", preferences.read("window", dict[str, Any]()) | {key: value})
        self._apply_look()
        self.workspace.stage.refresh()
        self.workspace.show_sidebar()
        self.workspace.show_tools()
        self._update_actions()

    def stop(self) -> None:
        plane = self.workspace.plane_view.plane
        was_playing = self.player.playing
        is_busy = was_playing or self.document.is_replaying or self.document.jobs.shown
        self.player.pause()
        self.document.halt()
        pins_halted = self.document.shared(Pins).halt()
        was_idle = not (pins_halted or is_busy or plane.pointer.has_cross_hair)
        self.document.jobs.cancel_shown()
        plane.show_cross_hair(False)
        self.rest_focus()
        if was_idle and self.workspace.stage.filled:
            self.remember("filled", "")
        elif was_idle and self.memory.get("presenting"):
            self.present(False)
        elif (not was_playing and self.document.jobs.rest()) or pins_halted:
            self.document.tell(_("Stopped. The views go on at your next step or edit."))

    def rest_focus(self) -> None:
        """Where the keys drive the transport."""
        plane = self.workspace.plane_view.plane
        elsewhere = self.workspace if self.program.is_apart else self.workspace.stage
        (plane if plane.isVisibleTo(self) else elsewhere).setFocus()

    def _park_focus(self) -> None:
        """Before widgets come and go. Qt would pass it on to the next button, which may be “Run it”."""
        self.workspace.setFocus()
        QTimer.singleShot(0, self, self._follow_program)

    def _follow_program(self) -> None:
        if not self.program.is_shown:
            self._put_source_away()
        self.rest_focus()

    def _put_source_away(self) -> None:
        """Views that were arranged around a program go with it."""
        if isinstance(scene := self.memory.get("scene"), list) and "source" in scene:
            self.remember("scene", "")

    def present(self, presenting: bool) -> None:
        full_screen = Qt.WindowState.WindowFullScreen
        self.setWindowState(
            self.windowState() | full_screen if presenting else self.windowState() & ~full_screen
        )
        has_lesson = self.document.shared(LessonSwitch).is_on
        self.memory.update({"sidebar-hidden": presenting and not has_lesson, "tools": False})
        self.remember("presenting", presenting)
        if presenting:
            hint = _("Page Down goes on. T shows the buttons, {keys} finds anything, and Esc leaves.")
            self.document.tell(hint.format(keys=key_title(self.context.actions["find"].shortcut())))

    def show_tab(self, key: str) -> None:
        self.program.make_way()
        self.workspace.stage.show_tab(key)

    def take(self, brought: Path | str) -> None:
        from neuronscope.gui.window.dialogs.opening import open_brought

        open_brought(self.context, brought)

    def closeEvent(self, event: QCloseEvent) -> None:
        let_go, self._let_go = self._let_go, []
        if any(each.state not in let_go for each in self.work.unsaved):
            from neuronscope.gui.window.dialogs.saving import when_safe

            event.ignore()
            when_safe(self.context, self._close_anyway, let_go)
            return
        self.work.recalled.emit()
        if self.document.jobs.is_writing:
            event.ignore()
            self._close_anyway()
        elif (fault := self.document.shared(Keeper).fault) and not confirm(
            self, f"{fault}\n\n" + _("Quit all the same?")
        ):
            event.ignore()
        else:
            self.player.pause()
            self.work.recovery.close()
            if self.memory.pop("presenting", False):
                self.memory["sidebar-hidden"] = False
                self.showNormal()
            self.memory.pop("filled", None)
            self._put_source_away()
            self.memory["geometry"] = self.saveGeometry().toBase64().toStdString()
            preferences.write("window", self.memory)

    def _close_anyway(self) -> None:
        agreed = [each.state for each in self.work.unsaved]

        def close() -> None:
            self._let_go = agreed
            self.close()

        QTimer.singleShot(20, self, close)

    def showEvent(self, event: QShowEvent) -> None:
        self._apply_look()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def _apply_look(self) -> None:
        look, old_look = Look.wanted(self.app, self.memory, self.size()), self._look
        if look == old_look:
            return
        if self.app.activeModalWidget():  # a dialog may hold on to a view
            self._resized.start()
            return
        self._look = look
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        look.apply(self.app)
        if look.language != (old_look.language if old_look else look.language):
            self.document.reword()
        self.commands.update(build_menus(self.context))
        self.commands["stop"].triggered.connect(self.stop)
        self.commands["present"].triggered.connect(lambda: self.present(not self.memory.get("presenting")))
        self.menuBar().setVisible(not look.presenting)
        if look.presenting:
            hand_over_to_clicker(self.context)
        self._update_play()
        self.workspace: Workspace = Workspace(self.context)
        self.setCentralWidget(self.workspace)
        self.workspace.show()
        self.rest_focus()

    def _update_title(self) -> None:
        name = self.program.name if self.program.is_apart else self.document.state.name
        self.setWindowTitle(f"{name}{'*' if self.work.unsaved else ''} – Neuronscope")

    def _update_actions(self) -> None:
        update_actions(self.context)

    def _update_restore(self) -> None:
        update_actions(self.context, ["restore"])

    def _update_play(self) -> None:
        self.commands["play"].setIcon(icons.icon("pause" if self.player.playing else "play", "#ffffff"))
        self._update_actions()
