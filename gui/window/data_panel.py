"""The built-in datasets, and the choice of classes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from neuronscope.engine.data import builtins
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.i18n import _
from neuronscope.gui.plots import drawing
from neuronscope.gui.state.document import Document
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.class_choice import ClassChoice

TILE = 44, 34
TILES_IN_ROW = 4
BLANK, BLANK_FOR_NUMBERS = "blank", "blank-numbers"


class DataPanel(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self.datasets = controls.Choices(self)
        self.datasets.chosen.connect(partial(load_builtin, self.document))
        titles = {"classes": _("Classification"), "numbers": _("Regression")}
        self.tasks = controls.tabs(self, titles, self._show_shelf)
        hints = _("Data for predicting a class"), _("Data for predicting a number")
        for button, hint in zip(self.tasks.by_key.values(), hints, strict=True):
            button.setFont(theme.font(12))
            button.setToolTip(controls.tip(hint))
        self._shelves: dict[str, QWidget] = {}
        self._shelf_box = controls.column()
        self._loads: object = None
        self.classes = ClassChoice(self)
        self.classes.paired.connect(lambda pair: self.document.set(_("choose classes"), classes=pair))
        self.classes.use_all.clicked.connect(self._use_all_classes)
        negative, positive = self.classes.pickers
        self._class_row = controls.holder(controls.row(negative, controls.label(_("vs"), "muted"), positive))
        for picker in self.classes.pickers:
            picker.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        opener = controls.tool_button(
            _("Open file…"),
            context.actions["open"].trigger,
            icon=icons.icon("open"),
            hint=_("A table, a saved experiment, or your own program"),
        )
        heading = controls.row(controls.label(_("Data"), "heading"), controls.STRETCH, opener)
        self.setLayout(
            controls.column(
                heading,
                controls.row(*self.tasks.by_key.values(), controls.STRETCH, gap=2),
                self._shelf_box,
                self._class_row,
                self.classes.use_all,
                gap=5,
            )
        )

    def _show_shelf(self, task: str) -> None:
        """Only its own built-ins show, and are made when they first do."""
        if task not in self._shelves:
            self._shelves[task] = self._shelf(for_numbers=task == "numbers")
            self._shelf_box.addWidget(self._shelves[task])
        for each, shelf in self._shelves.items():
            shelf.setVisible(each == task)
        self.tasks.show_choice(task)

    def _shelf(self, *, for_numbers: bool) -> QWidget:
        names = [name for name, builtin in BUILTINS.items() if builtin.numbers == for_numbers]
        drawn = [name for name in names if not BUILTINS[name].real]
        tiles, measured = QGridLayout(), controls.row(gap=3)
        tiles.setSpacing(theme.px(1))
        for index, name in enumerate([*drawn, BLANK_FOR_NUMBERS if for_numbers else BLANK]):
            tiles.addWidget(self.datasets.add(name, _tile(name)), *divmod(index, TILES_IN_ROW - for_numbers))
        for name in names:
            if (builtin := BUILTINS[name]).real:
                button = controls.tool_button(_(builtin.title), role="choice", hint=_(builtin.summary))
                button.setFont(theme.font(11.5))
                measured.addWidget(self.datasets.add(name, button))
        return controls.holder(controls.column(tiles, measured, gap=5))

    def _use_all_classes(self, wanted: bool) -> None:
        self._shown = None
        self.document.edit(_("choose classes"), lambda experiment: experiment.with_all_classes(wanted))

    def refresh(self) -> None:
        experiment = self.document.experiment
        task = "numbers" if experiment.data.targets else "classes"
        if (self.document.loads, task) != self._loads:
            self._loads = self.document.loads, task
            self._show_shelf(task)
        self.datasets.show_choice(experiment.origin.name if experiment.origin else None)
        if experiment is self._shown:
            return
        self._shown = experiment
        self._class_row.setVisible(len(experiment.data.classes) > 2 == len(experiment.classes))
        self.classes.show_experiment(experiment)


def load_builtin(document: Document, name: str) -> None:
    experiment = document.experiment
    if name in (BLANK, BLANK_FOR_NUMBERS):
        if bool(experiment.data.targets) != (name == BLANK_FOR_NUMBERS):
            experiment = experiment.with_builtin(Recipe("blobs" if name == BLANK else "line"))
        document.restock(experiment.on_blank_plane())
    elif BUILTINS[name].real:  # importing scikit-learn can take a second
        document.load(_("Loading the data…"), lambda: experiment.with_builtin(Recipe(name)))
    else:
        document.restock(experiment.with_builtin(Recipe(name)))


def _tile(name: str) -> QToolButton:
    if name in (BLANK, BLANK_FOR_NUMBERS):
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
        drawing.plate(painter, QRectF(0, 0, width, height), theme.colour(theme.colours.window))
        if not len(data):
            plus = icons.icon("add", theme.colours.faint)
            plus.paint(painter, 0, theme.px(7), width, theme.px(icons.SIZE))
            return QIcon(pixmap)
        places = np.column_stack([data.X, data.y])[:, :2]
        is_sparse = len(data) <= 30 and not data.targets
        radius = theme.zoom * (3.2 if len(data) <= 4 else 1.9 if is_sparse else 1.1)
        margin = np.array([1.3, 1]) * (2 * radius + theme.px(2))
        shares = (places - places.min(axis=0)) / np.ptp(places, axis=0)
        pixels = margin + shares * ((width, height) - 2 * margin)
        # Numbers that do not go up are coloured by their sign.
        labels = data.y[:, 0] > 0 if data.targets else data.y
        is_graph = data.targets and len(data.features) == 1
        for label in (0, 1):
            painter.setBrush(
                theme.colour(theme.colours.chosen if is_graph else theme.colours.of_class(label))
            )
            for across, up in pixels[labels == label].tolist():
                painter.drawEllipse(QPointF(across, height - up), radius, radius)
    return QIcon(pixmap)
