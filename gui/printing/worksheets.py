"""Worksheets and their key as PDF. Qt finds a font for every letter, Hangul included, and embeds it."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF
from PySide6.QtGui import QGuiApplication, QPageSize, QPainter, QPdfWriter

from neuronscope.engine.files import write_bytes, write_together
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.folders import distinct_names, write_into
from neuronscope.engine.teaching.sheets import NOT_ASKED, NetworkSheet, NeuronSheet, Worksheet
from neuronscope.gui.printing.grid import Grid
from neuronscope.gui.printing.page import ANSWER, INK, LEFT, MUTED, RIGHT, Page
from neuronscope.gui.widgets.theme import add_bundled_fonts

PAGE_SIZES = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
MARGIN, LEFT_COLUMN, GRID_HEIGHT = 44, 214, 290
DATA_ROW, STEP_ROWS, CLOSING = 16, (20, 30), 52
NETWORK_ROWS, STEP_COLUMNS = (16, 24), 3


def write_worksheets(
    sheets: list[Worksheet], path: Path, key: Path, paper: str, progress: Callable[[float], None]
) -> None:
    _application()
    blank = _pdf(sheets, paper, lambda share: progress(share / 2), answers=False)
    filled = _pdf(sheets, paper, lambda share: progress((1 + share) / 2), answers=True)
    write_together({path: blank, key: filled})


def write_class_worksheets(
    sheets: list[Worksheet], folder: Path, key: Path, paper: str, progress: Callable[[float], None]
) -> None:
    """A file for each student, and one key for all."""
    _application()
    names, files = (
        distinct_names([f"{sheet.id}-{sheet.name}" for sheet in sheets], ".pdf"),
        dict[str, bytes](),
    )
    for name, sheet in zip(names, sheets, strict=True):
        progress(0.8 * len(files) / len(sheets))
        files[name] = _pdf([sheet], paper, lambda _share: None, answers=False)
    filled = _pdf(sheets, paper, lambda share: progress(0.8 + 0.2 * share), answers=True)
    write_into(folder, files)
    write_bytes(key, filled)


@cache
def _application() -> object:
    """Fonts need one. On macOS and Windows, only the native platform finds the system's."""
    offscreen = ["-platform", "offscreen"] if sys.platform == "linux" else []
    if not (app := QGuiApplication.instance()):
        app = QGuiApplication(["Neuronscope", *offscreen])
        add_bundled_fonts()
    return app


def _pdf(sheets: list[Worksheet], paper: str, progress: Callable[[float], None], *, answers: bool) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(72)
    writer.setPageSize(QPageSize(PAGE_SIZES[paper]))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(sheets[0].title)
    writer.setCreator("Neuronscope")
    with QPainter(writer) as painter:
        for place, sheet in enumerate(sheets):
            progress(place / len(sheets))
            if place:
                writer.newPage()
            _Printer(writer, Page(painter), sheet, answers).draw()
    return bytes(buffer.data().data())


