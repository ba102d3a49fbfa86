"""The dataset's rows with what the model makes of each, on screen and as CSV."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.problem import PART_TITLES
from neuronscope.engine.files import as_cell, write_csv
from neuronscope.engine.models.learner import Model
from neuronscope.engine.progress import report

SET_NAMES = (*PART_TITLES, "")
TEST, UNUSED = SET_NAMES.index("test"), SET_NAMES.index("")
BLOCK_ROWS = 2048


class PointTable:
    """Built once for a problem, and asked about any model of it."""

    def __init__(self, model: Model) -> None:
        self.problem = problem = model.learner.problem
        self.sets = np.full(len(problem.data), UNUSED, np.int8)
        self._labels = problem.task.blank(len(problem.data))
        for name, part in problem.parts.items():
            self.sets[part.rows], self._labels[part.rows] = SET_NAMES.index(name), part.y

    def figures(self, model: Model, rows: Indices, *, covers_test: bool = False) -> Floats:
        """z, output, loss, whether it is wrong, and each target's ŷ; NaN for a covered or unused row."""
        targets = len(self.problem.data.targets)
        figures = np.full((len(rows), 4 + targets), np.nan)
        used = ~np.isin(self.sets[rows], (UNUSED, TEST) if covers_test else UNUSED)
        if used.any():
            labels = self._labels[rows[used]]
            response = model.respond(self.problem.points(rows[used]), labels)
            wrong = self.problem.task.wrong(response.predicted, labels)
            predicted = [response.predicted] if targets else []
            figures[used] = np.column_stack([response.z, response.output, response.loss, wrong, *predicted])
        return figures

    def shown(self, model: Model, rows: Indices, *, covers_test: bool) -> Floats:
        """As on screen, where for numbers each target's ŷ and e take the place of z and the output."""
        found, data = self.figures(model, rows, covers_test=covers_test), self.problem.data
        return (
            np.hstack([found[:, 4:], data.y[rows] - found[:, 4:], found[:, 2:4]]) if data.targets else found
        )


def export_points(model: Model, path: Path, *, with_figures: bool) -> None:
    table, data = PointTable(model), model.learner.problem.data
    classes = [as_cell(name) for name in data.classes]

    def lines() -> Iterator[Sequence[object]]:
        yield [
            *map(as_cell, (*data.features, *(data.targets or [data.label]))),
            *(["set", "z", "output", "loss"] if with_figures else []),
        ]
        for start in range(0, len(data), BLOCK_ROWS):
            report(start / len(data))
            rows = np.arange(start, min(start + BLOCK_ROWS, len(data)))
            figures = table.figures(model, rows)[:, :3].tolist() if with_figures else []
            for index, (row, values) in enumerate(
                zip(rows.tolist(), data.values(rows).tolist(), strict=True)
            ):
                more = [SET_NAMES[table.sets[row]], *_cells(figures[index])] if with_figures else []
                label = data.y[row].tolist() if data.targets else [classes[data.y[row]]]
                yield [*_cells(values), *label, *more]

    write_csv(path, lines(), names=(*data.features, *data.classes, data.label))


def _cells(values: list[float]) -> list[float | str]:
    return ["" if math.isnan(value) else value for value in values]
