"""A picture with no axes, painted in one pass."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from neuronscope.engine.notation import plain
from neuronscope.gui.plots.formula import draw_formula
from neuronscope.gui.widgets import theme


class Canvas(QWidget):
    def __init__(self, name: str, height: int | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        if height:
            self.setFixedHeight(theme.px(height))

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    @property
    def is_figure(self) -> bool:
        """A diagram, rather than a few lines of text."""
        return self.minimumHeight() < self.maximumHeight()

    def finish_drawing(self) -> None:
        """Bring a rough first picture to its end, as before an export."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(theme.colours.card))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)


class FormulaLines(Canvas):
    """A few lines of formulas that may change on every step."""

    LINE = 18

    def __init__(self, name: str, count: int) -> None:
        super().__init__(name, count * self.LINE)
        self.lines: tuple[str, ...] = ()

    def show_lines(self, *lines: str) -> None:
        if lines != self.lines:
            self.lines = lines
            self.setAccessibleDescription(plain("; ".join(lines)))
            self.update()

    def draw(self, painter: QPainter) -> None:
        for place, line in enumerate(self.lines):
            at = QPointF(self.width() / 2, theme.px((place + 0.5) * self.LINE))
            draw_formula(painter, at, line, size=12.5, room=self.width())
