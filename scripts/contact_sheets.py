"""Renders the window's states into contact sheets: uv run python -m scripts.contact_sheets FOLDER

Each option keeps a part of the states. QT_SCALE_FACTOR=1.25 shows the same screens scaled.
"""

import argparse
import os
import tempfile
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from neuronscope.engine.i18n import LANGUAGES
from neuronscope.gui.plots.posing import finish_drawing
from neuronscope.gui.widgets import theme
from neuronscope.gui.window.view_table import TABS
from scripts.states import EXAMPLES, MODES, PROGRAMS, SIZES, THEMES, State, Walker, every_state

COLUMNS, ON_A_SHEET, CAPTION, GAP = 2, 6, 22, 8
CHOICES = {"language": LANGUAGES, "theme": THEMES, "mode": MODES, "model": EXAMPLES | PROGRAMS, "view": TABS}


def sheet_of(shots: Sequence[tuple[State, QImage]]) -> QImage:
    width, height = shots[0][1].width() + GAP, shots[0][1].height() + CAPTION
    sheet = QImage(width * COLUMNS, height * -(-len(shots) // COLUMNS), QImage.Format.Format_RGB32)
    sheet.fill(Qt.GlobalColor.gray)
    with QPainter(sheet) as painter:
        painter.setFont(theme.font((CAPTION - 6) / theme.zoom))
        for place, (state, shot) in enumerate(shots):
            left, top = place % COLUMNS * width, place // COLUMNS * height
            painter.drawText(QRect(left, top, width, CAPTION), Qt.AlignmentFlag.AlignCenter, str(state))
            painter.drawImage(shot.rect().translated(left, top + CAPTION), shot)
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", nargs="+", default=SIZES, metavar="WIDTHxHEIGHT")
    for name, choices in CHOICES.items():
        parser.add_argument(f"--{name}", nargs="+", default=list(choices), choices=list(choices))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="keep one state in N")
    asked = parser.parse_args()
    states = [
        state
        for state in every_state(asked.size)
        if all(getattr(state, name) in getattr(asked, name) for name in CHOICES)
    ]
    asked.folder.mkdir(parents=True, exist_ok=True)
    app = QApplication([])
    app.setStyle("Fusion")
    walker = Walker()
    for size, group in groupby(states[:: asked.every], lambda state: state.size):
        alike = list(group)
        for number, first in enumerate(range(0, len(alike), ON_A_SHEET), 1):
            shots = []
            for state in alike[first : first + ON_A_SHEET]:
                walker.go_to(state)
                finish_drawing(walker.window)
                walker.settle()
                shots.append((state, walker.window.grab().toImage()))
            path = asked.folder / f"{size}-{number:03}.png"
            sheet_of(shots).save(str(path))
            print(path, shots[0][0], flush=True)
    walker.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as os.environ["NEURONSCOPE_HOME"]:
        main()
