"""Reads a lesson file. Every key and every name in it is looked up in a closed table."""

import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from neuronscope.engine.errors import InputError, reading_file
from neuronscope.engine.files import guess_text
from neuronscope.engine.i18n import _
from neuronscope.engine.models.declaring import typed
from neuronscope.engine.models.parsing import parse_number, parse_share
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.figures import FIGURES, MARKER_FIGURES, PERCENTS
from neuronscope.engine.teaching.lessons.lesson import (
    COMPARISONS,
    PLACEHOLDER,
    Choice,
    Condition,
    Expected,
    Lesson,
    Name,
    Page,
    Text,
    Tolerance,
    Value,
    Vocabulary,
    naming,
)
from neuronscope.engine.teaching.lessons.markdown import plain_fractions
from neuronscope.engine.teaching.lessons.working import MARKERS, NOW, RUNS, VIEW

Kind = TypeVar("Kind", dict[str, Any], list[Any])
Names = Mapping[str, Collection[str]]

ENDING = ".toml"
FOLDER, EXAMPLES = files("neuronscope.resources") / "lessons", "examples.toml"
MOST_BYTES = 10 * 2**20
MOST_COMPARED, MOST_BY_HAND, MOST_POINTS = 3, 12, 1000
USUAL_TOLERANCE = 0.01
BRINGS = {"weights": "init", "rows": "add", "epochs": "steps"}  # what allowing one change allows too
DIGITS = r"[-−]?[0-9]{1,15}(\.[0-9]{1,15})?"
COPY = "students_copy"
LESSON_KEYS = ("title", "summary", COPY, "setup", "page")
QUESTION_KEYS = ("choices", "number", "by_hand", "program")
HOMEWORK_KEYS = ("points", "number", "tolerance", "by_hand", "program", "starter", "allow", "vary")
TEXT_KEYS = ("title", "text", "question", "task", "answer", "source")
PAGE_KEYS = (
    *TEXT_KEYS,
    "setup",
    "runs",
    "compare",
    "show",
    "choices",
    "reveal",
    "controls",
    "done",
    "solution",
    "expected",
    "quoted",
    *HOMEWORK_KEYS,
)


def built_in_lessons(vocabulary: Vocabulary) -> list[Lesson]:
    """In the order of their names. Progress is stored under a name, so a new lesson renames no other."""
    names = sorted(file.name for file in FOLDER.iterdir())
    return [_built_in(name, vocabulary) for name in names if name.endswith(ENDING) and name != EXAMPLES]


def built_in_examples(vocabulary: Vocabulary) -> Lesson:
    """A lesson whose pages stand alone."""
    return _built_in(EXAMPLES, vocabulary)


def _built_in(name: str, vocabulary: Vocabulary) -> Lesson:
    return parse((FOLDER / name).read_text("utf-8"), name, name.removesuffix(ENDING), vocabulary)


def read_lesson(path: Path, vocabulary: Vocabulary) -> Lesson:
    with reading_file(path), path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(_("“{name}” is too large to be a lesson.").format(name=path.name))
    if not (found := guess_text(content)):
        raise InputError(_("“{name}” is not text in UTF-8.").format(name=path.name))
    return parse(found[0], path.name, str(path.absolute()), vocabulary)


def parse(source: str, name: str, key: str, vocabulary: Vocabulary) -> Lesson:
    source = re.sub("\r\n?", "\n", source).replace("\N{NO-BREAK SPACE}", " ")  # as web pages give it
    with naming(name):
        try:
            table = tomllib.loads(source)
        except (ValueError, RecursionError) as error:
            raise InputError(_("This is not valid TOML: {reason}").format(reason=error)) from None
        _only(table, LESSON_KEYS)
        _require(table, "title", "page")
        title, summary = _text(table, "title", {}), _text(table, "summary", {})
        shared, listed = _table(table, "setup", setups.SETUP_KEYS), _get(table, "page", list[Any]())
        is_copy = typed(table.get(COPY, False), bool, COPY)
    pages = []
    is_assignment = is_copy or any(isinstance(each, dict) and each.keys() & HOMEWORK_KEYS for each in listed)
    for number, entry in enumerate(listed, 1):
        place = f"{name} ▸ " + _("page {number}").format(number=number)
        with naming(place):
            _check_keys(_shaped(entry, dict[str, Any]()), is_assignment=is_assignment, is_copy=is_copy)
            pages.append(_page(entry, place, shared, vocabulary, is_copy=is_copy))
    return Lesson(key, title, summary, tuple(pages), source, vocabulary, is_assignment)


