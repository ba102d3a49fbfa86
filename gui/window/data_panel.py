"""The built-in datasets, and the choice of classes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton

from neuronscope.engine.data import builtins
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.i18n import _
from neuronscope.gui.state.document import Document
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.class_choice import ClassChoice

TILE = 44, 34
TILES_IN_ROW = 4
BLANK = "blank"


class DataPanel(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self.datasets = controls.Choices(self)
        self.datasets.chosen.connect(partial(load_builtin, self.document))
        drawn = [name for name, builtin in BUILTINS.items() if not (builtin.real or builtin.numbers)]
        tiles = QGridLayout()
        tiles.setSpacing(theme.px(1))
        for index, name in enumerate([*drawn, BLANK]):
            tiles.addWidget(self.datasets.add(name, _tile(name)), *divmod(index, TILES_IN_ROW))
        measured = controls.row(gap=3)
        for name, builtin in BUILTINS.items():
            if builtin.real and not builtin.numbers:
                button = controls.tool_button(_(builtin.title), role="choice", hint=_(builtin.summary))
                button.setFont(theme.font(11.5))
                measured.addWidget(self.datasets.add(name, button))
        self.classes = ClassChoice(self)
        self.classes.paired.connect(lambda pair: self.document.set(_("choose classes"), classes=pair))
        self.classes.use_all.clicked.connect(self._use_all_classes)
        negative, positive = self.classes.pickers
        self._class_row = controls.holder(controls.row(negative, controls.label(_("vs"), "muted"), positive))
        for picker in self.classes.pickers:
            picker.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        opener = controls.tool_button(
            _("Open file…"), icon=icons.icon("open"), hint=_("A table or a saved experiment")
        )
        opener.clicked.connect(context.actions["open"].trigger)
        heading = controls.row(controls.label(_("Data"), "heading"), controls.STRETCH, opener)
        self.setLayout(
            controls.column(heading, tiles, measured, self._class_row, self.classes.use_all, gap=5)
        )

    def _use_all_classes(self, wanted: bool) -> None:
        self._shown = None
        self.document.edit(_("choose classes"), lambda experiment: experiment.with_all_classes(wanted))

    def refresh(self) -> None:
        experiment = self.document.experiment
        self.datasets.show_choice(experiment.origin.name if experiment.origin else None)
        if experiment is self._shown:
            return
        self._shown = experiment
        self._class_row.setVisible(len(experiment.data.classes) > 2 == len(experiment.classes))
        self.classes.show_experiment(experiment)


def load_builtin(document: Document, name: str) -> None:
    experiment = document.experiment
    if name == BLANK:
        document.restock(experiment.on_blank_plane())
    elif BUILTINS[name].real:  # importing scikit-learn can take a second
        document.load(_("Loading the data…"), lambda: experiment.with_builtin(Recipe(name)))
    else:
        document.restock(experiment.with_builtin(Recipe(name)))


def _tile(name: str) -> QToolButton:
    if name == BLANK:
        title, summary, data = _("Empty"), _("An empty plane, for points of your own."), builtins.blank()
    else:
        title, summary, data = _(BUILTINS[name].title), _(BUILTINS[name].summary), builtins.load(Recipe(name))
    button = controls.tool_button(title, icon=_thumbnail(data), role="tile", hint=summary)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setIconSize(QSize(*map(theme.px, TILE)))
    button.setFont(theme.font(11))
    button.setMinimumWidth(theme.px(TILE[0] + 6))
    return button


def _thumbnail(data: Dataset) -> QIcon:
    width, height = map(theme.px, TILE)
    pixmap = icons.blank_pixmap(width, height)
    with icons.painting(pixmap) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.colours.window))
        painter.drawRoundedRect(QRectF(0, 0, width, height), theme.px(5), theme.px(5))
        if not len(data):
            plus = icons.icon("add", theme.colours.faint)
            plus.paint(painter, 0, theme.px(7), width, theme.px(icons.SIZE))
            return QIcon(pixmap)
        places = np.column_stack([data.X, data.y])[:, :2]
        radius = theme.zoom * (3.2 if len(data) <= 4 else 1.9 if len(data) <= 30 else 1.1)
        margin = np.array([1.3, 1]) * (2 * radius + theme.px(2))
        shares = (places - places.min(axis=0)) / np.ptp(places, axis=0)
        pixels = margin + shares * ((width, height) - 2 * margin)
        for label in (0, 1):
            painter.setBrush(theme.colour(theme.colours.of_class(label)))
            for across, up in pixels[data.y == label].tolist():
                painter.drawEllipse(QPointF(across, height - up), radius, radius)
    return QIcon(pixmap)
