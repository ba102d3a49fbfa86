"""Gathers printed lines into a log: its rows of weights, and any start, final weights and losses."""

import re
from collections import Counter
from itertools import pairwise

from neuronscope.engine.teaching.checking.log import Log, spread
from neuronscope.engine.teaching.checking.names import COUNTERS, WEIGHTS, role_of
from neuronscope.engine.teaching.checking.printed_lines import NUMBER, Line, printed_lines

_START = re.compile(r"(?i)\b(?:init|initial\w*|start|starting|before training)\b|초기|학습 전")
_FINAL = re.compile(
    r"(?i)\b(?:final|learn(?:ed|t)|trained|converged|after training)(?![a-z])|최종|학습된|학습 후"
)
# Weights that are printed for comparison.
_NOT_ITS_OWN = re.compile(r"(?i)sklearn|scikit|\b(?:expected|true|optimal|best|averaged?)\b|사이킷런|최적")


def printed_log(name: str, text: str) -> Log:
    lines = _headed(_unrolled(list(printed_lines(text))))
    start, body, final = _sections(lines)
    rows = _entries(body, WEIGHTS)
    if not rows and len(_entries(final, WEIGHTS)) > 1:  # “trained weights”, after each epoch
        rows, final = _entries(sorted(body + final), WEIGHTS), []
    rows = rows or _unnamed(body, final[0].number if final else None)
    endings = _entries(final, WEIGHTS)
    if len(rows) > 2 and _is_summary(rows):
        endings.append(rows.pop())
    if rows:
        others = {line.number for line in lines if _NOT_ITS_OWN.search(line.text)}
        endings = [entry for entry in endings if entry.number not in others]
    rows = _without_echoes(rows, lines)
    losses = _entries([line for line in body if not _FINAL.search(line.text)], ("loss",))
    return (_log(name, _with_epochs(rows, body)) or Log(name, [], []))._replace(
        start=_log(name, _entries(start, WEIGHTS)),
        final=_log(name, endings[-1:]),
        losses=_log(name, _with_epochs(losses, body)),
    )


def _unrolled(lines: list[Line]) -> list[Line]:
    """A history printed at once, as a list of rows or as a list for each name, becomes its rows."""
    numeric = [line for line in lines if line.fields]
    if len(numeric) != 1:
        return lines
    line = numeric[0]
    rows = [re.findall(NUMBER, inner) for inner in re.findall(r"\[[^\[\]]*\]", line.text)]
    if line.fields.keys() in ({""}, {"w"}) and len(rows) > 1 and min(map(len, rows)) > 1:
        return [Line(line.number, "", dict.fromkeys(line.fields, row)) for row in rows]
    lengths = set(map(len, line.fields.values()))
    if len(lengths) == 1 and not line.fields.keys() & {"", "w"} and (count := lengths.pop()) > 1:
        columns = line.fields.items()
        return [Line(line.number, "", {name: [cells[k]] for name, cells in columns}) for k in range(count)]
    return lines


def _headed(lines: list[Line]) -> list[Line]:
    """Bare numbers take their names from a line of column names above them."""
    headers: list[list[str]] = []
    named = []
    for line in lines:
        if not line.fields:
            splits = [re.split(gap, line.text.strip(" \t|")) for gap in (r"\s*[|,;\t]\s*", r"\s{2,}", r"\s+")]
            found = [[word.strip('"') for word in words] for words in splits if len(words) > 1]
            found = [words for words in found if sum(bool(role_of(word)[0]) for word in words) > 1]
            headers = found or headers
        elif line.fields.keys() == {""}:
            cells = line.fields[""]
            if names := next((words for words in headers if len(words) == len(cells)), None):
                line = line._replace(fields={name: [cell] for name, cell in zip(names, cells, strict=True)})
        named.append(line)
    return named


