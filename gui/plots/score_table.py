"""A small table of scores, painted in one pass."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetricsF, QPainter

from neuronscope.engine.i18n import _
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, RIGHT, draw_words
from neuronscope.gui.widgets import theme


class ScoreTable(Canvas):
    """The first row holds the headings, and the first column the names."""

    def __init__(self) -> None:
        super().__init__(_("Scores"))
        self.rows: list[list[str]] = []

    def show_rows(self, rows: list[list[str]]) -> None:
        if rows != self.rows:
            self.rows = rows
            self.setAccessibleDescription("; ".join(" ".join(row) for row in rows))
            self.setMinimumHeight(theme.px(18) * len(rows))
            self.update()

    def draw(self, painter: QPainter) -> None:
        colours = theme.colours
        height = min(self.height() / max(len(self.rows), 1), theme.px(26))
        measure = QFontMetricsF(theme.font(12)).horizontalAdvance
        names = max((measure(row[0]) for row in self.rows), default=0) + theme.px(4)
        for place, (name, *values) in enumerate(self.rows):
            down = (place + 0.5) * height
            width = min(theme.px(80), max(0.62 * self.width(), self.width() - names) / len(values))
            taken = width * (len(values) - 1) + measure(values[0]) + theme.px(6)
            draw_words(painter, QPointF(0, down), name, LEFT, size=12, room=self.width() - taken)
            for column, value in enumerate(reversed(values)):
                at = QPointF(self.width() - 2 - column * width, down)
                draw_words(
                    painter, at, value, RIGHT, size=12, colour=colours.ink if place else "", room=width
                )
            painter.fillRect(0, round(down + height / 2) - 1, self.width(), 1, theme.colour(colours.border))