class _Printer:
    def __init__(self, writer: QPdfWriter, page: Page, sheet: Worksheet, answers: bool) -> None:
        self._writer, self._page, self._sheet, self._answers = writer, page, sheet, answers
        self._box = QRectF(MARGIN, MARGIN - 4, writer.width() - 2 * MARGIN, writer.height() - 2 * MARGIN + 8)

    def draw(self) -> None:
        box, sheet = self._box, self._sheet
        top = self._heading()
        if isinstance(sheet, NeuronSheet):
            left = box.left() + LEFT_COLUMN + 14
            grid = QRectF(left, top + 4, box.right() - left, GRID_HEIGHT)
            Grid(self._page, grid, sheet).draw(answers=self._answers)
            rule = self._lines(box.left(), top, LEFT_COLUMN, _("One step"), [*sheet.rule, sheet.given])
            top = max(self._data(rule) + 12, grid.bottom())
        elif isinstance(sheet, NetworkSheet):
            left = box.left() + LEFT_COLUMN + 24
            start = self._lines(left, top, box.right() - left, _("The start"), [*sheet.start, sheet.given])
            top = max(self._data(top) + 12, start)
        for number, task in enumerate(sheet.tasks, 1):
            top = self._task(top, number, task)
        table = self._steps if isinstance(sheet, NeuronSheet) else self._columns
        top = self._task(table(top + 6) + 12, len(sheet.tasks) + 1, sheet.closing[0])
        if self._answers:
            self._page.text(
                QRectF(box.left() + 16, top, box.width(), 16), sheet.closing[1], ink=ANSWER, bold=True
            )
        else:
            self._page.line(QLineF(box.left() + 16, top + 18, box.left() + 140, top + 18))

    def _heading(self) -> float:
        page, sheet = self._page, self._sheet
        left, top, width = self._box.left(), self._box.top(), self._box.width()
        page.text(QRectF(left, top, width - 170, 24), sheet.title, 17, bold=True)
        version = (
            _("Answer key · {version}").format(version=sheet.version) if self._answers else sheet.version
        )
        page.text(
            QRectF(left + width - 165, top, 165, 24), version, 11, RIGHT, ink=ANSWER if self._answers else INK
        )
        if self._answers:
            whose = " · ".join(filter(None, [sheet.name, sheet.origin]))
            page.text(QRectF(left, top + 28, width, 16), whose, 9, ink=MUTED)
        else:
            for place, (title, given) in enumerate(
                [(_("Name"), sheet.name), (_("Student number"), sheet.id)]
            ):
                start = left + place * width / 2
                page.text(QRectF(start, top + 32, width / 2, 14), title, 9, ink=MUTED)
                page.text(QRectF(start + 80, top + 30, width / 2 - 96, 16), given, 11)
                page.line(QLineF(start, top + 47, start + width / 2 - 16 * (1 - place), top + 47))
        return top + 60

    def _lines(self, left: float, top: float, width: float, title: str, lines: list[str]) -> float:
        self._page.text(QRectF(left, top, width, 15), title, 10.5, bold=True)
        for place, line in enumerate(lines, 1):
            self._page.text(QRectF(left, top + 2 + 15 * place, width, 15), line.replace("·", " · "), 10.5)
        return top + 15 * len(lines) + 28

    def _data(self, top: float) -> float:
        data = self._sheet.data
        self._page.text(QRectF(self._box.left(), top, LEFT_COLUMN, 15), _("The data"), 10.5, bold=True)
        shares = [1.0, *(1.7 if len(title) > 4 else 1.0 for title in data[0][1:])]
        for place, cells in enumerate(data):
            row = QRectF(self._box.left(), top + 19 + place * DATA_ROW, LEFT_COLUMN, DATA_ROW)
            self._page.row(row, cells, shares, is_heading=not place)
        return top + 19 + len(data) * DATA_ROW

    def _task(self, top: float, number: int, text: str) -> float:
        self._page.paragraph(self._box.left(), top, 16, f"{number}.")
        return self._page.paragraph(self._box.left() + 16, top, self._box.width() - 16, text) + 3

    def _steps(self, top: float) -> float:
        box, sheet = self._box, self._sheet
        (heading, *rows), given = sheet.steps, sheet.given_columns
        shares = [0.7, 0.85, *[0.75] * (given - 2), *[1.1] * (len(heading) - given)]
        lowest, highest = STEP_ROWS
        height = min(highest, (box.bottom() - CLOSING - top - lowest) / len(rows))
        height = height if height >= lowest else 26
        for place, cells in enumerate(rows):
            is_full = top + height + CLOSING * (place == len(rows) - 1) > box.bottom() + 0.1
            if is_full:
                self._writer.newPage()
                top = self._heading()
            if is_full or not place:
                self._page.row(QRectF(box.left(), top, box.width(), lowest), heading, shares, is_heading=True)
                top += lowest
            shown = cells if self._answers or not place else _blanked(cells, given)
            row = QRectF(box.left(), top, box.width(), height)
            self._page.row(row, shown, shares, answers_from=given if place else len(cells))
            top += height
        return top

    def _columns(self, top: float) -> float:
        """A network's table. Its steps run across, a few at a time."""
        box, table, (lowest, highest) = self._box, self._sheet.steps, NETWORK_ROWS
        for first in range(1, len(table[0]), STEP_COLUMNS):
            height = max(lowest, min(highest, (box.bottom() - CLOSING - top) / len(table)))
            heading, *rows = (
                [row[0].replace("·", " · "), *row[first : first + STEP_COLUMNS]] for row in table
            )
            shares = [4.2, *[1.0] * (len(heading) - 1)]
            for place, cells in enumerate(rows):
                closes = place == len(rows) - 1
                is_full = top + height + CLOSING * closes > box.bottom() + 0.1 or (first > 1 and not place)
                if is_full:
                    self._writer.newPage()
                    top = self._heading()
                if is_full or not place:
                    self._page.row(
                        QRectF(box.left(), top, box.width(), height),
                        heading,
                        shares,
                        is_heading=True,
                        first=LEFT,
                    )
                    top += height
                is_sample = cells[0] == rows[0][0]
                shown = cells if self._answers or is_sample else _blanked(cells, 1)
                row = QRectF(box.left(), top, box.width(), height)
                self._page.row(
                    row,
                    shown,
                    shares,
                    is_heading=is_sample,
                    answers_from=len(cells) if is_sample else 1,
                    first=LEFT,
                )
                top += height
        return top


def _blanked(cells: list[str], given: int) -> list[str]:
    return [cell if place < given or cell == NOT_ASKED else "" for place, cell in enumerate(cells)]
