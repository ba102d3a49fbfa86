"""Asking for a file, and telling of a failure, such as that of a job."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from neuronscope.engine.files import Format
from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets.wrapping import in_whole_words

Result = TypeVar("Result")
Entries = list[tuple[str, Callable[[], object]]]  # of a menu: each title, and what it does


def in_background(
    context: Context,
    title: str,
    work: Callable[[], Result],
    done: Callable[[Result], object],
    *,
    writes: bool = False,
) -> None:
    """If it fails, a box says why."""
    context.document.jobs.start(title, work, done, failed=partial(warn, context.frame), writes=writes)


def titles_of(formats: Mapping[str, Format[Any]]) -> dict[str, str]:
    return {ending: _(form.title) for ending, form in formats.items()}


def may_replace(parent: QWidget, path: Path) -> bool:
    """For a file that no file dialog has asked about."""
    question = _("{name} already exists. Replace it?").format(name=path.name)
    return not os.path.lexists(path) or confirm(parent, question)


def ask_save_path(context: Context, title: str, stem: str, formats: Mapping[str, str]) -> Path | None:
    """`formats` gives a title for each ending. A name without one of them gets the chosen format's."""
    endings = {f"{name} (*{ending})": ending for ending, name in formats.items()}
    dialog = _dialog(context, title, list(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    dialog.selectFile(stem + next(iter(formats)))
    path = _chosen(context, dialog)
    if path and path.suffix.lower() not in formats:  # such as rate0.1
        path = path.with_name(path.name + endings[dialog.selectedNameFilter()])
        if not may_replace(context.frame, path):
            return None
    return path


def ask_open_path(context: Context, title: str, filters: Sequence[str] = ()) -> Path | None:
    dialog = _dialog(context, title, [*filters] or [_("All files") + " (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setOption(QFileDialog.Option.DontResolveSymlinks)  # an environment's python is a link out of it
    return _chosen(context, dialog)


def ask_class_list(context: Context) -> Path | None:
    filters = [_("Tables") + " (*.csv *.tsv *.txt *.xlsx *.xls)", _("All files") + " (*)"]
    return ask_open_path(context, _("Open the class list, with names and ids"), filters)


def ask_folder(context: Context, title: str) -> Path | None:
    dialog = _dialog(context, title, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _chosen(context, dialog)


def _dialog(context: Context, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(context.frame, title, context.memory.get("folder", ""))
    dialog.setNameFilters(filters)
    # Qt's own catalogues lack these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    return dialog


def _chosen(context: Context, dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    context.memory["folder"] = str(path.parent)
    return path


def message_box(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "Neuronscope", in_whole_words(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def answer(box: QMessageBox) -> int:
    pressed = box.exec()
    box.deleteLater()
    return pressed


def confirm(parent: QWidget, question: str) -> bool:
    box = message_box(parent, question, QMessageBox.Icon.Question)
    box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
    return answer(box) == QMessageBox.StandardButton.Yes


def inform(parent: QWidget, text: str) -> None:
    warn(parent, text, QMessageBox.Icon.Information)


def warn(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    box = message_box(parent, text, icon)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
