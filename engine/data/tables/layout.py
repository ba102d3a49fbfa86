"""Finds the header and the first row of data among the first rows of a table."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from neuronscope.engine.data.tables.cells import Kind, folded, kind_of, parse_number, tidy
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000
_COMMENT = re.compile(r"\s*(#|%|//|```)")
# A pattern for what may stand around JSON or a printed list: spaces, comments and Markdown's fences.
PADDING = r"(?:\s|(?:#|//|```).*)*+"
_RULE = re.compile(r"[-=_+:|]{3,}")
_TYPE_WORDS = frozenset(
    {"discrete", "continuous", "string", "str", "text", "nominal", "categorical", "category", "factor"}
    | {"object", "bool", "boolean", "class", "meta", "<chr>", "<fct>"}
)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    # A name for each column, empty where the file has none.
    names: tuple[str, ...]
    # Whether each column holds mostly numbers.
    numeric: tuple[bool, ...]
    first_line: int = 1
    header_line: int = 0
    # Titles, units and the like, above the data.
    skipped: tuple[int, ...] = ()
    # How many filled columns lie past the end of the header.
    unnamed: int = 0
    # Words that recur in the text columns, as classes do and remarks do not.
    common_words: frozenset[str] = frozenset()
    # Whether the format states all this, so that every row is data.
    declared: bool = False
    # What a format may state besides: the label's column and those that are no features, by their numbers;
    label: int | None = None
    ignored: frozenset[int] = frozenset()
    # and by their indices, the columns that are text whatever they look like, with any values it lists.
    texts: Mapping[int, Sequence[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def is_blank(cells: Sequence[str]) -> bool:
    # Old Windows programs end a file with Ctrl+Z.
    return "".join(cells).strip() in ("", "\x1a")


def is_comment(cells: Sequence[str]) -> bool:
    return bool(_COMMENT.match(cells[0])) and kind_of(cells[0]) is Kind.WORD


def is_rule(cells: Sequence[str]) -> bool:
    """A line of dashes, as under the header of a printed table."""
    return all(_RULE.fullmatch(cell.strip()) for cell in cells if cell.strip())


def find_layout(rows: Sequence[Row], header: int | None) -> Layout:
    """`rows` are the first rows that are not blank. `header` is the user's choice of line, if any."""
    given = next((row for row in rows if row.line == header), None)
    if header and given is None:
        message = _("Line {line} is empty or past the end, so it is no header. Check --header.")
        raise InputError(message.format(line=header))
    below = [row for row in rows if row.line > (header or 0)]
    if not below:
        raise no_rows()
    sample = _Sample(below)
    start = next((row for row in sample.rows if sample.is_solid(row)), sample.rows[-1])
    above = [row for row in sample.rows if row.line < start.line]
    head = given if header is not None else sample.header_among(above, start)
    header_line = head.line if head else 0
    first = next(
        (
            row
            for row in sample.rows
            if row.line > header_line
            and (sample.may_be_data(row) or (row.line >= start.line and any(sample.numeric)))
        ),
        None,
    )
    if first is None:
        raise no_rows()
    names = sample.names_in(head) if head else []
    width = max(len(names), sample.width)
    unnamed = sum(any(row.cells[index].strip() for row in sample.body) for index in range(len(names), width))
    return Layout(
        names=tuple(names + [""] * (width - len(names))),
        numeric=tuple(sample.numeric + [False] * (width - sample.width)),
        first_line=first.line,
        header_line=header_line,
        skipped=tuple(row.line for row in rows if row.line < first.line and row is not head),
        unnamed=unnamed if head else 0,
        common_words=sample.common_words(),
    )


def no_rows() -> InputError:
    return InputError(_("There are no rows of data. If the only line is data, say so with --header 0."))


