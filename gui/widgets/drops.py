"""A file or a piece of text that the user drops or pastes."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication


def pasted() -> Path | str:
    return _file_or_text(QGuiApplication.clipboard().mimeData() or QMimeData())


def _file_or_text(brought: QMimeData) -> Path | str:
    is_file = brought.hasUrls() and brought.urls()[0].isLocalFile()
    return Path(brought.urls()[0].toLocalFile()) if is_file else brought.text()


class DropTarget:
    """Comes before QWidget among a widget's bases."""

    def take(self, brought: Path | str) -> None:
        raise NotImplementedError

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would take the file from its folder
            event.accept()

    def dropEvent(self, event: QDropEvent, /) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.take(_file_or_text(event.mimeData()))
