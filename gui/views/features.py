"""A look at the data: each feature's spread, the size of each class, and which features are used."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QSizePolicy

from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.data.spread import Spread, spread_of
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import class_title, column_title, feature_title, number
from neuronscope.gui.plots.boxes import BoxPlot
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.spare import Spare

TICK = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class FeaturesView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._problem: Problem | None = None
        self._names: tuple[str, ...] = ()
        self._worker: Worker[None] = Worker(self.document.jobs, self)
        self.as_given, self.scaled = BoxPlot(_("As given")), BoxPlot(_("After standard scaling"))
        self.features = QListWidget()
        self.features.setAccessibleName(_("Features in use"))
        self.features.setUniformItemSizes(True)
        self.features.setProperty("role", "field")
        self.features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.features.itemChanged.connect(self._choose)
        self.counts = controls.TextBox(readOnly=True)
        self._heading = controls.label(role="heading")
        every = controls.tool_button(
            _("All"), partial(self._use, None), role="tab", hint=_("Use every feature")
        )
        hint = _("Use only the feature that is selected in the list")
        first = controls.tool_button(_("Only selected"), self._use_selected, role="tab", hint=hint)
        self.swap = controls.icon_button("flip", _("Swap the classes"), self._swap)
        lower = QGridLayout()
        lower.setContentsMargins(0, 0, 0, 0)
        lower.setHorizontalSpacing(theme.px(8))
        lower.setVerticalSpacing(theme.px(2))
        choice = controls.row(controls.label(_("Features"), "heading"), controls.STRETCH, every, first, gap=0)
        classes = controls.row(self._heading, controls.STRETCH, self.swap)
        for column, (heading, box) in enumerate(((choice, self.features), (classes, self.counts))):
            box.setMinimumHeight(theme.px(48))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            lower.addLayout(heading, 0, column)
            lower.addWidget(box, 1, column)
            lower.setColumnStretch(column, 1)
        lower.setRowStretch(1, 1)
        foot = controls.holder(lower)
        foot.setMaximumHeight(theme.px(150))
        for plot in (self.as_given, self.scaled):
            plot.setMinimumHeight(theme.px(84))
        caption = controls.caption(
            _("A box holds the middle half of a feature's training values; its line, all of them.")
        )
        parts = controls.Grows(self.as_given), controls.Grows(self.scaled), controls.Grows(foot)
        self.setLayout(controls.column(Spare(caption, 400), *parts, gap=2))

    def _swap(self) -> None:
        self.document.set(_("choose classes"), classes=self.document.experiment.classes[::-1])

    def _use(self, features: tuple[int, ...] | None) -> None:
        self.document.set(_("choose features"), features=features)

    def _use_selected(self) -> None:
        self._use((max(self.features.currentRow(), 0),))

    def _choose(self) -> None:
        ticked = [self.features.item(row).checkState() == TICK[True] for row in range(self.features.count())]
        chosen = tuple(np.flatnonzero(ticked).tolist())
        self._problem = None
        self._use(None if all(ticked) else chosen)

    def refresh(self) -> None:
        problem = self.document.run.learner.problem
        if problem is self._problem:
            return
        self._problem = problem
        self._show_features(problem.data.features, set(self.document.experiment.features))
        classes = problem.task.able(Classification)
        self._heading.setText(_("Classes") if classes else _("Target"))
        self.counts.setAccessibleName(_("Rows of each class") if classes else _("Target"))
        self.swap.setVisible(bool(classes))
        names = classes.names if classes else ()
        self.counts.setPlainText(
            "\n".join(_counts(problem, *each) for each in enumerate(names)) or _about_targets(problem)
        )
        self.swap.setEnabled(len(names) == 2)
        if len(problem.train):
            self._worker.start(lambda: (problem.features, spread_of(problem)), self._show_spread)
        else:
            self._worker.cancel()
            self._show_spread(((), Spread(np.empty((5, 0)), np.empty((5, 0)))))

    def _show_features(self, names: tuple[str, ...], used: set[int]) -> None:
        self.features.blockSignals(True)
        if names != self._names:
            self._names = names
            self.features.clear()
            for name in names:
                QListWidgetItem(feature_title(name), self.features)
        for row in range(len(names)):
            self.features.item(row).setCheckState(TICK[row in used])
        self.features.blockSignals(False)

    def _show_spread(self, found: tuple[tuple[str, ...], Spread]) -> None:
        names, spread = found
        self.as_given.show_boxes(names, spread.as_given, name_widest=True)
        self.scaled.show_boxes(names, spread.scaled, name_widest=False)


def _counts(problem: Problem, place: int, name: str) -> str:
    words = {
        "train": _("{count:,} train"),
        "validation": _("{count:,} validation"),
        "test": _("{count:,} test"),
    }
    counts = (words[key].format(count=np.sum(part.y == place)) for key, part in problem.parts.items())
    unbroken = (count.replace(" ", "\xa0") for count in counts)
    return f"{class_title(name)}: {', '.join(unbroken) or 0}"


def _about_targets(problem: Problem) -> str:
    """On the training rows."""
    if not len(problem.train):
        return ""
    text = _("{name}\nfrom {low} to {high}\nmean {mean}\ndeviation {deviation}")
    return "\n\n".join(
        text.format(
            name=column_title(name),
            low=number(y.min()),
            high=number(y.max()),
            mean=number(y.mean()),
            deviation=number(y.std() if np.ptp(y) else 0),
        )
        for name, y in zip(problem.data.targets, problem.train.y.T, strict=True)
    )
