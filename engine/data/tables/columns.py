"""Decides, from all of its cells, whether a column holds numbers and how they are written."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple, TypeVar

import numpy as np

from neuronscope.engine.arrays import Floats, Mask, frozen
from neuronscope.engine.data.tables.cells import (
    MISSING_MARKS,
    Kind,
    is_gap,
    is_tidy,
    kind_of,
    number_text,
    parse_number,
    split_unit,
    tidy,
)
from neuronscope.engine.data.tables.grid import Grid, plain_numbers
from neuronscope.engine.data.tables.options import ReadOptions
from neuronscope.engine.data.tables.phrases import listed, shortened
from neuronscope.engine.data.tables.table import MISSING, Column
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.notation import column_title
from neuronscope.engine.progress import report

# With more words than this share, a column is text: ticket codes are mostly digits too.
_STRAY_SHARE = 0.02
_SLICE = 20_000

Item = TypeVar("Item")
Result = TypeVar("Result")


class Typed(NamedTuple):
    columns: tuple[Column, ...]
    decimal: str
    notes: tuple[str, ...]


def type_columns(grid: Grid, options: ReadOptions) -> Typed:
    drafts = []
    for index, name in enumerate(unique_names(grid.layout.names)):
        report(index / grid.width)
        draft = _Draft(grid, index, name)
        if index not in grid.layout.texts:
            draft.read_numbers(options.decimal)
        drafts.append(draft)
    marks = {draft.mark for draft in drafts if draft.mark}
    notes: list[str] = []
    columns = []
    for draft in drafts:
        if draft.readings:
            mark = options.decimal or draft.mark or draft.settle(marks, options.delimiter, notes)
            columns.append(draft.as_numbers(mark, notes))
        else:
            columns.append(draft.as_text())
    if "," in marks:
        notes.insert(0, _("A comma is read as the decimal mark."))
    return Typed(
        tuple(column for column in columns if column.named or not column.missing.all()),
        options.decimal or ("," if "," in marks else "."),
        tuple(notes),
    )


def unique_names(names: Sequence[str]) -> list[str]:
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        if not _is_name(name, len(names)):
            name = f"column {number}"  # as exports name it; column_title translates it
        while name in unique:
            name = f"{name} ({number})"
        unique[name] = None
    return list(unique)


def _is_name(name: str, width: int) -> bool:
    """A small number is no name: it would clash with the numbers by which columns are chosen."""
    return bool(name) and not (name.isdecimal() and len(name) < 5 and int(name) <= width)


class _Draft:
    """One column on its way. The work is done once for each distinct text, however often that occurs."""

    def __init__(self, grid: Grid, index: int, name: str) -> None:
        self.grid, self.index, self.name = grid, index, name
        raw = grid.columns[index]
        self.rows, self.codes = raw.coded_rows()
        self.counts = np.bincount(self.codes, minlength=len(raw.texts))
        self.texts = list(raw.texts)
        self.all_differ = is_tidy(self.texts)
        if not self.all_differ:
            self.texts = self._each(tidy, self.texts)
        self.numbers = raw.numbers[: grid.size]
        if len(self.numbers):
            self.numbers[self.rows] = np.nan
        self.parsed = len(self.numbers) - int(np.count_nonzero(np.isnan(self.numbers)))
        # For a numeric column: each text's value under each decimal mark, NaN where it has none.
        self.readings: dict[str, Floats] = {}
        # The decimal mark, if the column's own cells prove it.
        self.mark: str | None = None
        self.unit = ""
        self.gaps: Mask = np.empty(0, bool)

    def read_numbers(self, given: str | None) -> None:
        probe = self.texts[:: max(1, len(self.texts) // 200)]
        if not self.parsed and len(probe) > 100 and sum(kind_of(text) is Kind.WORD for text in probe) > 100:
            return
        self.gaps = np.array(self._each(is_gap, self.texts), bool)
        readings = self._readings(self._without_unit(probe))
        point, comma = (~np.isnan(readings[mark]) & (self.counts > 0) for mark in ".,")
        readable = {".": point, ",": comma, None: point | comma}[given]
        if not self._mostly(readable):
            return
        self.readings = readings
        if given:
            return
        proofs = {".": point & ~comma, ",": comma & ~point}
        marks = {mark for mark, proof in proofs.items() if proof.any()}
        if marks - {self.grid.decimal} and self.parsed and (np.nan_to_num(self.numbers) % 1).any():
            marks.add(self.grid.decimal)
        if len(marks) == 2:
            rarer = min(".,", key=lambda mark: self.counts[proofs[mark]].sum() or np.inf)
            message = _(
                "Column “{column}” mixes decimal points and decimal commas: line {line} has “{value}”. "
                "Mend the file, or say which is meant with --decimal."
            )
            raise InputError(message.format(**self._example(proofs[rarer])))
        self.mark = marks.pop() if marks else None

    def settle(self, marks: set[str], delimiter: str | None, notes: list[str]) -> str:
        """The decimal mark of a column that proves none, given those that other columns prove."""
        point, comma = self.readings["."], self.readings[","]
        doubtful = (point != comma) & ~np.isnan(point) & (self.counts > 0)
        if not doubtful.any():
            return "."
        example = self._example(doubtful)
        has_comma = any("," in self.texts[code] for code in np.flatnonzero(doubtful))
        if len(marks) == 1:
            (mark,) = marks
        elif delimiter == "," or not (has_comma or delimiter == ";" or marks):
            mark = "."
        else:
            message = _(
                "“{value}” on line {line}, column “{column}”, could be {small} or {large}. "
                "Say which is the decimal mark with --decimal."
            )
            small, large = sorted((point[doubtful][0], comma[doubtful][0]), key=abs)
            raise InputError(message.format(small=number_text(small), large=number_text(large), **example))
        if has_comma == (mark == "."):
            message = _("In column “{column}”, “{value}” is read as {number}. --decimal changes that.")
            notes.append(message.format(number=number_text(self.readings[mark][doubtful][0]), **example))
        return mark

    def as_numbers(self, mark: str, notes: list[str]) -> Column:
        reading = self.readings[mark]
        values = self.numbers if len(self.numbers) else np.full(self.grid.size, np.nan)
        values[self.rows] = reading[self.codes]
        strays = np.isnan(reading) & ~self.gaps & (self.counts > 0)
        if strays.any():
            lines = self.grid.lines[self.rows[strays[self.codes]]]
            message = ngettext(
                "In column “{column}”, “{value}” on line {lines} is not a number and counts as missing.",
                "In column “{column}”, values such as “{value}” are not numbers and count as missing: "
                "lines {lines}.",
                len(lines),
            )
            notes.append(message.format(lines=listed(lines), **self._example(strays)))
        if self.unit:
            message = _("In column “{column}”, the numbers are read without their unit, “{unit}”.")
            notes.append(message.format(column=column_title(self.name), unit=self.unit))
        percent = np.fromiter(
            (text.endswith(("%", "％", "%)")) for text in self.texts), bool, len(self.texts)
        )
        percent &= ~np.isnan(reading) & (self.counts > 0)
        if percent.any():
            self._refuse_bare_numbers(values, percent)
            message = _("In column “{column}”, percentages are read as fractions: 50% is 0.5.")
            notes.append(message.format(column=column_title(self.name)))
        return self._column(True, values, (), ())

    def _refuse_bare_numbers(self, values: Floats, percent: Mask) -> None:
        """Beside 27%, 89 may be 89% as well as 8900%. Only 0 is the same either way."""
        bare = np.nan_to_num(values) != 0
        bare[self.rows[percent[self.codes]]] = False
        for row in np.flatnonzero(bare)[:1]:
            message = _(
                "Column “{column}” mixes percentages with plain numbers: line {line} has “{value}”, "
                "but line {other} has {number}. Write them all in one way."
            )
            other = {"other": self.grid.lines[row], "number": number_text(values[row])}
            raise InputError(message.format(**other, **self._example(percent)))

    def as_text(self) -> Column:
        if self.all_differ and len(self.texts) > _SLICE and not self.parsed:
            return self._as_names()
        codes = np.full(self.grid.size, MISSING, np.int32)
        known: dict[str, int] = {}
        marks = MISSING_MARKS - {value.casefold() for value in self.grid.layout.texts.get(self.index, ())}

        def code_of(text: str) -> int:
            missing = len(text) < 8 and text.casefold() in marks
            return MISSING if missing else known.setdefault(text, len(known))

        texts = self.texts
        if not self.counts.all():
            texts = [text if used else "" for text, used in zip(texts, self.counts, strict=True)]
        codes[self.rows] = np.array(self._each(code_of, texts), np.int32)[self.codes]
        if self.parsed:
            rows = np.flatnonzero(~np.isnan(self.numbers))
            distinct, inverse = np.unique(self.numbers[rows], return_inverse=True)
            codes[rows] = np.array(self._each(code_of, self._each(number_text, distinct.tolist())))[inverse]
        return self._column(False, (), tuple(known), codes)

    def _as_names(self) -> Column:
        """The same as `as_text`, but quick for a name in every row."""
        marks = map(MISSING_MARKS.__contains__, map(str.lower, self.texts))
        kept = ~np.fromiter(marks, bool, len(self.texts)) & (self.counts > 0)
        codes = np.full(self.grid.size, MISSING, np.int32)
        codes[self.rows] = np.where(kept, np.cumsum(kept) - 1, MISSING)[self.codes]
        return self._column(False, (), tuple(compress(self.texts, kept.tolist())), codes)

    def _without_unit(self, probe: Sequence[str]) -> list[str]:
        """Only a unit that most cells share is taken off: one “1.7 m” among centimetres must stand out."""
        units = Counter(split_unit(text)[1] for text in probe if not is_gap(text))
        unit = max(units, key=units.__getitem__, default="")
        if not unit or self.parsed:
            return self.texts
        self.unit = unit
        return [
            number if found == unit else text
            for text, (number, found) in zip(self.texts, self._each(split_unit, self.texts), strict=True)
        ]

    def _readings(self, texts: list[str]) -> dict[str, Floats]:
        point = plain_numbers(texts)
        if not np.isnan(point[~self.gaps]).any():
            # Among plain numbers, only one like 1.234 has a second reading.
            comma = point.copy()
            for code, text in enumerate(texts):
                if "." in text:
                    other = parse_number(text, ",") if text[-4:-3] == "." else None
                    comma[code] = np.nan if other is None else other
            return {".": point, ",": comma}
        return {
            mark: np.array(self._each(partial(parse_number, decimal=mark), texts), np.float64)
            for mark in ".,"
        }

    def _mostly(self, readable: Mask) -> bool:
        numbers = self.parsed + int(self.counts[readable].sum())
        strays = int(self.counts[~readable & ~self.gaps].sum())
        if not numbers:
            return not strays and all(text.casefold() in MISSING_MARKS for text in self.texts)
        return strays <= _STRAY_SHARE * numbers or (strays == 1 and numbers >= 3)

    def _example(self, among: Mask) -> dict[str, object]:
        place = int(np.argmax(among[self.codes]))
        value = shortened(self.texts[self.codes[place]])
        return {"column": column_title(self.name), "line": self.grid.lines[self.rows[place]], "value": value}

    def _each(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        results: list[Result] = []
        for start in range(0, len(items), _SLICE):
            report()
            results += map(function, items[start : start + _SLICE])
        return results

    def _column(self, numeric: bool, values: object, categories: tuple[str, ...], codes: object) -> Column:
        named = _is_name(self.grid.layout.names[self.index], self.grid.width)
        arrays = frozen(values, np.float64), categories, frozen(codes, np.int32)
        return Column(self.name, self.index + 1, numeric, *arrays, named=named)
