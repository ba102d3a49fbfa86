"""What a widget really paints. Places are read off pyqtgraph's axes, not off the code that draws."""

import itertools

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter
from scipy.spatial import KDTree

from neuronscope.gui.widgets import theme


def rgb(colour):
    return np.array(QColor(colour).getRgb()[:3], float)


def gaps(pixels, others):
    """From each of the first to the nearest of the second."""
    return KDTree(np.reshape(others, (-1, 2))).query(pixels)[0]


def along(corners):
    """Pixels all the way along a path."""
    pairs = itertools.pairwise(corners)
    return np.vstack([np.linspace(a, b, int(np.hypot(*(b - a))) + 2) for a, b in pairs])


def opened(user, experiment, step, tab="step"):
    user.open(experiment)
    user.document.go_to(step)
    view = user.tab(tab)
    user.qtbot.wait(20)  # the layout settles
    user.wait()
    return view


class Shot:
    def __init__(self, widget):
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        bits = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        self.image = bits[..., :3].astype(float)
        self.low, self.high = np.zeros(2), np.array([image.width(), image.height()])

    def every(self, apart=1):
        """A grid of pixels' centres."""
        across, down = (np.arange(a, b, apart) for a, b in zip(self.low, self.high, strict=True))
        return np.stack(np.meshgrid(across, down), axis=-1).astype(int) + 0.5

    def at(self, pixels):
        across, down = np.moveaxis(np.asarray(pixels).astype(int), -1, 0)
        return self.image[down, across]

    def find(self, colour, within=30):
        pixels = self.every().reshape(-1, 2)
        return pixels[np.abs(self.at(pixels) - rgb(colour)).max(axis=1) < within]

    def tints(self, pixels, colours):
        """Which of the colours lies over the background at each pixel, and how strongly."""
        card = rgb(theme.colours.card)
        ways, seen = np.array([rgb(colour) - card for colour in colours]), self.at(pixels) - card
        which = (seen @ ways.T / np.linalg.norm(ways, axis=1)).argmax(axis=-1)
        return which, np.linalg.norm(seen, axis=-1) / np.linalg.norm(ways[which], axis=-1)


class PlotShot(Shot):
    """Within the axes."""

    def __init__(self, plot):
        plot.finish_drawing()
        super().__init__(plot.viewport())
        ends = (plot.viewportTransform().map(plot.box.mapViewToScene(QPointF(at, at))) for at in (0, 1))
        self.origin, one = (np.array(end.toTuple()) for end in ends)
        self.unit = one - self.origin
        corners = self.pixels(np.transpose(plot.box.viewRange()))
        self.low, self.high = corners.min(axis=0) + 2, corners.max(axis=0) - 2

    def pixels(self, places):
        return self.origin + np.asarray(places) * self.unit

    def places(self, pixels):
        return (pixels - self.origin) / self.unit

    def border(self, classify):
        """The pixels at which a function of places changes its value."""
        grid = self.every()
        sides = classify(self.places(grid.reshape(-1, 2))).reshape(grid.shape[:2])
        return grid[1:, 1:][(sides[1:, 1:] != sides[:-1, 1:]) | (sides[1:, 1:] != sides[1:, :-1])]


def writing(widget, monkeypatch):
    """Each text that it paints, with where it begins. The pieces of one formula are joined."""
    found, static, boxed = [], QPainter.drawStaticText, QPainter.drawText

    def note_static(painter, at, text):
        words = text.text().replace("\xa0", " ")
        end = at.x() + painter.fontMetrics().horizontalAdvance(text.text())
        if found and abs(found[-1][2] - at.x()) < 2.5 and abs(found[-1][1].y() - at.y()) < 12:
            earlier, start, _end = found.pop()
            found.append((earlier + words, start, end))
        else:
            found.append((words, at, end))
        static(painter, at, text)

    def note_boxed(painter, box, flags, text):
        found.append((text, box.center(), np.inf))
        boxed(painter, box, flags, text)

    with monkeypatch.context() as patch:
        patch.setattr(QPainter, "drawStaticText", note_static)
        patch.setattr(QPainter, "drawText", note_boxed)
        widget.grab()
    return [(text, at) for text, at, _end in found]
