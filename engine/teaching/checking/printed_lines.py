"""Takes each line that a program printed apart into its named numbers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from neuronscope.engine.teaching.checking.names import COUNTERS, WEIGHTS, names_in, role_of

NUMBER = r"(?<![A-Za-z\d_.θβ])(?:[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d+)?|[-+]?(?i:nan|inf)\b)"
WRAPPING = re.compile(
    r"\b(?:np\.(?:float|int|array)\d*|array|tensor|matrix)(?=\()|,\s*(?:dtype|device|requires_grad|grad_fn)=[\w.<>':]+"
)
_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CLOCK = re.compile(r"\d{4}-\d\d-\d\d|(?<!\d)\d\d?:\d\d:\d\d(?:[.,]\d+)?")
_INSIDE = r"[-+\d\s.,eEnaif()]"
_LIST = rf"\[(?:{_INSIDE}|\[{_INSIDE}*+\])*+\]"  # so a bracket that never closes joins no lines
_VALUE = re.compile(rf"{_LIST}|\((?:{NUMBER}|[\s,]|\({NUMBER}\))*+\)|{NUMBER}")
_WEIGHT_NUMBER = re.compile(
    r"(?i)\b(w|wt|weights?|theta|beta|coef|가중치|b(?=\[\d+\]\s*[=:]))(?:\[(\d+)\]| (\d+)(?=\s*[=:]))"
)
_LAYER_NUMBER = re.compile(r"(?i)\blayer (\d) (weights?|bias|biases)\b|(가중치|편향|절편)(\d)(?=\s*[=:])")
_OUT_OF = re.compile(r"\[?(?<![\d.])(\d++)\s*/\s*\d++\]?(?!\.\d)")
_NUMBER_FIRST = re.compile(
    r"^\W*(\d+)\s*(?:(?:번째|회차?|st|nd|rd|th)\s*(에포크|에폭|epoch)?|(에포크|에폭))(?!\w)"
)


class Line(NamedTuple):
    number: int
    text: str
    fields: dict[str, list[str]]  # numbers without a name are under ""

    def holding(self, roles: tuple[str, ...]) -> set[str]:
        return {name for name in self.fields if role_of(name)[0] in roles}


def without_colours(text: str) -> str:
    return _COLOUR.sub("", text)


def printed_lines(text: str) -> Iterator[Line]:
    text = _CLOCK.sub("", WRAPPING.sub("", text.replace("−", "-")))
    # NumPy wraps a long array over several lines. The mark keeps the count of lines.
    text = re.sub(_LIST, lambda found: found[0].replace("\n", "\v"), text)
    number, heading = 1, ""
    for line in text.split("\n"):
        if not re.search(r"\d\.\d", line) and re.search(r"[;\t]|^[^\[(]*[=:][^\[(]*$", line):
            line = re.sub(r"(?<=\d),(?=\d)", ".", line)
        line = _LAYER_NUMBER.sub(r"\2\3_\1\4", line)
        if line.strip() and not line.lstrip().startswith("#"):
            whole = f"{heading} {line}" if re.match(rf"[\s\[(]*{NUMBER}", line) else line
            for part in re.split(r"\},\s*\{", whole):  # a list of dicts
                yield Line(number, part, fields := _fields(part))
            is_heading = line.rstrip().endswith((":", "=")) and not fields and names_in(line)
            heading = line if is_heading else ""
        number += 1 + line.count("\v")


def _fields(line: str) -> dict[str, list[str]]:
    line = _WEIGHT_NUMBER.sub(r"\1_\2\3", _OUT_OF.sub(r"\1", line))
    line = _NUMBER_FIRST.sub(lambda found: f"{found[2] or found[3] or 'step'} {found[1]} ", line)
    fields: dict[str, list[str]] = {}
    waiting: list[str] = []  # names that come before their numbers: “cost after iteration 5: 0.3”
    name, end = "", 0
    for value in _VALUE.finditer(line):
        cells, label = re.findall(NUMBER, value[0]), line[end : value.start()]
        if not cells:
            continue
        end = value.end()
        if role_of(name)[0] in WEIGHTS and label.strip() in ("->", "→", "=>"):
            waiting = [name]  # the old value, then the new
        elif words := re.findall(r"[^\W\d]\w*|->|→", label):
            waiting = list(names_in(label)) or [_other_name(words)]
            is_count = len(cells) == 1 and cells[0].isdecimal() and not re.search(r"[=:]\s*$", label)
            if (
                len(waiting) > 1 and waiting[-1] in COUNTERS
            ):  # the counter's number comes first, or not at all
                counter = waiting.pop()
                waiting = [counter] * is_count + waiting
            elif len(waiting) > 1:
                waiting = [each for each in waiting if each not in COUNTERS] or waiting
        if waiting:
            name = waiting.pop(0)
            fields[name] = cells
        else:
            # More numbers after “weights:” are more weights. After any other name they have none.
            name = name if role_of(name) == ("weight", None) else ""
            fields.setdefault(name, []).extend(cells)
    return fields


def _other_name(words: list[str]) -> str:
    """The last word, such as a feature's name; but “delta w” must not pass for “w”."""
    return f"other {words[-1]}" if role_of(words[-1].casefold())[0] else words[-1].casefold()


def looks_printed(text: str) -> bool:
    """A table may have a title with numbers in it, but has no named numbers further down."""
    ends = text if len(text) < 40_000 else text[:20_000] + "\n" + text[-20_000:]
    lines = [line for line in printed_lines(ends) if line.fields and not re.search(r'"\[|,\[', line.text)]
    return any(line.holding(("weight",)) and re.search("[=:]", line.text) for line in lines) or any(
        re.search(r"^[^,;\t]*\[|[=:]\s*[-+.\d\[(]", line.text)
        or (line.holding((*WEIGHTS, *COUNTERS, "loss")) and re.search(r"[^\W\d] +[-+.\d]", line.text))
        for line in lines[len(lines) // 2 :]
    )
