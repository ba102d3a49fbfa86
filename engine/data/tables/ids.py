"""Tells row ids from measurements."""

import re

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.tables.table import Column, Table

FEWEST_ROWS = 20
_SAMPLE = 20_000
_ID_NAME = re.compile(
    r"(?i:(.*[\s_.-])?(id|uid|uuid)|id[\s_.-].*|unnamed: 0(\.\d)?|row[\s_.]?(names?|number|num|no|id)"
    r"|(passenger|customer|user|student|patient|sample)id|sample[\s_]code[\s_]number)"
    r"|.*[a-z](Id|ID)|.*(번호|아이디|[가-힣]ID)|학번|사번|순번|연번"
)
# These also name measurements, so the values must agree.
_COUNTER_NAME = re.compile(
    r"(?i)(.*[\s_.])?(no|nr)\.?|#|№|index|idx|row|obs|case|serial|num|number|seq|sample|instance|\.\.\.1"
)


@np.errstate(over="ignore", invalid="ignore")  # huge values are refused later, in words
def is_row_id(column: Column, table: Table) -> bool:
    if column.named and _ID_NAME.fullmatch(column.name):
        return True
    first = column is table.columns[0]
    # pandas and R leave the name of the row names empty.
    nameless = first and not column.named and any(other.named for other in table.columns)
    marked = nameless or (column.named and bool(_COUNTER_NAME.fullmatch(column.name)))
    if not column.numeric or not (first or marked):
        return False
    values = column.values[:_SAMPLE][~column.missing[:_SAMPLE]]
    if not len(values) or (values % 1).any() or values.min() < 0:
        return False
    if len(np.unique(values)) < 0.9 * len(values):
        return False
    if marked:
        return True
    # Beside nothing but a label, even 1, 2, 3 is the measurement.
    if len(table) < FEWEST_ROWS or len(table.columns) < 3:
        return False
    if column.named:
        return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return _counts_rows(values, len(table)) or _looks_issued(values)


def _counts_rows(values: Floats, rows: int) -> bool:
    """Whether the values are the rows' numbers, in any order and with few gaps."""
    in_order = bool((np.diff(values) == 1).all())
    return in_order or bool(values.min() <= 0.1 * rows and values.max() <= 1.1 * rows)


def _looks_issued(values: Floats) -> bool:
    """Long serial numbers are not round, and come in order or in clumps. Measurements spread out."""
    if np.median(values) < 100_000 or np.mean(values % 10 == 0) > 0.5:
        return False
    low, high = np.percentile(values, [25, 75])
    clumped = np.median(np.diff(np.unique(values))) < 0.2 * (high - low) / len(values)
    return bool(clumped or np.mean(np.diff(values) > 0) > 0.75)
