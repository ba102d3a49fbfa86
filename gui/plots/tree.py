"""A tree's diagram. A node is a bar of its classes, or of its mean's colour. What does not fit folds away."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter

from neuronscope.engine.analysis.projection import Scale
from neuronscope.engine.data.task import Labels
from neuronscope.engine.i18n import _
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.models.trees.nodes import LEAF, Tree
from neuronscope.engine.notation import number
from neuronscope.gui.plots import drawing, shades
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, draw_words
from neuronscope.gui.widgets import theme

LEAST_WIDTH, LEAST_HEIGHT = 26, 40  # for each leaf and each level
MOST_WIDTH, MOST_HEIGHT = 120, 76
BAR_HEIGHT, LARGEST_SCALE = 15, 1.5
QUESTION_WIDTHS = 200, 110, 70, 50, 0  # of its words; with none, it is a “?”, which a click explains


class Scene(NamedTuple):
    learner: Trees
    tree: Tree
    node: int | None  # the one in question, which is always in view


def colours_of(learner: Trees, labels: Labels) -> list[QColor]:
    """A class's own colour; for a number, its place on the scale of the training targets."""
    if learner.classes:
        colours = [theme.colour(theme.colours.of_class(label)) for label in range(learner.classes)]
        return [colours[label] for label in labels.tolist()]
    palette, scale = shades.palette(), Scale.of(learner.problem.train.y)
    return [
        theme.colour(palette[place]) for place in shades.places_in_palette(scale, labels.ravel()).tolist()
    ]


