"""The main window: it owns the document, the menus and the look."""

from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from engine.experiment import Experiment
from gui import icons, theme
from gui.document import Document
from gui.keeping import preferences
from gui.keeping.work import Work
from gui.keys import FocusKeys
from gui.menus import build_menus, update_actions
from gui.player import Player
from gui.view import Context
from gui.workspace import Workspace

DESIGN_SIZE = 1280, 720
# Everything grows with the window: (times the design size, zoom).
ZOOMS = ((2.6, 2.4), (1.8, 1.65), (1.35, 1.25), (0.0, 1.0))


class Window(QMainWindow):
    def __init__(self, experiment: Experiment, memory: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.app = cast(QApplication, QApplication.instance())
        self.memory: dict[str, Any] = {} if memory is None else memory
        self.document: Document = Document(experiment, self)
        self.player: Player = Player(self.document)
        self.work: Work = self.document.companion(Work)
        self._may_close = False
        self.commands: dict[str, QAction] = {}
        self._look: object = None
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self._apply_look)
        FocusKeys(self.app, self)
        self.setAcceptDrops(True)
        self._update_title()
        self.work.changed.connect(self._update_title)
        self.work.recovery.offers_changed.connect(self._update_actions)
        self.setMinimumSize(900, 560)  # not the views' own minimum, which shrinks with the window
        self.resize(self._opening_size())
        self.restoreGeometry(QByteArray.fromBase64(str(self.memory.get("geometry", "")).encode()))
        self.document.changed.connect(self._update_actions)
        self.player.changed.connect(self._update_play)
        self.app.styleHints().colorSchemeChanged.connect(self._apply_look)
        self._apply_look()

    def _opening_size(self) -> QSize:
        room = self.screen().availableSize()
        return room if room.width() < 1500 else room * 0.92

    def remember(self, key: str, value: Any) -> None:
        self.memory[key] = value
        self._apply_look()
        self._update_actions()

    def stop(self) -> None:
        self.player.pause()
        self.document.halt()
        self.document.tasks.cancel_shown()
        self.workspace.plane_panel.plane.show_cross_hair(False)
        self.workspace.plane_panel.plane.setFocus()

    def open_path(self, path: Path) -> None:
        from gui.dialogs.opening import open_path

        open_path(self, path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would take the file from its folder
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        from gui.dialogs.opening import open_brought

        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        open_brought(self, event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.work.unsaved and not self._may_close:
            from gui.dialogs.saving import when_safe

            event.ignore()
            when_safe(self, self._close_anyway)
        elif self.document.tasks.is_writing:
            event.ignore()
            self._close_anyway()
        else:
            self.player.pause()
            self.work.recovery.close()
            self.memory["geometry"] = self.saveGeometry().toBase64().toStdString()
            preferences.write("window", self.memory)

    def _close_anyway(self) -> None:
        agreed = self.work.unsaved

        def close() -> None:
            self._may_close = self.work.unsaved in (agreed, None)
            self.close()
            self._may_close = False

        QTimer.singleShot(20, self, close)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def _apply_look(self) -> None:
        chosen = self.memory.get("theme")
        follows_dark = self.app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = chosen == "dark" or (chosen != "light" and follows_dark)
        size = min(self.width() / DESIGN_SIZE[0], self.height() / DESIGN_SIZE[1])
        scale = next(zoom for least, zoom in ZOOMS if size >= least)
        if (dark, scale) == self._look:
            return
        self._look = dark, scale
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        theme.apply(self.app, dark=dark, scale=scale)
        self.commands = build_menus(self)
        self._update_play()
        self.workspace: Workspace = Workspace(Context(self.document, self.player, self.commands, self.memory))
        self.setCentralWidget(self.workspace)
        self.workspace.plane_panel.plane.setFocus()

    def _update_title(self) -> None:
        name = self.work.path.name if self.work.path else self.document.experiment.data.name
        self.setWindowTitle(f"{name}{'*' if self.work.unsaved else ''} – Neuronscope")

    def _update_actions(self) -> None:
        update_actions(self, self.commands)

    def _update_play(self) -> None:
        self.commands["play"].setIcon(icons.icon("pause" if self.player.playing else "play", "#ffffff"))
        self._update_actions()
