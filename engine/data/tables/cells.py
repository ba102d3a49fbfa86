"""What one cell holds: nothing, a number or a word."""

import math
import re
import unicodedata
from collections.abc import Sequence
from enum import Enum

# Missing in any column.
MISSING_MARKS = frozenset(
    {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
# Missing among numbers only: among words, “-” and “none” are values.
_GAP_MARKS = MISSING_MARKS | {"-", "--", "–", "—", ".", "..", "none", "missing", "unknown", "없음", "결측"}

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\u200b\u200e\u200f\ufeff]")
_FORMULA_GUARDS = ("'=", "'+", "'-", "'@")
_CURRENCY = re.compile(r"^([-+]?)[$€£¥₩\\] ?| ?[$€£¥₩원]$")
_NUMBER = {
    decimal: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)(?:[{decimal}]\d*)?|[{decimal}]\d+)"
        r"(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for decimal, group in (".,", ",.")
}
_TO_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_WITH_UNIT = re.compile(
    r"(.*\d) ?([mckµμ]?[mg]|[mk]?[lLWV]|[ck]?m[²2]|m?s|sec|min|hrs?|h|hours?|days?|years?|in|ft|lbs?|oz|k?cal"
    r"|mmHg|bpm|km/h|m/s|°[CF]?|℃|㎝|㎏|㎡|USD|EUR|KRW|시간|분|초|세|살|점|개|명|회|평|만 ?원)"
)
_DIGIT = re.compile(r"\d")


class Kind(Enum):
    GAP = 0
    NUMBER = 1
    WORD = 2


def tidy(cell: str) -> str:
    """The text that a person sees in the cell, less single quotes or the apostrophe that guards a formula."""
    if not cell.isprintable():
        cell = " ".join(_INVISIBLE.sub("", cell).split())
    cell = unicodedata.normalize("NFC", cell.strip())
    if len(cell) > 1 and cell[0] == cell[-1] == "'" and cell.count("'") == 2:
        return cell[1:-1].strip()
    return cell[1:] if cell.startswith(_FORMULA_GUARDS) else cell


def is_tidy(cells: Sequence[str]) -> bool:
    """True only if `tidy` would change none of the cells. Far quicker than trying it on each."""
    joined = "|" + "|".join(cells) + "|"
    edges = any(edge in joined for edge in ("| ", " |", "|'"))
    return not edges and joined.isprintable() and unicodedata.is_normalized("NFC", joined)


def folded(text: str) -> str:
    """What is left of a word without its letter case, spacing and full stop."""
    key = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return key.removesuffix(".") or key


def is_gap(text: str) -> bool:
    return text.casefold() in _GAP_MARKS


def parse_number(text: str, decimal: str) -> float | None:
    """The number as people and spreadsheets write it, or None.

    >>> [parse_number(text, ".") for text in ("1,234.5", "(3)", "45%", "$2", "12,5")]
    [1234.5, -3.0, 0.45, 2.0, None]
    """
    if not _DIGIT.search(text):
        return None
    percent = False
    if not _NUMBER[decimal].fullmatch(text):
        # Superscripts and circled digits would turn into plain ones, and 10² into 102.
        if any(letter.isdigit() and not letter.isdecimal() for letter in text):
            return None
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
        if text.startswith("(") and text.endswith(")"):
            text = "-" + text[1:-1]
        elif text.endswith("-"):
            text = "-" + text[:-1]
        percent = text.endswith("%") and "e" not in text.lower()
        text = text[:-1].rstrip() if percent else _CURRENCY.sub(r"\1", text)
        if not _NUMBER[decimal].fullmatch(text):
            return None
    value = float(text.translate(_TO_PLAIN[decimal]) + ("e-2" if percent else ""))
    return value if math.isfinite(value) else None


def proven_mark(text: str) -> str | None:
    """The decimal mark, if the text is a number under just one of the two."""
    marks = [mark for mark in ".," if parse_number(text, mark) is not None]
    return marks[0] if len(marks) == 1 else None


def split_unit(text: str) -> tuple[str, str]:
    """The number and the unit of a text such as “170 cm”. Other texts come back whole, with no unit."""
    match = _WITH_UNIT.fullmatch(text) if len(text) < 40 else None
    return (match[1], match[2]) if match else (text, "")


def kind_of(cell: str) -> Kind:
    text = tidy(cell)
    if is_gap(text):
        return Kind.GAP
    text = split_unit(text)[0]
    if parse_number(text, ".") is not None or parse_number(text, ",") is not None:
        return Kind.NUMBER
    return Kind.WORD


def as_text(value: object) -> str:
    """JSON and Python may spell half of a surrogate pair, which no file could hold."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value).encode(errors="replace").decode()


def number_text(value: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(value) + 0.0).removesuffix(".0")
