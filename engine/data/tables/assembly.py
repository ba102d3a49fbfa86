"""Turns a filled grid into a table, with a note on everything that was passed over."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuronscope.engine.arrays import frozen
from neuronscope.engine.data.tables.columns import type_columns
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.layout import no_rows
from neuronscope.engine.data.tables.options import ReadOptions
from neuronscope.engine.data.tables.phrases import listed
from neuronscope.engine.data.tables.table import Table
from neuronscope.engine.data.tables.totals import find_totals
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.notation import Routine
from neuronscope.engine.progress import stage


def assemble(name: str, grid: Grid, options: ReadOptions) -> Table:
    if not grid.size:
        raise InputError(_("There are no rows of data.")) if grid.layout.declared else no_rows()
    with stage(0, 0.8):
        typed = type_columns(grid, options)
    totals = [] if grid.layout.declared else find_totals(grid, typed.columns)
    total_lines = grid.lines[totals].tolist()
    if totals:
        grid.drop(totals)
        with stage(0.8, 1):
            typed = type_columns(grid, options)
    if not grid.size or not typed.columns:
        raise no_rows()
    places = [column.number - 1 for column in typed.columns]
    return Table(
        name=name,
        columns=typed.columns,
        lines=frozen(grid.lines, np.int64),
        options=replace(options, decimal=typed.decimal, header=grid.layout.header_line),
        written=tuple(tuple(cells[place].strip() for place in places) for cells in grid.written),
        notes=(*grid.layout.notes, *_layout_notes(grid, total_lines), *typed.notes),
        declared_label=grid.layout.label if grid.layout.label in [place + 1 for place in places] else None,
        ignored=grid.layout.ignored,
    )


def _layout_notes(grid: Grid, totals: Sequence[int]) -> list[str]:
    notes: list[str] = []
    if grid.layout.header_line:
        notes.append(Routine(_("The column names are on line {line}.").format(line=grid.layout.header_line)))
    elif not grid.layout.declared:
        notes.append(_("There is no header, so the columns are numbered from 1."))
    if grid.layout.unnamed:
        notes.append(_("The header is shorter than the rows. Check that each name is above its column."))
    if skipped := [*grid.layout.skipped, *grid.remarks]:
        message = ngettext(
            "Line {lines} is a title, units or a remark, and is skipped.",
            "Lines {lines} are titles, units or remarks, and are skipped.",
            len(skipped),
        )
        notes.append(message.format(lines=listed(skipped)))
    if totals:
        message = ngettext(
            "Line {lines} sums up other rows, and is skipped.",
            "Lines {lines} sum up other rows, and are skipped.",
            len(totals),
        )
        notes.append(message.format(lines=listed(totals)))
    if short := grid.short_rows:
        if grid.aligned:
            message = ngettext(
                "{count:,} row has too few cells and is dropped: line {lines}.",
                "{count:,} rows have too few cells and are dropped: lines {lines}.",
                len(short),
            )
        else:
            message = ngettext(
                "{count:,} row ends early, so its last cells count as missing: line {lines}.",
                "{count:,} rows end early, so their last cells count as missing: lines {lines}.",
                len(short),
            )
        notes.append(message.format(count=len(short), lines=listed(short)))
    return notes