def _sections(lines: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    start: list[Line] = []
    body: list[Line] = []
    final: list[Line] = []
    section, seen, has_begun = body, set[str](), False
    starts = Counter(name for line in lines if _START.search(line.text) for name in line.holding(WEIGHTS))
    starts_once = max(starts.values(), default=0) == 1
    for line in lines:
        names = line.holding(WEIGHTS)
        if names and _FINAL.search(line.text):
            section, seen = final, set()
        elif names and starts_once and not has_begun and _START.search(line.text):
            section, seen = start, set()
        elif (
            not names
            or names & seen
            or line.holding(COUNTERS)
            or ("w" in names and any(role_of(name)[0] == "weight" for name in seen))
        ):
            section = body  # but “bias: 0.3” goes with the line above it
        seen |= names
        has_begun |= bool(names) and section is body
        section.append(line)
    return start, body, final


def _entries(lines: list[Line], roles: tuple[str, ...]) -> list[Line]:
    """An entry may take several lines, and ends when it has each of the usual names with these roles."""
    counts = Counter(name for line in lines for name in line.holding(roles))
    wanted = {name for name, count in counts.items() if 2 * count > max(counts.values())}
    entries = []
    fields: dict[str, list[str]] = {}
    for line in lines if wanted else []:
        names = line.fields if line.holding(roles) else line.holding(COUNTERS)
        fields |= {name: line.fields[name] for name in names}
        if wanted <= fields.keys():
            entries.append(line._replace(fields=fields))
            fields = {}
    return entries


def _unnamed(lines: list[Line], end: int | None) -> list[Line]:
    """The lines of bare numbers that are likeliest to be weights: fractions, in brackets, and many."""
    shapes: dict[tuple[int, bool], list[Line]] = {}
    for line in lines:
        if "" in line.fields and not line.fields.keys() & {"->", "→"} and (end is None or line.number < end):
            shapes.setdefault((len(line.fields[""]), "[" in line.text), []).append(line)

    def likelihood(shape: tuple[int, bool]) -> tuple[bool, int]:
        has_fractions = any("." in cell for line in shapes[shape] for cell in line.fields[""])
        return has_fractions, len(shapes[shape]) * min(shape[0], 3) * (1 + shape[1])

    return shapes[max(shapes, key=likelihood)] if shapes else []


def _without_echoes(rows: list[Line], lines: list[Line]) -> list[Line]:
    """An epoch's summary, a line of another form, may repeat the epoch's last step."""
    forms = {line.number: tuple(line.fields) for line in lines}
    usual = Counter(forms[row.number] for row in rows).most_common(1)
    return rows[:1] + [
        row for old, row in pairwise(rows) if forms[row.number] == usual[0][0] or not _repeats(old, row)
    ]


def _repeats(old: Line, new: Line) -> bool:
    return all(
        old.fields.get(name) == new.fields[name] for name in new.holding(WEIGHTS) or {""} & new.fields.keys()
    )


def _is_summary(rows: list[Line]) -> bool:
    """Whether the last row is the result, printed after the loop."""
    *_earlier, third_last, previous, last = rows
    numbered = [bool(row.holding(COUNTERS)) for row in rows]
    if all(numbered[1:-1]):
        return not numbered[-1]
    is_set_off = last.number - previous.number > previous.number - third_last.number
    is_only_repeat = len(rows) > 9 and not any(_repeats(*pair) for pair in pairwise(rows[:-1]))
    return _repeats(previous, last) and (is_set_off or is_only_repeat)


def _with_epochs(rows: list[Line], lines: list[Line]) -> list[Line]:
    """A heading such as “Epoch 3” numbers every row under it. One that follows its rows numbers none."""
    marks = [line for line in lines if "epoch" in line.fields]
    if not rows or not marks or all("epoch" in row.fields for row in rows[1:]):
        return rows
    epochs = {line.number: line.fields["epoch"] for line in marks}
    are_headings = (
        marks[0].number <= rows[min(1, len(rows) - 1)].number and marks[-1].number <= rows[-1].number
    )
    by_line, epoch, numbered = {row.number: row for row in rows}, ["nan"], []
    for number in sorted(epochs.keys() | by_line.keys()):
        epoch = epochs.get(number, epoch)
        if row := by_line.get(number):
            fields = {name: cells for name, cells in row.fields.items() if name != "epoch"}
            numbered.append(row._replace(fields=fields | ({"epoch": epoch} if are_headings else {})))
    return numbered


def _log(name: str, rows: list[Line]) -> Log | None:
    if not rows:
        return None
    shapes = Counter(tuple((key, len(cells)) for key, cells in row.fields.items()) for row in reversed(rows))
    columns = []
    for key, count in shapes.most_common(1)[0][0]:
        lists = [row.fields.get(key, []) for row in rows]
        columns += spread(key, [cells if len(cells) == count else ["nan"] * count for cells in lists])
    return Log(name, columns, [row.number for row in rows])
