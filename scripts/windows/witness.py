"""Loaded into the installed window by the check alone: writes down what is on screen, and changes nothing.

Its one liberty is for Wine 8, where Qt aborts while it reads the desktop's colours.
"""

import ctypes
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from neuronscope.engine.i18n import language
from neuronscope.gui.state.program import Program
from neuronscope.gui.window import app


def names_of(widget: QWidget) -> list[str]:
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
    plain = re.sub("<[^>]*>|\N{WORD JOINER}", "", text)
    return [type(widget).__name__, widget.accessibleName(), plain]


def seen_in(window: Any) -> dict[str, Any]:
    document, dialog = window.document, QApplication.activeModalWidget()
    debugged = document.shared(Program).debugged
    usable = [
        each for each in (dialog or window).findChildren(QWidget) if each.isVisible() and each.isEnabled()
    ]
    return {
        "pid": os.getpid(),
        "has_console": bool(ctypes.windll.kernel32.GetConsoleWindow()),
        "title": window.windowTitle(),
        "language": language(),
        "fonts": [name for number in range(20) for name in QFontDatabase.applicationFontFamilies(number)],
        "points": len(document.experiment.data),
        "step": document.moment.step,
        "is_compiled": "numba" in sys.modules and not document.jobs.running,
        "is_kept": window.work.recovery.is_current,
        "verdict": debugged and debugged.verdict.word,
        "is_active": window.isActiveWindow(),
        "clipboard": QApplication.clipboard().text(),
        "has_dialog": bool(dialog),
        "places": {
            name: each.mapToGlobal(each.rect().center()).toTuple()
            for each in usable
            for name in names_of(each)
        },
    }


def start_watched(*arguments: Any, start: Any = app.start) -> Any:
    application, window = start(*arguments)

    def write() -> None:
        with suppress(OSError):
            Path("C:/seen.json").write_text(json.dumps(seen_in(window)))

    QTimer(window, interval=200, timeout=write).start()
    return application, window


QGuiApplication.setDesktopSettingsAware(False)
app.start = start_watched
