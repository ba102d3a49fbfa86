"""The last resort: an unexpected exception is logged, the work is kept, and the user is told once."""

import logging
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer

from neuronscope.engine import VERSION
from neuronscope.engine.i18n import _
from neuronscope.gui.state.preferences import home
from neuronscope.gui.views.base.asking import warn
from neuronscope.gui.views.base.view import Context

LOG_BYTES = 2**20


def catch_failures(context: Context) -> None:
    seen: set[tuple[str, int]] = set()

    def report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        innermost = traceback
        while innermost and innermost.tb_next:
            innermost = innermost.tb_next
        place = (innermost.tb_frame.f_code.co_filename, innermost.tb_lineno) if innermost else ("", 0)
        if place in seen:  # a fault in painting comes again with every frame
            return
        is_first = not seen
        seen.add(place)
        sys.__excepthook__(kind, error, traceback)
        log = _log(error)
        QTimer.singleShot(0, context.frame, lambda: _tell(context, log, in_a_box=is_first))

    sys.excepthook = report


def _log(error: BaseException) -> Path | None:
    from logging.handlers import RotatingFileHandler

    for find_folder in (home, lambda: Path(tempfile.mkdtemp(prefix="neuronscope-"))):
        with suppress(OSError):
            path = find_folder() / "neuronscope.log"
            path.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
            handler.setFormatter(logging.Formatter(f"%(asctime)s Neuronscope {VERSION}"))
            handler.handle(logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)}))
            handler.close()
            return path
    return None


def _tell(context: Context, log: Path | None, *, in_a_box: bool) -> None:
    text = _("Something went wrong inside Neuronscope. Your work is kept, and you can save it.")
    if log:
        text += " " + _("The details are in {path}").format(path=log)
    if in_a_box:
        warn(context.frame, text)
    else:
        context.document.noticed.emit(text, True)
    context.player.pause()
