"""Guesses which column is the label."""

import re
from collections.abc import Sequence

import numpy as np

from neuronscope.engine.data.pixels import square_side
from neuronscope.engine.data.tables.classes import count_levels, is_measurement
from neuronscope.engine.data.tables.ids import is_row_id
from neuronscope.engine.data.tables.table import Column, Table
from neuronscope.engine.data.tables.targets import CLASSIFICATION, REGRESSION

# From the surest down: a passenger's “class” gives way to “survived”.
_NAMES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(class[\s_]?)?labels?|target([\s_]?(class|variable))?|레이블|라벨|타깃|타겟|정답",
        r"outcome|survived|diagnosis|species|variety|churn(ed)?|exited|attrition|admit(ted)?|pass(ed)?"
        r"|purchased|합격(\s?여부)?|생존(\s?여부)?|품종|진단",
        r"class(es)?|클래스|y",
        r"result|output|결과|판정",
    )
)
# These often name a label, but also a feature, so they leave it a guess.
_LIKELY_NAME = re.compile(
    r"(is[\s_]?)?(default(ed)?|spam|fraud|approved|accepted|hired|bought|clicked|left|died|death|deceased"
    r"|survival|malignant|diabetic|stroke|cancer|disease|chd|bankrupt|legendary|winner)\??"
    r"|(class|target|label)[\s_.-].*|.*[\s_.-](class|target|label|outcome|churn)"
    r"|(personal[\s_.]?loan|loan[\s_.]?status|heart[\s_.]?disease|death[\s_.]?event)"
    r"|response|decision|cultivar|quality|direction|status|(구매|이탈|부도|연체|당뇨|사망)\s?(여부|유무)?|등급",
    re.IGNORECASE,
)
# These name a label only at the end.
_GRADE = re.compile(r"(.*[\s_])?(grade|rating|type|category|group|cluster)|g3|성적|학점|종류", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(.*[\s_.-])?((sale)?price|charges|cost|sales|salary|profit|revenue|score|marks?|strength|yield|rings)"
    r"(s|[\s_]?\(.*\))?|.*house[\s_]?val(ue)?|medv|mpg|progression|.*(가격|집값|매출|연봉|점수|판매량)",
    re.IGNORECASE,
)
_CALENDAR = re.compile(r"year|month|day|date|연도|년도|년|월|일|날짜|fold|split|set", re.IGNORECASE)
_TRAIT = re.compile(r"sex|gender|성별", re.IGNORECASE)
_FEW_CLASSES = 5
_MOST_RIVALS = 5


def guess_label(
    table: Table, features: Sequence[Column], task: str | None
) -> tuple[Column, list[Column] | None]:
    """The label, and the other columns that could be it; None for those where the file itself says which."""
    if table.declared_label:
        return table.column(table.declared_label), None
    taken = {*table.ignored, *(column.number for column in features)}
    free = [column for column in table.columns if column.number not in taken] or list(table.columns)
    filled = [
        column for column in free if column.number in table.uncomputed or not column.missing.all()
    ] or free
    named = _named(filled)
    if named and (named.numeric or task != REGRESSION):
        return named, None
    if task != CLASSIFICATION and (named := _named_number(filled)):
        return named, None
    if filled[-1].missing.all():
        return filled[-1], []
    usable = [column for column in filled if not is_row_id(column, table)] or filled
    # Names and remarks after the label are not it.
    while len(usable) > 2 and _is_remark(usable[-1], table):
        usable.pop()
    candidates = [column for column in usable if _holds_classes(column)]
    repeated = (each for each in filled if 2 < count_levels(each) <= len(table) / 2 and not each.numeric)
    crowded = (each for each in repeated if _NAMES[0].fullmatch(each.name))
    if not candidates and task != REGRESSION and (named := next(crowded, None)):
        return named, None  # to be refused for its many classes, not passed over for a measurement
    label = _likeliest(usable, candidates, table)
    candidates.sort(key=lambda column: (column not in (usable[0], usable[-1]), count_levels(column)))
    numbers = [column for column in usable if column.numeric and not _CALENDAR.fullmatch(column.name)]
    amounts = [column for column in numbers if _AMOUNT.fullmatch(column.name) and count_levels(column) > 2]
    if task == REGRESSION and numbers:
        label, candidates = (amounts or numbers)[-1], amounts
    elif task is None:
        if amounts and usable[-1] not in candidates and not _LIKELY_NAME.fullmatch(label.name):
            label = amounts[-1] if usable[-1] in amounts or label not in candidates else label
        candidates = list(dict.fromkeys([*candidates[: _MOST_RIVALS - 1], *amounts, *candidates]))
    return label, [column for column in candidates if column is not label][:_MOST_RIVALS]