class _Sample:
    """The shape that most of the first rows share, and how each row compares with it."""

    def __init__(self, rows: Sequence[Row]) -> None:
        widest = max(len(row.cells) for row in rows)
        self.rows = rows[: max(30, _SAMPLE_CELLS // widest)]
        self.kinds = {row.line: [kind_of(cell) for cell in row.cells] for row in self.rows}
        plain = [row for row in self.rows if not is_comment(row.cells)] or self.rows
        with_numbers = [row for row in plain if Kind.NUMBER in self.kinds[row.line]]
        # The later rows are the least likely to be titles.
        body = with_numbers if 4 * len(with_numbers) >= len(plain) else plain
        body = body[len(body) // 3 :]
        widths = Counter(len(row.cells) for row in body)
        self.width = max(widths, key=lambda width: (widths[width], width))
        self.body = [row for row in body if len(row.cells) == self.width]
        self.numeric = [self._holds_numbers(index) for index in range(self.width)]
        self.text_columns = [index for index, numeric in enumerate(self.numeric) if not numeric]
        self.usually_filled = sorted(map(self._filled, self.body))[len(self.body) // 2]

    def is_solid(self, row: Row) -> bool:
        """Whether the row is as full as most, and has numbers where they do."""
        if 2 * self._filled(row) <= self.usually_filled or not self.may_be_data(row):
            return False
        return not any(self.numeric) or self._count(row, Kind.NUMBER) > self._count(row, Kind.WORD)

    def may_be_data(self, row: Row) -> bool:
        numbers, words = self._count(row, Kind.NUMBER), self._count(row, Kind.WORD)
        fits = len(row.cells) == self.width
        if is_rule(row.cells) or (is_comment(row.cells) and (self.numeric[0] or not fits)):
            return False
        if not any(self.numeric):
            types = all(cell.strip().casefold() in _TYPE_WORDS for cell in row.cells if cell.strip())
            return not types and self._filled(row) >= min(2, self.usually_filled)
        if not fits:
            return numbers > 0 and not words and 2 * len(row.cells) > self.width
        if numbers:
            return numbers >= words
        return not words and any(self._recurs(row, index) for index in range(self.width))

    def header_among(self, above: Sequence[Row], start: Row) -> Row | None:
        if self._counts_columns(start):
            return start
        if not any(self.numeric):
            return start if self._heads_words(start) else None
        candidates = [row for row in above if self._may_be_header(row)]
        # Group names above repeat or leave gaps, and so do units below. Of equals, the upper is the header,
        # unless an empty line sets it apart.
        lines = {row.line for row in self.rows}
        return max(
            candidates,
            key=lambda row: (
                not is_comment(row.cells) or row.cells[0].strip() == "#",
                len(set(self.names_in(row)) - {""}),
                lines.issuperset(range(row.line, candidates[-1].line)),
            ),
            default=None,
        )

    def names_in(self, row: Row) -> list[str]:
        names = [tidy(cell) for cell in row.cells]
        # NumPy writes its header as a comment.
        if names[0] in ("#", "%") and len(names) == self.width + 1:
            del names[0]
        elif names[0].startswith("# ") and not names[0].startswith("# of "):
            names[0] = names[0][2:]
        while len(names) > self.width and not names[-1]:
            names.pop()
        # R and pandas print no name above the row names, which all differ.
        if len(names) == self.width - 1 and any(row.cells[-1].strip() for row in self.body):
            firsts = [row.cells[0] for row in self.body]
            if len(set(firsts)) == len(firsts) and not any("." in cell for cell in firsts if self.numeric[0]):
                names.insert(0, "")
        return names

    def common_words(self) -> frozenset[str]:
        rows = [row.cells for row in self.rows if len(row.cells) == self.width]
        counts = Counter(cells[index] for cells in rows for index in self.text_columns)
        return frozenset(word for word, count in counts.items() if count > 1)

    def _holds_numbers(self, index: int) -> bool:
        kinds = [self.kinds[row.line][index] for row in self.body]
        words = [row.cells[index] for row, kind in zip(self.body, kinds, strict=True) if kind is Kind.WORD]
        # A word that keeps coming, such as “5more”, makes the numbers beside it categories.
        recurring = len(words) - len(set(words))
        return kinds.count(Kind.NUMBER) > max(2 * len(words), 10 * recurring)

    def _may_be_header(self, row: Row) -> bool:
        names = self.names_in(row)
        if is_rule(row.cells) or names[0].endswith(":"):
            return False
        if is_comment(row.cells) and len(names) != self.width:
            return False
        if self.may_be_data(row) and any(self._recurs(row, index) for index in self.text_columns):
            return False
        # scikit-learn's files begin with their size and their classes.
        if self.kinds[row.line][:2] == [Kind.NUMBER] * 2 and not _even_steps(row.cells):
            return False
        words = self.kinds[row.line].count(Kind.WORD)
        filled = sum(map(bool, names))
        return (
            (self._count(row, Kind.WORD) > 0 or len(row.cells) != self.width)
            and 2 * words >= filled
            and (2 * filled > self.usually_filled or (filled == self.usually_filled - 1 and not names[0]))
        )

    def _counts_columns(self, row: Row) -> bool:
        """Whether the row's numbers are names, such as 0, 1, 2 or a run of years."""
        others = [other for other in self.body if other is not row]
        steps = _even_steps(row.cells)
        if not steps or not others or any(_even_steps(other.cells) for other in others if len(steps) > 2):
            return False
        if self._count(row, Kind.WORD) or (not row.cells[0].strip() and steps[:2] == [0, 1]):
            return True
        if steps[1] - steps[0] != 1 or not (steps[0] in (0, 1) or 1900 < steps[0] < 2100):
            return False
        places = [
            index for index, kind in enumerate(self.kinds[row.line][: self.width]) if kind is Kind.NUMBER
        ]
        if len(steps) > 4 or not all(self.numeric[index] for index in places):
            return len(steps) > 2 or len(steps) == self.width
        # A few small numbers are a likely sample, unless they are unlike all that stands below them.
        if len(others) <= 5 or len(steps) < min(3, self.width) or steps == [1, 2]:
            return False
        unlike = sum(
            _is_unlike(row.cells[index], [other.cells[index] for other in others]) for index in places
        )
        return 2 * unlike >= len(places)

    def _heads_words(self, row: Row) -> bool:
        """In a table of words, a header's cells differ from each other and do not come again."""
        names = [folded(cell) for cell in row.cells if cell.strip()]
        recurring = sum(self._recurs(row, index) for index in range(self.width))
        columns = zip(*(other.cells for other in self.body), strict=True)
        repeating = sum(len(set(cells)) < len(cells) for cells in columns)
        # A column “play” may well hold the value “play”.
        return len(set(names)) == len(names) and 2 * recurring <= repeating

    def _recurs(self, row: Row, index: int) -> bool:
        if index >= len(row.cells) or self.kinds[row.line][index] is Kind.GAP:
            return False
        cell = folded(row.cells[index])
        return any(
            other.cells != row.cells and index < len(other.cells) and folded(other.cells[index]) == cell
            for other in self.rows
            if other.line > row.line
        )

    def _filled(self, row: Row) -> int:
        return sum(bool(cell.strip()) for cell in row.cells)

    def _count(self, row: Row, kind: Kind) -> int:
        """How many of the row's cells in numeric columns are of this kind."""
        pairs = zip(self.kinds[row.line], self.numeric, strict=False)
        return sum(numeric and found is kind for found, numeric in pairs)


def _is_unlike(whole: str, below: Sequence[str]) -> bool:
    """Whether a whole number stands above fractions only, or far from all of the numbers."""
    values = [value for cell in below if (value := parse_number(cell.strip(), ".")) is not None]
    if all("." in cell or "," in cell for cell in below) or not values:
        return True
    spread = max(values) - min(values)
    return not min(values) - spread <= int(whole) <= max(values) + spread


def _even_steps(cells: Sequence[str]) -> list[int]:
    """The numbers among the cells, if they are whole and rise evenly."""
    numbers = [cell.strip() for cell in cells if kind_of(cell) is Kind.NUMBER]
    if not all(number.isdecimal() and len(number) < 10 for number in numbers):
        return []
    values = [int(number) for number in numbers]
    rises = {after - before for before, after in pairwise(values)}
    return values if len(rises) == 1 and min(rises) > 0 else []