def _check_keys(table: dict[str, Any], *, is_assignment: bool, is_copy: bool) -> None:
    _only(table, PAGE_KEYS)
    _require(table, "title", "text")
    asked = [key for key in QUESTION_KEYS if key in table or (key == "number" and "tolerance" in table)]
    explained = [] if is_assignment else ["answer"]
    if len(asked) > 1:
        message = _("A page asks one question, but this has both “{first}” and “{second}”.")
        raise InputError(message.format(first=asked[0], second=asked[1]))
    if asked == ["number"]:
        _require(dict.fromkeys(table, True), "question", "tolerance" if is_copy else "number")  # it may be 0
    elif asked in (["by_hand"], ["program"]):
        _require(table, *asked)
    elif asked or "question" in table:
        _require(table, "question", "choices", *explained)
    if table.keys() & {"task", "done", "solution"}:
        _require(table, "task", *(() if is_copy else ("done", "solution")), *explained)
    elif "points" in table and not asked:
        raise InputError(_("This page has points, but asks nothing."))


def _page(
    table: dict[str, Any], place: str, shared: dict[str, Any], vocabulary: Vocabulary, *, is_copy: bool
) -> Page:
    setup, runs = _table(table, "setup", setups.SETUP_KEYS), _get(table, "runs", dict[str, Any]())
    setup = setup if "data" in setup else shared | setup
    with naming("runs"):
        for name in runs:
            if name in (*RUNS, NOW, VIEW, *MARKERS, *vocabulary.controls) or not name.isidentifier():
                raise InputError(_("A run cannot be called “{name}”.").format(name=name))
            _table(runs, name, setups.RUN_KEYS)
    fixed: Names = {
        **dict.fromkeys([*RUNS, *runs], FIGURES),
        **dict.fromkeys(MARKERS, MARKER_FIGURES),
        VIEW: vocabulary.views,
    }
    live: Names = {**fixed, NOW: FIGURES}
    quoted = {name: str(value) for name, value in _get(table, "quoted", dict[str, Any]()).items()}
    opening: Names = {**{Name.of(name).subject: FIGURES for name in quoted}, **fixed, **vocabulary.controls}
    solution = _table(table, "solution", (*setups.CHANGE_KEYS, "show"))
    with naming("solution"):
        solution_views = _views(solution, "show", vocabulary)
    with naming("choices"):
        choices = tuple(
            _choice(each, fixed, opening) for each in _shaped(table.get("choices", []), list[Any]())
        )
    with naming("expected"):
        expected = tuple(_expected(each, opening) for each in _shaped(table.get("expected", []), list[Any]()))
    compare = _listed(table, "compare", runs)
    if len(compare) > MOST_COMPARED:
        raise InputError(_("At most {count} runs can be compared.").format(count=MOST_COMPARED))
    number, controls = _number(table, fixed), _listed(table, "controls", vocabulary.controls["setting"])
    asks = bool(table.keys() & {*QUESTION_KEYS, "tolerance", "task"})
    # Where the file names the start, its text may well quote it.
    may_vary = ("by_hand" in table or isinstance(number, Name)) and "init" not in setup
    if table.get("vary") is True and isinstance(number, float):
        message = _("Each student's numbers differ, so the answer cannot be one number. Name a figure.")
        raise InputError(message)
    return Page(
        place=place,
        title=_text(table, "title", opening),
        text=_text(table, "text", opening),
        setup=setup,
        runs=runs,
        compare=compare,
        show=_views(table, "show", vocabulary),
        question=_text(table, "question", opening),
        choices=choices,
        reveal=_views(table, "reveal", vocabulary),
        task=_text(table, "task", opening),
        controls=controls,
        done=_conditions(table, "done", live),
        solution={key: value for key, value in solution.items() if key != "show"},
        solution_views=solution_views,
        answer=_text(table, "answer", {**opening, **live}),
        expected=expected,
        source=_text(table, "source", opening),
        number=number,
        is_percent=number.item in PERCENTS if isinstance(number, Name) else "%" in str(table.get("number")),
        tolerance=_tolerance(table),
        by_hand=_amount(table, "by_hand", int, 0, MOST_BY_HAND),
        program=("model",)
        if table.get("program") is True
        else _listed(table, "program", ["data", *SETTINGS]),
        starter=typed(table.get("starter", ""), str, "starter"),
        points=_amount(table, "points", float, float(asks), MOST_POINTS),
        allow=_allowed(table, [*controls, *solution]),
        vary=typed(table.get("vary", may_vary), bool, "vary"),
        is_copy=is_copy,
        quoted=quoted,
    )


