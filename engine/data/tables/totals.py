"""Finds rows that sum up other rows."""

import re
from collections.abc import Sequence

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.tables.cells import folded
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.table import Column

_SUM = r"(grand|sub-?)?totals?|sum|gesamt|summe|합계|총계|소계|총합|합|계|전체"
_STATISTIC = r"average|avg|mean|median|min|max|count|std|stdev|sd|평균|표준편차|최대값?|최소값?|최댓값|최솟값"
_SUMMARY = re.compile(rf"({_SUM}|{_STATISTIC}):?")
_LAST_ROWS = 8
_FEW_TEXTS = 50_000


@np.errstate(over="ignore", invalid="ignore")  # huge values are refused later, in words
def find_totals(grid: Grid, columns: Sequence[Column]) -> list[int]:
    """A word alone proves nothing, since “average” may be a class: the row has to differ from data too."""
    numeric = [column.values for column in columns if column.numeric]
    totals: list[int] = []
    for row, column in sorted(_marked_rows(grid, columns).items()):
        since = max((total + 1 for total in totals if total < row - 1), default=0)
        spans = [np.setdiff1d(np.arange(start, row), totals, assume_unique=True) for start in {0, since}]
        at_end = row >= grid.size - _LAST_ROWS
        if (
            column.numeric
            or grid.layout.numeric[column.number - 1]
            or (at_end and any(other.missing[row] and other.missing.sum() <= _LAST_ROWS for other in columns))
            or (at_end and row - 1 in totals)
            or any(_summarises(numeric, span, row) for span in spans)
        ):
            totals.append(row)
    last = grid.size - 1
    if last not in totals and _is_bare_total(columns, last):
        totals.append(last)
    return totals


def _marked_rows(grid: Grid, columns: Sequence[Column]) -> dict[int, Column]:
    """Rows with a word such as “Total”, in a column where that word is rare."""
    marked: dict[int, Column] = {}
    for column in columns:
        raw = grid.columns[column.number - 1]
        texts = list(raw.texts)
        # Among very many texts, only the newest can be those of the last rows.
        first = 0 if len(texts) <= _FEW_TEXTS else len(texts) - _LAST_ROWS
        words = [
            code
            for code, text in enumerate(texts[first:], first)
            if not text[-1:].isdigit() and _SUMMARY.fullmatch(folded(text))
        ]
        if words:
            rows, codes = raw.coded_rows()
            for word in words:
                found = rows[codes == word]
                if len(found) <= min(100, max(1, grid.size // 4)):
                    marked |= dict.fromkeys(found.tolist(), column)
    return marked


def _summarises(numeric: Sequence[Floats], span: np.typing.NDArray[np.int64], row: int) -> bool:
    """Whether most of the row's numbers are the sums, or the means, of these rows."""
    filled = [values for values in numeric if not np.isnan(values[row])]
    if len(span) < 2 or not filled:
        return False
    sums = np.array([np.nansum(values[span]) for values in filled])
    counts = np.array([max(1, np.count_nonzero(~np.isnan(values[span]))) for values in filled])
    found = np.array([values[row] for values in filled])
    if 2 * np.isclose(found, sums, rtol=1e-3, atol=0).sum() >= len(filled):
        return True
    at_end = row >= len(filled[0]) - _LAST_ROWS
    return bool(at_end and 2 * np.isclose(found, sums / counts, rtol=5e-3, atol=0).sum() > len(filled))


def _is_bare_total(columns: Sequence[Column], last: int) -> bool:
    """A last row with no word in it, whose every number is the sum of its column."""
    filled = [column.values for column in columns if column.numeric and not column.missing[last]]
    if last < 5 or len(filled) < 2:
        return False
    telling = 0
    for values in filled:
        if not np.isclose(values[last], np.nansum(values[:last]), rtol=1e-6, atol=0):
            return False
        telling += bool(
            np.count_nonzero(np.nan_to_num(values[:last])) > 2 and values[last] not in values[:last]
        )
    return telling >= 2
