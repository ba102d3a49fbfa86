"""Writes and edits the text of a lesson file. Comments, order and spelling stay wherever nothing changes."""

import re
import tomllib
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import tomlkit

from neuronscope.engine.errors import InputError
from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson, Vocabulary
from neuronscope.engine.teaching.lessons.reading import MOST_BYTES, parse
from neuronscope.engine.teaching.lessons.working import rehearse

Table = Mapping[str, Any]
LONGEST_LINE = 100
PAGE_START = re.compile(r"""((?:^[ \t]*#.*\n)*^[ \t]*\[\[[ \t"']*page[ \t"']*\]\])""", re.MULTILINE)


def lesson_text(table: Table) -> str:
    """A new file: its `title`, perhaps a `summary`, and its list under `page`."""
    heading = _entries({key: value for key, value in table.items() if key != "page"})
    return _joined(heading, list(map(_page_text, table.get("page", []))))


def page_tables(source: str) -> list[dict[str, Any]]:
    """Each page as the file has it, to change and give to `with_page`."""
    return list(tomllib.loads(source).get("page", []))


def with_heading(source: str, table: Table) -> str:
    """With another `title` or `summary`."""
    heading, pages = _split(source)
    return _joined(_edited(heading, [], {**tomllib.loads(heading), **table}), pages)


def with_page(source: str, page: Table, index: int | None = None) -> str:
    """With one more page; or with the page at `index` changed to this."""
    heading, pages = _split(source)
    if index is None:
        pages.append(_page_text(page))
    else:
        pages[index] = _edited(pages[index], ["page", 0], page)
    return _joined(heading, pages)


def with_order(source: str, order: list[int]) -> str:
    """With these of its pages, in this order: it moves them, and removes them."""
    heading, pages = _split(source)
    return _joined(heading, [pages[index] for index in order])


def save_lesson(source: str, path: Path, vocabulary: Vocabulary) -> Lesson:
    """Only a lesson that reads and plays is written. It is slow, as every page is rehearsed."""
    if len(content := source.encode()) > MOST_BYTES:
        raise InputError(_("“{name}” is too large to be a lesson.").format(name=path.name))
    lesson = parse(source, path.name, str(path.absolute()), vocabulary)
    rehearse(lesson)
    write_bytes(path, content)
    return lesson


def _split(source: str) -> tuple[str, list[str]]:
    """What comes before the pages, and each page with the comments above it."""
    pieces = [""]
    for text in PAGE_START.split(source):
        if PAGE_START.fullmatch(text) and _is_whole(pieces[-1]):  # and not within a long string
            pieces.append("")
        pieces[-1] += text
    heading, *pages = pieces
    if "page" in tomllib.loads(heading) or any(tomllib.loads(page).keys() != {"page"} for page in pages):
        document = tomlkit.parse(source)  # the pages are one list, or a shared table stands among them
        pages = list(map(_page_text, page_tables(source)))
        del document["page"]
        heading = tomlkit.dumps(document)
    return heading, pages


def _is_whole(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _joined(heading: str, pages: list[str]) -> str:
    return "\n\n".join(each.strip("\n") for each in (heading, *pages)) + "\n"


def _page_text(page: Table) -> str:
    return "[[page]]\n" + _entries(page)


def _entries(table: Table) -> str:
    """A table that is too long for a line gets a dotted key for each entry."""
    lines = []
    for key, value in table.items():
        is_long = isinstance(value, Mapping) and len(str(value)) > LONGEST_LINE
        entries = [([key, inner], each) for inner, each in value.items()] if is_long else [([key], value)]
        lines += [f"{tomlkit.key(keys).as_string()} = {_item(each).as_string()}" for keys, each in entries]
    return "\n".join(lines)


def _edited(text: str, path: list[Any], wanted: Table) -> str:
    """With the table at `path` changed to `wanted`, an entry at a time."""
    held = _at(tomllib.loads(text), path)
    for key in {**wanted, **held}:
        old, new = held.get(key), wanted.get(key)
        if isinstance(old, dict) and isinstance(new, Mapping) and old.keys() & new.keys():
            text = _edited(text, [*path, key], new) if old != new else text
        elif old != new:
            document = tomlkit.parse(text + "\n" * (not text.endswith("\n")))
            if new is None or isinstance(_at(document, path).get(key), Mapping | tomlkit.items.AoT):
                del _at(document, path)[key]
            if new is not None:
                _at(document, path)[key] = _item(new)
            text = tomlkit.dumps(document)
    return text


def _at(table: Any, path: list[Any]) -> Any:
    return reduce(getitem, path, table)


def _item(value: Any) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array.multiline(any(isinstance(each, Mapping) for each in value))
    if not isinstance(value, str):
        return tomlkit.item(value)
    if "\n" not in value or re.search(r"[\0-\t\v-\x1f\x7f\\]|\"\"|\"$", value):
        return tomlkit.string(value)
    return tomlkit.items.String(tomlkit.items.StringType.MLB, value, "\n" + value, tomlkit.items.Trivia())