def _number(table: dict[str, Any], figures: Names) -> Name | float | None:
    value = table.get("number")
    with naming("number"):
        if isinstance(value, str):
            return _name(value, figures) if value[:1].isalpha() else parse_share(value)
    return None if value is None else float(typed(value, float, "number"))


def _tolerance(table: dict[str, Any]) -> Tolerance | None:
    if not table.keys() & {"number", "tolerance"}:
        return None
    text = str(table.get("tolerance", USUAL_TOLERANCE))
    with naming("tolerance"):
        return Tolerance(abs(parse_share(text.removeprefix("±"))), "%" in text)


def _amount(table: dict[str, Any], key: str, kind: type, usual: float, most: int) -> Any:
    value = typed(table.get(key, usual), kind, key)
    if not 0 <= value <= most:
        with naming(key):
            raise InputError(_("This must be a number from {low} to {high}.").format(low=0, high=most))
    return value


def _allowed(table: dict[str, Any], needed: list[str]) -> tuple[str, ...]:
    """What the page lists, offers or changes in its solution; in an order that does not tell which."""
    names = {*_listed(table, "allow", setups.ALLOW_KEYS), *needed}
    names |= {brought for name, brought in BRINGS.items() if name in names}
    return tuple(key for key in setups.ALLOW_KEYS if key in names)


def _expected(entry: object, names: Names) -> Expected:
    table = _shaped(entry, dict[str, Any]())
    _only(table, ("title", "at", "digits"))
    _require(table, "title", "digits")
    digits = _table(table, "digits", FIGURES)
    if not all(isinstance(each, str) and re.fullmatch(DIGITS, each) for each in digits.values()):
        raise InputError(_('Write digits in quotes, such as "-0.0500", so that their last zeros count.'))
    return Expected(_text(table, "title", names), table.get("at", setups.END), digits)


def _choice(entry: object, figures: Names, names: Names) -> Choice:
    table = _shaped(entry, dict[str, Any]())
    versions = {key: value for key, value in table.items() if key != "right"}
    _require({"en": versions}, "en")
    text, right = _versions(versions, names), table.get("right", False)
    if isinstance(right, bool):
        return Choice(text, () if right else None)
    return Choice(text, _conditions(table, "right", figures))


def _text(table: dict[str, Any], key: str, names: Names) -> Text:
    with naming(key):
        value = table.get(key, {})
        return _versions(value if isinstance(value, dict) else {"en": value}, names)


