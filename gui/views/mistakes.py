"""The pictures that the model gets most wrong, beside the confusion matrix that counts them."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from neuronscope.engine.analysis import pictures
from neuronscope.engine.analysis.results import Results, usual_positive
from neuronscope.engine.data.pixels import side_of
from neuronscope.engine.data.problem import SHORT_TITLES
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import as_shown
from neuronscope.gui.plots.confusion import Cell, ConfusionMatrix
from neuronscope.gui.plots.picture_wall import Exhibit, Gallery
from neuronscope.gui.views.base.paced import PacedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout

MATRIX_HEIGHT, GALLERY_HEIGHT, SIDE_BY_SIDE = 200, 72, 520


class MistakesView(PacedView):
    """It speaks with the other views through the selection: one row, or all the rows of one cell."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cell: Cell | None = None  # to which the gallery is narrowed
        self._selected: frozenset[int] = frozenset()
        self.sets = controls.tabs(
            self, {name: _(title) for name, title in SHORT_TITLES.items()}, partial(self.keep, "mistakes-set")
        )
        self.note = Readout(theme.font(11.5))
        self.matrix, self.gallery = ConfusionMatrix(least_row=0), Gallery(_("The worst mistakes"))
        self.matrix.chosen.connect(self._choose_cell)
        self.gallery.chosen.connect(self._choose_row)
        self.gallery.resized.connect(self.refresh)
        self._both = controls.row(controls.Grows(self.matrix, 3), controls.Grows(self.gallery, 2), gap=8)
        sets = controls.row(*self.sets.by_key.values(), 8, self.note, gap=2)
        self.set_body(controls.column(sets, controls.Grows(self._both), gap=4))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_tall = self.height() >= theme.px(MATRIX_HEIGHT + GALLERY_HEIGHT + 32)
        is_beside = not is_tall or self.width() >= max(theme.px(SIDE_BY_SIDE), 1.3 * self.height())
        self._both.setDirection(
            QBoxLayout.Direction.LeftToRight if is_beside else QBoxLayout.Direction.TopToBottom
        )
        self.matrix.setVisible(self.height() >= theme.px(MATRIX_HEIGHT))

    def refresh(self) -> None:
        document, model = self.document, self.document.moment.model
        problem, parts = model.learner.problem, document.scored_parts
        if side_of(problem.data) is None or problem.data.targets:
            self.say(_("This view is for pictures that belong to classes, such as Digits."), applies=False)
            return
        if not self.has_points():
            return
        chosen = self._follow_selection()
        self.sets.show_choice(chosen)
        self.sets.offer(parts)
        part = document.affordable(parts[chosen])
        results = Results.of(model, part, usual_positive(document.run.experiment))
        names = [*map(as_shown, problem.classes)]
        if self._cell and max(self._cell) >= len(names):
            self._cell = None
        row = min(document.selection) if len(document.selection) == 1 else None
        lit = self._cell or results.cell_of(document.selection)
        counted = _(SHORT_TITLES[chosen]) if len(parts) > 1 else ""
        self.matrix.show_matrix(results.matrix, problem.classes, results.positive, lit, counted)
        places = pictures.worst(part, model.respond_to(part), self._cell)
        shown = places[: self.gallery.room]
        exhibits = [
            Exhibit(each, pictures.of_row(problem, each), f"{names[y]} → {names[said]}", y != said)
            for each, y, said in np.column_stack(
                [part.rows[shown], part.y[shown], results.predicted[shown]]
            ).tolist()
        ]
        self.gallery.show_exhibits(exhibits, row)
        if self._cell:
            note = f"{names[self._cell[0]]} → {names[self._cell[1]]}: {len(places):,}"
        else:
            note = _("{count:,} of {rows:,} wrong").format(count=len(places), rows=len(part))
        self.note.show_text(
            note if part is parts[chosen] else _("{note} (a sample)").format(note=note), "muted"
        )
        self.say(_("True class → answer, the highest loss first. Click a picture, or a cell to see its own."))

    def _follow_selection(self) -> str:
        """Gives the part to show. A cell that was clicked in Results narrows the gallery too."""
        document, parts = self.document, self.document.scored_parts
        if document.selection != self._selected:
            self._selected, self._cell = document.selection, None
            row = min(self._selected, default=-1)
            if len(self._selected) > 1 and (held := [name for name in parts if row in parts[name].rows]):
                self.memory["mistakes-set"], part = held[0], document.affordable(parts[held[0]])
                self._cell = Results.of(document.moment.model, part).cell_of(self._selected)
        return self.kept("mistakes-set", [name for name in ("validation", "test", "train") if name in parts])

    def _select(self, rows: frozenset[int]) -> None:
        self._selected = rows
        self.document.select(rows)
        self.refresh()

    def _choose_row(self, row: int) -> None:
        self._select(frozenset() if self.document.selection == {row} else frozenset({row}))

    def _choose_cell(self, actual: int, predicted: int) -> None:
        """Its worst picture is selected, and so shown large."""
        self._cell = None if self._cell == (actual, predicted) else (actual, predicted)
        self.refresh()
        self._select(frozenset(each.row for each in self.gallery.exhibits[: bool(self._cell)]))
