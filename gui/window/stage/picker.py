"""Every view that suits, by purpose, each with a small picture and a line."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.keys import ARROWS, ENTER
from neuronscope.gui.widgets.wrapping import in_whole_words
from neuronscope.gui.window.stage.sketches import sketch
from neuronscope.gui.window.view_table import GROUPS, TABS

TILE = 218, 60
PICTURE = 48, 38


class Tile(QToolButton):
    def __init__(self, key: str, *, swaps: bool) -> None:
        super().__init__()
        self._key, self._swaps = key, swaps
        self.setAccessibleName(_(TABS[key].title))
        self.setAccessibleDescription(_(TABS[key].line))
        self.setFixedSize(*map(theme.px, TILE))
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if swaps:
            self.setToolTip(controls.tip(_("Already in sight: the two views change places")))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            event.ignore()  # the picker knows the rows and columns
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        px, (width, height) = theme.px, map(theme.px, PICTURE)
        words = self.rect().adjusted(width + px(14), px(5), -px(4), 0)
        with QPainter(self) as painter:
            painter.drawPixmap(px(6), (self.height() - height) // 2, sketch(self._key, QSize(width, height)))
            painter.setFont(theme.font(13, bold=True))
            painter.setPen(theme.colour(theme.colours.ink))
            painter.drawText(words, 0, self.accessibleName())
            painter.setFont(theme.font(11.5))
            painter.setPen(theme.colour(theme.colours.muted))
            line = in_whole_words(self.accessibleDescription())
            painter.drawText(words.adjusted(0, px(18), 0, 0), Qt.TextFlag.TextWordWrap, line)
            if self._swaps:
                corner = QRect(self.width() - px(22), px(6), px(15), px(15))
                icons.icon("flip", theme.colours.muted).paint(painter, corner)


class ViewPicker(QFrame):
    chosen = Signal(str)

    def __init__(self, parent: QWidget, suiting: list[str], in_sight: list[str], current: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self.setAccessibleName(_("Choose a view"))
        self.tiles: dict[str, Tile] = {}
        self._columns: list[list[Tile]] = []
        grid = QGridLayout()
        grid.setSpacing(theme.px(2))
        for group, title in GROUPS.items():
            if keys := [key for key in suiting if TABS[key].group == group]:
                heading = controls.label(_(title), "heading")
                heading.setContentsMargins(theme.px(6), 0, 0, theme.px(3))
                tiles = [self._tile(key, swaps=key != current and key in in_sight) for key in keys]
                for row, widget in enumerate((heading, *tiles)):
                    grid.addWidget(widget, row, len(self._columns))
                self._columns.append(tiles)
        self.setLayout(controls.column(grid, margins=(8, 10, 8, 8)))
        self.tiles[current].setChecked(True)
        self.tiles[current].setFocus()

    def _tile(self, key: str, *, swaps: bool) -> Tile:
        def choose() -> None:
            self.close()
            self.chosen.emit(key)

        self.tiles[key] = tile = Tile(key, swaps=swaps)
        tile.clicked.connect(choose)
        return tile

    def open_under(self, button: QWidget) -> None:
        """Within the window, wherever the button is."""
        self.adjustSize()
        window, edge = button.window().geometry(), theme.px(8)
        wanted = button.mapToGlobal(QPoint(0, button.height()))
        self.move(
            max(window.left(), min(wanted.x(), window.right() - self.width() - edge)),
            max(window.top(), min(wanted.y(), window.bottom() - self.height() - edge)),
        )
        self.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tile = self.focusWidget()
        if isinstance(tile, Tile) and event.key() in ENTER:
            tile.click()
        elif isinstance(tile, Tile) and event.key() in ARROWS:
            across, down = ARROWS[event.key()]
            column = next(place for place, tiles in enumerate(self._columns) if tile in tiles)
            tiles = self._columns[(column + across) % len(self._columns)]
            tiles[max(0, min(self._columns[column].index(tile) + down, len(tiles) - 1))].setFocus()
        else:
            super().keyPressEvent(event)
