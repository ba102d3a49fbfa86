"""A table as read, before any column has a role."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from neuronscope.engine.arrays import Indices, Mask, Matrix, Vector, frozen
from neuronscope.engine.data.tables.cells import number_text
from neuronscope.engine.data.tables.options import ReadOptions
from neuronscope.engine.data.tables.phrases import listed
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import column_title

Codes = NDArray[np.int32]
MISSING = -1


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers in `values`, NaN where missing; or text as `codes` into `categories`, -1 where missing.

    The pair that does not apply is empty. `number` counts from 1, as in the file.
    """

    name: str
    number: int
    numeric: bool
    values: Vector
    categories: tuple[str, ...]
    codes: Codes
    # False where the file gives no name and `name` is made up.
    named: bool = True

    @property
    def title(self) -> str:
        return column_title(self.name)

    @cached_property
    def missing(self) -> Mask:
        return np.isnan(self.values) if self.numeric else np.equal(self.codes, MISSING)

    @cached_property
    def distinct(self) -> Vector:
        """The numbers that occur, in order."""
        values = np.unique(self.values)
        return frozen(values[~np.isnan(values)], np.float64)

    def text(self, row: int) -> str:
        if self.numeric:
            return "" if np.isnan(self.values[row]) else number_text(self.values[row])
        return "" if self.codes[row] == MISSING else self.categories[self.codes[row]]


@dataclass(frozen=True, eq=False)
class Table:
    """`lines` holds each row's line in the file, and `options` what was given or guessed.

    `written` holds the rows as written, a cell for each of `columns`: all rows of a table of up to
    10,000 rows and a million cells, and otherwise the first ones.
    """

    name: str
    columns: tuple[Column, ...]
    lines: Indices
    options: ReadOptions
    written: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    # The number of the label's column, where the format fixes it.
    declared_label: int | None = None
    # The numbers of the columns that the file marks as no features, and of those with formulas but no values.
    ignored: frozenset[int] = frozenset()
    uncomputed: frozenset[int] = frozenset()
    # So many rows at the end are for testing, and came from there.
    test_rows: int = 0
    test_file: str = ""
    # Where the first columns are those of one matrix, which a dataset may then take as it is.
    matrix: Matrix | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def head(self, rows: int = 100) -> tuple[tuple[str, ...], ...]:
        """The first rows as text, for a preview."""
        rest = range(len(self.written), min(rows, len(self)))
        return self.written[:rows] + tuple(tuple(column.text(row) for column in self.columns) for row in rest)

    def column(self, key: str | int) -> Column:
        """The column of this name, or of this number from 1."""
        wanted = str(key).strip()
        for spellings in self._spellings:
            if found := spellings.get(wanted) or spellings.get(loosely(wanted)):
                return found
        raise InputError(
            _("There is no column “{name}”. The columns are: {columns}.").format(
                name=wanted, columns=listed([f"{column.number} {column.name}" for column in self.columns])
            )
        )

    @cached_property
    def _spellings(self) -> tuple[dict[str, Column], ...]:
        return (
            {str(column.number): column for column in self.columns},
            {column.name: column for column in self.columns},
            {loosely(column.name): column for column in reversed(self.columns)},
        )


def loosely(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
