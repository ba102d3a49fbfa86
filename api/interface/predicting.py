"""New rows as a model takes them, and its classes as the user wrote them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuronscope.commands.running import note
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.data.tables import Table, memory
from neuronscope.engine.data.tables.cells import number_text, parse_number, tidy
from neuronscope.engine.data.tables.held_out import features_from
from neuronscope.engine.data.tables.phrases import listed
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _


class Spelling(NamedTuple):
    """What a dataset does not keep of the arrays that it was made from."""

    columns: tuple[str, ...] = ()  # all those of X, used or not
    labels: dict[str, Any] = {}  # noqa: RUF012, as it is never changed

    @classmethod
    def of(cls, problem: Problem, table: Table | None, given: Sequence[memory.Given]) -> "Spelling":
        if table is None:
            return cls()
        data = problem.data
        labels = [column for column in table.columns if column.name in (data.targets or (data.label,))]
        columns = tuple(column.name for column in table.columns if column not in labels)
        if data.targets:
            return cls(columns)
        cells = given[labels[0].number - 1].cells
        is_numeric = cells.dtype.kind in memory.NUMERIC
        values = labels[0].distinct.astype(cells.dtype) if is_numeric else memory.distinct_cells(cells)[0]
        return cls(columns, {tidy(memory.cell_text(value)): value for value in values})

    def classes(self, names: Sequence[str]) -> np.ndarray:
        """
        >>> Spelling().classes(["-1", "1"]), Spelling().classes(["rest", "1"]).tolist()
        (array([-1,  1]), ['rest', 1])
        """
        values = [self.labels.get(name, _as_value(name)) for name in names]
        is_mixed = len({isinstance(value, str) for value in values}) > 1
        return np.array(values, dtype=object if is_mixed else None)


def _as_value(name: str) -> Any:
    if (number := parse_number(name, ".")) is None or number_text(number) != name:
        return {"True": True, "False": False}.get(name, str(name))
    return int(number) if number.is_integer() else number


def points_from(X: Any, problem: Problem, spelling: Spelling) -> Floats:
    """Columns are matched by name where both sides have names, and otherwise by place."""
    sources = problem.data.sources
    needed = list(dict.fromkeys(sources[feature] for feature in problem.preparation.features))
    if hasattr(X, "to_dict") and X.ndim == 1 and set(needed) <= set(X.index):  # one row of a DataFrame
        X = X.to_dict()
    if not memory.has_names(X):
        X = _as_rows(memory.as_array(X, "X"), len(needed))
        if not len(X) or (X.dtype.kind in memory.NUMERIC and X.shape[1] == len(problem.features)):
            return _checked(np.asarray(X, np.float64).reshape(-1, len(problem.features)), problem)
    columns = memory.columns_of(X, "X")
    names = memory.names_of(columns)
    is_nameless = all(name == f"x{place}" for place, name in enumerate(needed, 1))
    if not any(isinstance(each.key, str) for each in columns) or (is_nameless and {*needed} - {*names}):
        orders = needed, spelling.columns, list(dict.fromkeys(sources))
        names = next((list(order) for order in orders if len(order) == len(columns)), [])
        if not names:
            message = _("Each row needs {count:,} values ({names}), not {found:,}.")
            raise InputError(message.format(count=len(needed), names=listed(needed), found=len(columns)))
    table = memory.table_of("X", names, columns)
    found = {column.name: column for column in table.columns}
    if absent := [name for name in needed if name not in found]:
        message = _("X lacks columns that the model needs: {absent}. Its own are: {columns}.")
        raise InputError(message.format(absent=listed(absent), columns=listed(list(found))))
    texts = {sources[group[0]] for group in problem.data.one_hot}
    for column in (found[name] for name in needed if name not in texts):
        if not column.numeric and not column.missing.all():
            raise InputError(
                _("Column “{column}” holds text, where the model needs numbers.").format(column=column.title)
            )
    points = features_from(problem.data, {name: found[name] for name in needed}, table, unseen := list[str]())
    if unseen:
        note(_("Some text was not in the training data, and counts as none of the known values."))
    return _checked(points[:, problem.preparation.features], problem)


def _as_rows(X: np.ndarray, width: int) -> np.ndarray:
    """A flat list or a lone picture is one row. For a model of one feature, a flat list is a column."""
    if X.ndim < 2 or (X.size == width and X.shape[-1] > 1):
        return X.reshape(-1, 1 if width == 1 else max(X.size, 1))
    return X.reshape(len(X), X[:1].size)


def _checked(points: Floats, problem: Problem) -> Floats:
    points = problem.filled(points)
    if points.min(initial=0) >= -LARGEST_VALUE and points.max(initial=0) <= LARGEST_VALUE:
        return points
    for row, column in np.argwhere(np.isnan(points))[:1]:
        message = _(
            "Row {row:,} has a gap in “{column}”, and training filled none. Fill it, or leave the row out."
        )
        raise InputError(message.format(row=row + 1, column=problem.features[column]))
    raise InputError(_("Values must lie within ±{limit:g}.").format(limit=LARGEST_VALUE))
