"""Starting weights as a grid for each layer: a row for each neuron, its weights and then its bias."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import OutMatrix
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.parsing import parse_number, parse_numbers
from neuronscope.engine.notation import class_title, column_title, own_name, subscript


class Grid(NamedTuple):
    title: str
    rows: list[str]
    columns: list[str]
    values: OutMatrix

    def put(self, text: str, row: int, column: int) -> None:
        self.values[row, column] = parse_number(text)


class Start:
    """The grids are views of `values`, which is in the order that the setting `init` takes."""

    def __init__(self, learner: Learner) -> None:
        names, network = learner.problem.input_names, learner.able(Network)
        sizes = tuple(network.sizes) if network else (len(names), 1)
        self.values = learner.parameters(learner.start()).copy()
        self.grids: list[Grid] = []
        letter = "x" if network else "w"
        sources = [
            f"{letter}{subscript(j)} {column_title(own_name(name))}".strip()
            for j, name in enumerate(names, 1)
        ]
        rest = self.values
        for layer, neurons in enumerate(sizes[1:], 1):
            own, rest = np.split(rest, [neurons * (len(sources) + 1)])
            is_last = layer == len(sizes) - 1
            units = [f"h{subscript(k + 1)}" for k in range(neurons)]
            if is_last:
                titled = class_title if learner.task.able(Classification) else column_title
                units = list(map(titled, learner.task.output_names(neurons))) if network else [""]
            title = _("Output layer") if is_last else _("Hidden layer {number}").format(number=layer)
            self.grids.append(
                Grid(title * (len(sizes) > 2), units, [*sources, "b"], own.reshape(neurons, -1))
            )
            sources = units

    def paste(self, text: str, grid: Grid, row: int, column: int) -> None:
        """A block goes in from this cell on. All the numbers of the model, or of the grid, fill it."""
        lines = [
            numbers for line in text.replace("],", "\n").splitlines() if (numbers := parse_numbers(line))
        ]
        flat, widths, room = np.concatenate([[], *lines]), set(map(len, lines)), grid.values[row:, column:]
        if len(flat) == len(self.values) and (len(self.grids) > 1 or len(lines) == 1 or widths == {1}):
            self.values[:] = flat
        elif len(widths) == 1 and len(lines) <= len(room) and len(lines[0]) <= room.shape[1]:
            room[: len(lines), : len(lines[0])] = lines
        elif len(flat) == grid.values.size and len(lines) == 1:
            grid.values[:] = flat.reshape(grid.values.shape)
        elif len(widths) > 1:
            raise InputError(_("The pasted lines do not all have as many numbers."))
        elif lines:
            message = _(
                "The pasted block is {rows} × {columns}, but from this cell there is room for "
                "{free_rows} × {free_columns}. Each row is one neuron."
            )
            free = {"free_rows": len(room), "free_columns": room.shape[1]}
            raise InputError(message.format(rows=len(lines), columns=len(lines[0]), **free))
