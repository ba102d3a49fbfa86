"""Excel workbooks, xlsx and xls."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.assembly import assemble
from neuronscope.engine.data.tables.cells import Kind, kind_of, number_text
from neuronscope.engine.data.tables.delimited import take_sample
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.layout import SAMPLE_ROWS, Row, find_layout, is_blank
from neuronscope.engine.data.tables.options import ReadOptions, find_sheet
from neuronscope.engine.data.tables.phrases import listed, uncomputed
from neuronscope.engine.data.tables.table import Table
from neuronscope.engine.data.tables.xlsx_size import Survey, damaged, survey_sheets
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report, stage

# A number to which `_text` has added a fourth decimal.
_PADDED = re.compile(r"^(-?\d+[.,]\d\d[1-9])0$")


def read_workbook(name: str, data: bytes, options: ReadOptions) -> Table:
    with stage(0, 0.2):
        book, surveys = _open(data)
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        with stage(0.2, 0.2):
            sheet = _guess_sheet(book, _visible(book) or names, surveys)
    else:
        sheet = _load(book, find_sheet(names, options.sheet), surveys)
    with stage(0.2, 0.9):
        rows = _rows(sheet, options.decimal or ".")
        sample = take_sample(rows, options.header)
        if not sample:
            message = _("The sheet “{sheet}” is empty. Choose another with --sheet: {sheets}.")
            raise InputError(message.format(sheet=sheet.name, sheets=listed(names)))
        grid = Grid(find_layout(sample, options.header), sheet.height, options.decimal)
        grid.add_rows(chain(sample, rows))
    with stage(0.9, 1):
        table = assemble(name, grid, ReadOptions(sheet=sheet.name, decimal=options.decimal))
    survey = surveys.get(sheet.name, Survey())
    notes = (*table.notes, *_unseen_notes(table, survey))
    if len(names) > 1:
        message = _("The sheet “{sheet}” is read. --sheet chooses among: {sheets}.")
        notes = (message.format(sheet=sheet.name, sheets=listed(names)), *notes)
    written = tuple(tuple(_PADDED.sub(r"\1", cell) for cell in cells) for cells in table.written)
    return replace(
        table, sheets=tuple(names), notes=notes, written=written, uncomputed=frozenset(survey.uncomputed)
    )


def visible_sheets(data: bytes) -> Iterator[Iterator[Row]]:
    """The rows of each, as text."""
    book, surveys = _open(data)
    for name in _visible(book):
        yield _rows(_load(book, name, surveys), ".")


def _open(data: bytes) -> tuple[CalamineWorkbook, dict[str, Survey]]:
    surveys = survey_sheets(data) if data.startswith(b"PK") else {}
    with _clear_errors():
        return CalamineWorkbook.from_filelike(io.BytesIO(data)), surveys


def _visible(book: CalamineWorkbook) -> list[str]:
    wanted = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == wanted]


def _unseen_notes(table: Table, survey: Survey) -> Iterator[str]:
    if lines := sorted(survey.hidden_rows.intersection(table.lines.tolist())):
        yield _("Rows that are hidden in the sheet are read too: {lines}.").format(lines=listed(lines))
    titles = {column.number: column.title for column in table.columns}
    if names := [title for number, title in titles.items() if number in survey.hidden_columns]:
        yield _("Columns that are hidden in the sheet are read too: {columns}.").format(columns=listed(names))
    if survey.uncomputed:
        yield uncomputed(listed([titles.get(number, number) for number in sorted(survey.uncomputed)]))


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InputError(_("The workbook has a password. Save a copy without one.")) from None
    except (CalamineError, OSError):
        raise damaged() from None
    except BaseException as error:
        # Some damage makes the Rust library panic, and that exception's class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise damaged() from None
        raise


def _load(book: CalamineWorkbook, name: str, surveys: dict[str, Survey]) -> CalamineSheet:
    try:
        limits.check_shape(*surveys.get(name, Survey()).shape)
    except InputError as error:
        raise InputError(_("Sheet “{sheet}”: {problem}").format(sheet=name, problem=error)) from None
    with _clear_errors():
        return book.get_sheet_by_name(name, load_merged_cells=True)


def _guess_sheet(book: CalamineWorkbook, names: list[str], surveys: dict[str, Survey]) -> CalamineSheet:
    """The first sheet that is not far poorer than another, as notes and code books are."""
    best, best_worth = None, 0.0
    for name in names:
        report()
        rows, columns = surveys[name].shape if name in surveys else (SAMPLE_ROWS, limits.MAX_COLUMNS)
        if best is not None and min(rows, SAMPLE_ROWS) * min(columns, 20) <= 4 * best_worth:
            continue
        sheet = _load(book, name, surveys)
        head = islice(_rows(sheet, "."), SAMPLE_ROWS)
        cells = [cell for row in head for cell in [cell for cell in row.cells if cell][:20]]
        worth = sum(1 if kind_of(cell) is Kind.NUMBER else 0.25 for cell in cells)
        if best is None or worth > (4 if best_worth > 8 else 1) * best_worth:
            best, best_worth = sheet, worth
    if best is None:
        raise damaged()
    return best


def _rows(sheet: CalamineSheet, decimal: str) -> Iterator[Row]:
    if sheet.start is None or sheet.end is None:
        return
    limits.check_shape(0, sheet.end[1] + 1)
    # The library starts at the sheet's first row, but at the first column in use.
    margin = [""] * sheet.start[1]
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    # The first and last line, and the column, of each cell that is merged down over several rows.
    ranges = sorted(sheet.merged_cell_ranges, reverse=True)
    merges = [(top + 1, bottom + 1, column) for (top, column), (bottom, _right) in ranges if bottom > top]
    # For each column under a merged cell: the last line that it covers, and its text.
    covering: dict[int, tuple[int, str]] = {}
    for line, values in enumerate(rows, 1):
        if line % 128 == 0:
            report(line / (sheet.end[0] + 1))
        if values.count("") < len(values):
            cells = margin + [_text(value, decimal) for value in values]
            while merges and merges[-1][0] <= line:
                top, bottom, column = merges.pop()
                if top == line and column < len(cells):
                    covering[column] = bottom, cells[column]
            for column, (bottom, text) in covering.items():
                if line <= bottom:
                    cells[column] = text
            if not is_blank(cells):
                yield Row(line, cells)


def _text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        text = number_text(value)
        # A stored 1.234 is beyond doubt, and a fourth decimal keeps it from looking like thousands.
        return (text + "0" if text[-4:-3] == "." else text).replace(".", decimal)
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)