def _named_number(columns: Sequence[Column]) -> Column | None:
    """A y that other columns follow may be a coordinate."""
    named = [each for each in columns if _NAMES[0].fullmatch(each.name)]
    named += [each for each in columns[-1:] if each.name.casefold() == "y"]
    return next((each for each in named if each.numeric), None)


def _named(columns: Sequence[Column]) -> Column | None:
    coordinates = any(column.name.casefold() == "x" for column in columns)
    for pattern in _NAMES:
        for column in reversed(columns):
            if coordinates and column.name.casefold() == "y":
                continue
            if pattern.fullmatch(column.name) and not is_measurement(column):
                last = columns[-1]
                also_last = any(names.fullmatch(last.name) for names in _NAMES)
                return last if also_last and pattern is not _NAMES[0] and _holds_classes(last) else column
    return None


def _likeliest(usable: Sequence[Column], candidates: Sequence[Column], table: Table) -> Column:
    first, last = usable[0], usable[-1]
    few = [column for column in candidates if column is last or count_levels(column) <= 10]
    hinted = [column for column in few if _LIKELY_NAME.fullmatch(column.name)]
    texts = [column for column in reversed(candidates) if not column.numeric]
    # Beside a square of pixels, the other end is a corner, which is nearly always blank.
    if (
        first.numeric
        and last.numeric
        and {first, last} <= {*candidates}
        and not hinted
        and square_side(len(usable) - 1)
    ):
        return min((last, first), key=lambda column: np.unique(column.values, return_counts=True)[1].max())
    # Beside a last column of two classes, such a name is as likely to be a feature's.
    if hinted and (last in hinted or not (last in candidates and count_levels(last) == 2)):
        return hinted[-1]
    if last in candidates and _GRADE.fullmatch(last.name):
        return last
    if last in candidates:
        return next((each for each in (first, *texts) if _outranks_last(each, usable, candidates)), last)
    constant = count_levels(last) == 1
    # A few points typed by hand may all be of one class.
    if constant and (len(table) < 8 or len(usable) < 3 or (len(table) < 20 and len(usable) < 4)):
        return last
    beside = usable[-2:-1] if constant or _CALENDAR.fullmatch(last.name) else []
    # The last pixel of a picture is constant too, and the one before it is no label either.
    others = [
        *(column for column in beside if count_levels(column) <= 10 and not _is_one_of_many(column, usable)),
        *([first] if count_levels(first) == 2 else []),
        *texts,
        first,
    ]
    others.sort(key=lambda column: bool(_TRAIT.fullmatch(column.name)))
    return next((column for column in others if column in candidates), last)


def _outranks_last(column: Column, usable: Sequence[Column], candidates: Sequence[Column]) -> bool:
    """Whether the column stands out from the rest, while the last does not."""
    last = usable[-1]
    if column not in candidates or _TRAIT.fullmatch(column.name) or _is_one_of_many(column, usable):
        return False
    only_text = [each for each in usable if not each.numeric] == [column]
    leading = column.number == 1
    if count_levels(last) > _FEW_CLASSES and (only_text or (leading and count_levels(column) == 2)):
        return True
    return leading and not column.numeric and _is_one_of_many(last, usable)


def _is_one_of_many(column: Column, columns: Sequence[Column]) -> bool:
    """Whether most columns hold the same values as this one, as votes and ratings do."""

    def values(each: Column) -> set[object]:
        return set(each.distinct[:21].tolist() if each.numeric else each.categories[:21])

    own, others = values(column), [each for each in columns[-50:] if each is not column]
    return len(others) > 2 and 2 * sum(values(each) == own for each in others) > len(others)


def _holds_classes(column: Column) -> bool:
    return count_levels(column) > 1 and not is_measurement(column) and not _CALENDAR.fullmatch(column.name)


def _is_remark(column: Column, table: Table) -> bool:
    return 2 * column.missing.sum() > len(table) or (
        not column.numeric and (is_measurement(column) or 4 < len(table) == count_levels(column))
    )
