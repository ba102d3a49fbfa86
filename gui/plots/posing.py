"""Lays a view out for a figure, and puts it back before the window can paint."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractScrollArea,
    QLayout,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from neuronscope.engine.i18n import _
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.widgets import bare, theme
from neuronscope.gui.widgets.spare import Spare

NO_BAR = Qt.ScrollBarPolicy.ScrollBarAlwaysOff


def parts(subject: QWidget) -> list[QWidget]:
    return [subject, *(part for part in subject.findChildren(QWidget) if part.isVisibleTo(subject))]


@contextmanager
def posed(subject: QWidget, *, copyable: bool) -> Iterator[None]:
    """Without controls or scroll bars, and free to be given a size by `lay_out`."""
    with ExitStack() as undo:
        undo.callback(_settle)
        undo.callback(subject.setGeometry, subject.geometry())
        undo.callback(subject.setMinimumSize, subject.minimumSize())
        undo.callback(subject.setMaximumSize, subject.maximumSize())
        if (parent := subject.parentWidget()) and (layout := parent.layout()):
            layout.setEnabled(False)
            undo.callback(layout.setEnabled, True)
        undo.callback(bare.put_away(bare.controls_in(subject, bare.CONTROLS)))
        shows_more = any(isinstance(part, Canvas | QAbstractScrollArea) for part in parts(subject))
        for spare in subject.findChildren(Spare):
            undo.callback(spare.setHidden, spare.isHidden())
            spare.setHidden(spare.is_advice and shows_more)
        for part in parts(subject):
            if isinstance(part, QAbstractScrollArea) and not isinstance(part, Plot):
                undo.callback(part.setVerticalScrollBarPolicy, part.verticalScrollBarPolicy())
                undo.callback(part.setHorizontalScrollBarPolicy, part.horizontalScrollBarPolicy())
                part.setVerticalScrollBarPolicy(NO_BAR)
                part.setHorizontalScrollBarPolicy(NO_BAR)
        if copyable:
            undo.enter_context(_copyable_text(subject))
        yield


def lay_out(subject: QWidget, size: QSize) -> bool:
    """Says whether everything has room."""
    subject.setFixedSize(size)
    for layout in subject.findChildren(QLayout):
        layout.activate()
    least = subject.minimumSizeHint() if subject.layout() else QSize()
    for text in subject.findChildren(QTextEdit):
        text.document().size()  # finishes its layout, which is lazy
    return least.boundedTo(size) == least and not cut_parts(subject)


def cut_parts(subject: QWidget) -> dict[QAbstractScrollArea, str]:
    """Those that hold more than they show, each with the words that say so."""
    areas = (part for part in parts(subject) if isinstance(part, QAbstractScrollArea))
    return {area: words for area in areas if not isinstance(area, Plot) and (words := _what_is_cut(area))}


def _what_is_cut(area: QAbstractScrollArea) -> str:
    words = []
    if area.verticalScrollBar().maximum():
        if isinstance(area, QAbstractItemView):
            words.append(_("part of {count:,} rows").format(count=area.model().rowCount()))
        elif isinstance(area, QPlainTextEdit):
            words.append(_("part of {count:,} lines").format(count=area.blockCount()))
        else:
            words.append(_("not all of it fits"))
    if area.horizontalScrollBar().maximum():
        words.append(_("cut at the side"))
    return " · ".join(words)


def finish_drawing(subject: QWidget) -> None:
    for part in parts(subject):
        if isinstance(part, Plot | Canvas):
            part.finish_drawing()


def _settle() -> None:
    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


@contextmanager
def _copyable_text(subject: QWidget) -> Iterator[None]:
    fonts = [(part, part.font()) for part in parts(subject)]

    def switch(copyable: bool) -> None:
        theme.make_fonts_copyable(copyable)
        for part, font in fonts:
            part.setFont(theme.copyable(font) if copyable else font)
            if isinstance(part, Plot):
                part.across.take_fonts()
                part.up.take_fonts()

    switch(True)
    try:
        yield
    finally:
        switch(False)