def _versions(versions: dict[str, Any], names: Names) -> Text:
    versions = {
        code: plain_fractions(text) if isinstance(text, str) else text for code, text in versions.items()
    }
    for code, text in versions.items():
        if not isinstance(text, str) or not re.fullmatch("[a-z]{2,3}", code):
            raise InputError(_("Write text in quotes, alone or under a language such as en or ko."))
        if re.search("[{}]", PLACEHOLDER.sub("", text)):
            raise InputError(_("A curly bracket has no partner."))
        for found in PLACEHOLDER.findall(text):
            _name(found, names)
    return Text({code: text.strip() for code, text in versions.items()})


def _name(text: str, names: Names) -> Name:
    name = Name.of(text)
    if name.subject == NOW and NOW not in names:
        raise InputError(_("“now” can be used only in “done” and “answer”."))
    _known(name.subject, names)
    _known(name.item, names[name.subject])
    return name


def _conditions(table: dict[str, Any], key: str, names: Names) -> tuple[Condition, ...]:
    value = table.get(key, [])
    with naming(key):
        return tuple(_condition(str(each), names) for each in (value if isinstance(value, list) else [value]))


def _condition(text: str, names: Names) -> Condition:
    parts = text.split()
    if len(parts) != 3 or parts[1] not in COMPARISONS:
        raise InputError(_("“{text}” is not a condition. One looks like: now.step >= 4").format(text=text))
    left, comparison, right = parts
    if right[0].isalpha() and "." in right:
        return Condition(_name(left, names), comparison, _name(right, names))
    is_number = comparison not in ("==", "!=") or re.fullmatch(r"[-−+]?[\d.]+(e[-+]?\d+|/[\d.]+)?", right)
    return Condition(_name(left, names), comparison, parse_number(right) if is_number else right)


def _views(table: dict[str, Any], key: str, vocabulary: Vocabulary) -> dict[str, Value]:
    views = _table(table, key, vocabulary.views)
    for name, value in views.items():
        allowed = vocabulary.views[name]
        with naming(f"{key}.{name}"):
            if name == "scene" and isinstance(value, list) and len(value) in (3, 4):  # a view for each slot
                _only(list(map(str, value)), list(map(str, vocabulary.views["tab"])))
            elif not isinstance(allowed, range):
                if value not in allowed or isinstance(value, bool):
                    _known(repr(value) if isinstance(value, bool) else str(value), list(map(str, allowed)))
                    raise InputError(_("Write a number without quotes."))
            elif type(value) not in (int, float) or not allowed.start <= value <= allowed.stop:
                message = _("This must be a number from {low} to {high}.")
                raise InputError(message.format(low=allowed.start, high=allowed.stop))
    return views


def _listed(table: dict[str, Any], key: str, allowed: Collection[str]) -> tuple[str, ...]:
    listed = tuple(map(str, _get(table, key, list[Any]())))
    with naming(key):
        _only(listed, allowed)
    return listed


def _table(table: dict[str, Any], key: str, allowed: Collection[str]) -> dict[str, Any]:
    found = _get(table, key, dict[str, Any]())
    with naming(key):
        _only(found, allowed)
    return found


def _get(table: dict[str, Any], key: str, empty: Kind) -> Kind:
    with naming(key):
        return _shaped(table.get(key, empty), empty)


def _shaped(value: object, like: Kind) -> Kind:
    if not isinstance(value, type(like)):
        raise InputError(_("This must be a table.") if isinstance(like, dict) else _("This must be a list."))
    return value


def _require(table: dict[str, Any], *keys: str) -> None:
    for key in keys:
        if not table.get(key):
            raise InputError(_("“{key}” is missing.").format(key=key))


def _only(keys: Collection[str], allowed: Collection[str]) -> None:
    for key in keys:
        _known(key, allowed)


def _known(word: str, allowed: Collection[str]) -> None:
    if word in allowed:
        return
    if near := difflib.get_close_matches(word, list(allowed), 1):
        raise InputError(_("“{word}” is unknown. Did you mean “{near}”?").format(word=word, near=near[0]))
    message = _("“{word}” is unknown. These are known here: {names}")
    raise InputError(message.format(word=word, names=", ".join(allowed) or "–"))
