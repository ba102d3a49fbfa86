"""Values as people type them, read and written."""

import math
import re
import unicodedata
from fractions import Fraction
from typing import Any

from neuronscope.engine.data.feature_maps import TOGGLES
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _

NAMED_STARTS = (N_("zeros"), N_("ones"), N_("random"))


def parse_number(text: str) -> float:
    """A number as people type or paste it, a true minus sign or a fraction included.

    >>> parse_number("−1 / 8"), parse_number("0.1/4"), parse_number("½")
    (-0.125, 0.025, 0.5)
    """
    try:
        top, slash, bottom = _plain(text).partition("/")
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(_("“{text}” is not a number.").format(text=text.strip()))
    return value


def _plain(text: str) -> str:
    """With a keyboard's signs, and ½ as 1/2. 1½ is left to be refused, or it would become 11/2."""
    text = re.sub(r"(?<![\d.])[¼-¾⅐-⅞](?![\d.])", lambda sign: unicodedata.normalize("NFKC", sign[0]), text)
    return "/".join(part.strip(" ") for part in re.split("[/⁄]", text.replace("−", "-")))


def read_fraction(value: Any) -> Any:
    """TOML, JSON and Python hold a fraction as text, such as "1/118". Anything else is left as it is."""
    is_fraction = isinstance(value, str) and re.fullmatch(r"[-−+]?[\d.]+ */ *[\d.]+", value)
    return parse_number(value) if is_fraction else value


def parse_numbers(text: str) -> tuple[float, ...]:
    """A list or a block, as it is typed, copied from a sheet or printed by NumPy.

    >>> parse_numbers("[[1 / 4, 2],\\n [3\\t−4]]")
    (0.25, 2.0, 3.0, -4.0)
    """
    return tuple(map(parse_number, re.sub(r"array|[][(),;]", " ", _plain(text)).split()))


def parse_share(text: str) -> float:
    """
    >>> parse_share("0.2"), parse_share("20 %")
    (0.2, 0.2)
    """
    amount, percent_sign, rest = text.strip().partition("%")
    return parse_number(amount) / 100 if percent_sign and not rest else parse_number(text)


def parse_whole(text: str) -> int:
    """
    >>> parse_whole("1,000"), parse_whole("1e6")
    (1000, 1000000)
    """
    value = parse_number(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    if value < 0 or not value.is_integer():
        raise InputError(_("“{text}” is not a whole number of 0 or more.").format(text=text.strip()))
    return int(value)


def parse_batch(text: str) -> int:
    if not text.strip().replace(",", "").isdecimal() or parse_whole(text) < 1:
        raise InputError(_("A batch is a size of 1 or more, or all."))
    return parse_whole(text)


def parse_hidden(text: str) -> tuple[int, ...]:
    """
    >>> parse_hidden("8, 4"), parse_hidden("0")
    ((8, 4), ())
    """
    sizes = text.strip(" ()[]").replace(",", " ").split()
    return () if sizes == ["0"] else tuple(map(parse_whole, sizes))


def parse_terms(text: str) -> tuple[str, ...]:
    """
    >>> parse_terms("x1x2, sin x1, X2^2")
    ('x1*x2', 'sin(x1)', 'x2^2')
    """

    def bare(name: str) -> str:
        return re.sub(r"[\s*()]", "", name.lower().replace("**", "^"))

    known = {bare(name): name for name in TOGGLES}
    return tuple(known.get(bare(name), name.strip()) for name in text.split(",") if name.strip())


def parse_start(text: str) -> str | tuple[float, ...]:
    """A named start, or the numbers w1,...,wn,b.

    >>> parse_start("(0.5, −1, 0)")
    (0.5, -1.0, 0.0)
    """
    text = text.strip(" ()[]")
    if text.lower() in NAMED_STARTS:
        return text.lower()
    try:
        return parse_numbers(text)
    except InputError as error:
        hint = _("The start is zeros, ones, random, or the numbers w1,...,wn,b.")
        raise InputError(f"{error} {hint}") from None


def as_typed(value: object) -> str:
    """A float that twelve digits do not hold is written as its fraction, if it is a simple one.

    >>> as_typed((0.25, 1 / 118, 2**0.5))
    '0.25, 1/118, 1.41421356237'
    """
    if isinstance(value, tuple):
        return ", ".join(map(as_typed, value))
    if not isinstance(value, float):
        return str(value)
    digits = f"{value:.12g}"
    if float(digits) == value or not abs(value) < 1000:
        return digits
    fraction = Fraction(value).limit_denominator(100_000)
    return str(fraction) if float(fraction) == value else digits
