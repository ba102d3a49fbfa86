"""How far a logged number may lie from the true one, given the digits that it was logged with."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Mask

SAMPLE = 400
FLOAT32_DIGITS, FLOAT64_DIGITS = 9, 15


class Digits(NamedTuple):
    decimals: int
    significant: int


class Precision(NamedTuple):
    units: Floats  # of each cell's last digit
    decimals: int
    may_be_float32: bool


def precision_of(values: Floats, written: Sequence[Sequence[str]]) -> Precision:
    """Trailing zeros are often dropped, so a cell is taken to be as exact as the longest of its column."""
    finite = np.where(np.isfinite(values), values, 0.0)
    with np.errstate(all="ignore"):
        is_float32 = (np.abs(finite.astype(np.float32) - finite) <= 1e-15 * np.abs(finite)).all(axis=0)
    own = [_digits(*each) for each in zip(finite.T, written, map(bool, np.ravel(is_float32)), strict=True)]
    finest = Digits(max(d.decimals for d in own), max(d.significant for d in own))
    units = np.zeros_like(finite)
    for place, (digits, column) in enumerate(zip(own, finite.T, strict=True)):
        # A column of 0.0 and 0.1 says little about its format.
        varies = digits.decimals == 1 and len(np.unique(column)) > 2 and finest.significant < FLOAT32_DIGITS
        decimals, significant = digits if digits.decimals > 1 or varies else finest
        # Small whole numbers are exact, and so is a log of nothing but 0.0.
        if (decimals > 0 or significant >= 3) and (finite.any() or decimals > 2):
            size = np.floor(np.log10(np.maximum(np.abs(column), 1e-300)))
            units[:, place] = np.maximum(10.0**-decimals, 10.0 ** (size + 1 - max(significant, 3)))
    is_short = any(digits.significant < FLOAT64_DIGITS for digits in own)
    return Precision(units, finest.decimals, is_short or bool(np.any(is_float32)))


def _digits(values: Floats, written: Sequence[str], is_float32: bool) -> Digits:
    sample = values[:: max(1, len(values) // SAMPLE)]
    # The shortest form tells what was rounded and then saved in full; the written one, its trailing zeros.
    shortest = [
        Decimal(str(value)).normalize() for value in sample.astype(np.float32 if is_float32 else float)
    ]
    shown = [number for cell in written[:SAMPLE] if (number := _decimal(cell)) is not None]
    if any(
        len(number.as_tuple().digits) > (FLOAT32_DIGITS if is_float32 else FLOAT64_DIGITS) for number in shown
    ):
        shown = []
    shapes = [number.as_tuple() for number in (*shortest, *shown)]
    return Digits(max(max(-int(s.exponent) for s in shapes), 0), max(len(s.digits) for s in shapes))


def _decimal(cell: str) -> Decimal | None:
    try:
        number = Decimal(cell.replace("−", "-").replace(",", "."))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def agrees(logged: Floats, true: Floats, units: Floats, drift: float) -> Mask:
    """For each number, whether it is the true one rounded or cut off, give or take `drift`."""
    gap = np.abs(logged - true) - drift
    is_near = gap <= units / 2
    if not is_near.all():
        # Cutting off 0.29999… loses a whole unit. Among few digits, a whole unit is a real difference.
        is_fine = units < 0.002
        is_cut = ((np.abs(logged) < np.abs(true)) & (logged * true >= 0)) | (is_fine & (logged < true))
        is_near |= is_cut & np.where(is_fine, gap <= units, gap + 2 * drift < units * 0.999)
    return np.asarray(is_near)