class TreeDiagram(Canvas):
    chosen = Signal(object)  # a node, or None

    def __init__(self) -> None:
        super().__init__(_("Diagram of the tree"))
        self.setMinimumHeight(theme.px(130))
        self.scene: Scene | None = None
        self.boxes: dict[int, QRectF] = {}
        self._room = 0.0  # across, for the words under a leaf
        self._scale = 1.0  # a small tree in a large slot is drawn larger

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.update()

    @property
    def _size(self) -> float:
        return 10.5 * self._scale

    def mousePressEvent(self, event: QMouseEvent) -> None:
        reach = theme.px(6)
        boxes = {node: box.adjusted(-2, -reach, 2, 3 * reach) for node, box in self.boxes.items()}
        self.chosen.emit(next((node for node, box in boxes.items() if box.contains(event.position())), None))

    def _levels(self, tree: Tree, top: int) -> list[list[int]]:
        """As many whole levels below `top` as fit."""
        levels, leaves = [[top]], 1
        while len(levels) < max((self.height() - theme.px(10)) // theme.px(LEAST_HEIGHT), 2):
            inner = [node for node in levels[-1] if tree.left[node] != LEAF]
            leaves += len(inner)
            if not inner or (leaves * theme.px(LEAST_WIDTH) > self.width() and len(levels) > 1):
                break
            levels.append([int(side[node]) for node in inner for side in (tree.left, tree.right)])
        return levels

    def _levels_showing(self, tree: Tree, node: int) -> list[list[int]]:
        """From the highest ancestor that leaves the node, and its two sides, in view."""
        wanted, path = (node if tree.left[node] == LEAF else int(tree.left[node])), [node]
        while path[-1]:
            path.append(int(tree.parent[path[-1]]))
        views = (self._levels(tree, top) for top in path[::-1])
        return next(levels for levels in views if any(wanted in level for level in levels))

    def _lay_out(self, scene: Scene, levels: list[list[int]]) -> dict[int, QRectF]:
        learner, tree, _chosen = scene
        depths = {node: depth for depth, level in enumerate(levels) for node in level}
        slots: dict[int, float] = {}
        ends: list[int] = []

        def place(node: int) -> float:
            if int(tree.left[node]) in depths:
                slots[node] = sum(map(place, learner.questions.sides(tree, node))) / 2
            else:
                slots[node] = len(ends) + 0.5
                ends.append(node)
            return slots[node]

        place(levels[0][0])
        gaps = max(len(levels) - 1, 1)
        roomy = (
            self.width() / theme.px(len(ends) * MOST_WIDTH),
            self.height() / theme.px(gaps * MOST_HEIGHT + 52),
        )
        self._scale = scale = max(int(10 * min(*roomy, LARGEST_SCALE)) / 10, 1)
        across = min(self.width() / len(ends), theme.px(MOST_WIDTH * scale))
        down = min((self.height() - theme.px(52 * scale)) / gaps, theme.px(MOST_HEIGHT * scale))
        left, width = (self.width() - across * len(ends)) / 2, min(across - theme.px(3), theme.px(52 * scale))
        self._room = across
        return {
            node: QRectF(
                left + slot * across - width / 2,
                theme.px(18) + depths[node] * down,
                width,
                theme.px(BAR_HEIGHT * scale),
            )
            for node, slot in slots.items()
        }

    def draw(self, painter: QPainter) -> None:
        if self.scene is None:
            return
        _learner, tree, chosen = self.scene
        levels = self._levels_showing(tree, chosen or 0)
        self.boxes = boxes = self._lay_out(self.scene, levels)
        if top := levels[0][0]:
            draw_words(painter, QPointF(0, theme.px(8)), _("A branch of the tree"), LEFT)
        for node, box in boxes.items():
            if node != top:
                parent = int(tree.parent[node])
                is_new = parent == chosen
                painter.setPen(
                    drawing.pen(theme.colours.weight if is_new else theme.colours.faint, 1 + is_new)
                )
                painter.drawLine(
                    QPointF(boxes[parent].center().x(), boxes[parent].bottom()),
                    QPointF(box.center().x(), box.top()),
                )
        self._fill_nodes(painter, self.scene)
        for node, box in boxes.items():
            self._draw_node(painter, self.scene, node, box)
        self._name_sides(painter, self.scene)
        self._draw_questions(painter, self.scene, [node for level in levels for node in level])

    def _fill_nodes(self, painter: QPainter, scene: Scene) -> None:
        learner, answers = scene.learner, scene.tree.answers[list(self.boxes)]
        colours = colours_of(learner, np.arange(learner.classes) if learner.classes else answers)
        for index, (box, answer) in enumerate(zip(self.boxes.values(), answers.tolist(), strict=True)):
            if not learner.classes:
                painter.fillRect(box, colours[index])
                self._draw_mean(painter, answer[0], box)
                continue
            left, top, width, height = box.left(), box.top(), box.width(), box.height()
            for share, colour in zip(answer, colours, strict=True):
                if share:
                    painter.fillRect(QRectF(left, top, share * width, height), colour)
                    left += share * width

    def _draw_node(self, painter: QPainter, scene: Scene, node: int, box: QRectF) -> None:
        learner, tree, is_chosen = scene.learner, scene.tree, node == scene.node
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(
            drawing.pen(theme.colours.weight, 2.5) if is_chosen else drawing.pen(theme.colours.muted, 1)
        )
        painter.drawRect(box)
        if int(tree.left[node]) not in self.boxes:
            text = f"{int(tree.rows[node]):,}" if tree.left[node] == LEAF else "⋮"
            at = QPointF(box.center().x(), box.bottom() + theme.px(8 * self._scale))
            if learner.classes and tree.left[node] == LEAF:
                named = f"ŷ = {learner.task.title(tree.answers[node].argmax())} ({text})"
                is_short = QFontMetricsF(theme.font(self._size)).horizontalAdvance(named) < self._room
                text = named if is_short else text
            draw_words(painter, at, text, size=self._size, room=self._room)

    def _name_sides(self, painter: QPainter, scene: Scene) -> None:
        """Beside the two nodes under the chosen question, if there is room."""
        sides = scene.learner.questions.sides(scene.tree, scene.node or 0)
        if all(side in self.boxes for side in sides) and self._room >= theme.px(MOST_WIDTH):
            for side, word, way in zip(sides, (_("yes"), _("no")), (-1, 1), strict=True):
                box = self.boxes[side]
                at = box.center() + QPointF(way * (box.width() / 2 + theme.px(20 * self._scale)), 0)
                draw_words(painter, at, word, size=self._size)

    def _draw_mean(self, painter: QPainter, mean: float, box: QRectF) -> None:
        """To as many digits as fit, if any do."""
        font = theme.font(self._size)
        texts = (number(float(f"{mean:.{digits}g}")) for digits in (4, 3, 2))
        fitting = (text for text in texts if QFontMetricsF(font).horizontalAdvance(text) < box.width() - 2)
        painter.setFont(font)
        painter.setPen(theme.colour(theme.colours.ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, next(fitting, ""))

    def _draw_questions(self, painter: QPainter, scene: Scene, nodes: list[int]) -> None:
        """Under each split, from the chosen one and the root on, wherever there is room."""
        font, taken = theme.font(11 * self._scale), list(self.boxes.values())
        metrics = QFontMetricsF(font)
        for node in sorted(nodes, key=lambda node: node != scene.node):
            if int(scene.tree.left[node]) not in self.boxes:
                continue
            box = self.boxes[node]
            words, sign, threshold = scene.learner.questions.at(scene.tree, node).rpartition(" ≤ ")
            words, uncut = (words, sign + threshold) if sign else (threshold, "")  # a number stays whole
            for width in QUESTION_WIDTHS:
                way = Qt.TextElideMode.ElideRight if sign else Qt.TextElideMode.ElideMiddle
                text = metrics.elidedText(words, way, theme.px(width * self._scale)) + uncut if width else "?"
                room = QRectF(0, 0, metrics.horizontalAdvance(text) + theme.px(8), theme.px(14 * self._scale))
                room.moveCenter(QPointF(box.center().x(), box.bottom() + theme.px(11 * self._scale)))
                if not any(map(room.intersects, taken)):
                    ink = theme.colours.weight if node == scene.node else theme.colours.ink
                    taken.append(
                        drawing.tag(
                            painter, room.center(), text, ink, QRectF(self.rect()), font=font, backing=1
                        )
                    )
                    break
