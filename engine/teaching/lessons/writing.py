"""Writes and edits the text of a lesson file. Comments, order and spelling stay wherever nothing changes."""

import re
from collections.abc import Mapping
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


def lesson_text(table: Table) -> str:
    """A new file: its `title`, perhaps a `summary`, and its list under `page`."""
    document = tomlkit.document()
    _update(document, {key: value for key, value in table.items() if key != "page"})
    return tomlkit.dumps(document) + "".join(map(_page_text, table.get("page", [])))


def page_tables(source: str) -> list[dict[str, Any]]:
    """Each page as the file has it, to change and give to `with_page`."""
    return list(tomlkit.parse(source).unwrap().get("page", []))


def with_heading(source: str, table: Table) -> str:
    """With another `title` or `summary`."""
    document = tomlkit.parse(source)
    _update(document, table)
    return tomlkit.dumps(document)


def with_page(source: str, page: Table, index: int | None = None) -> str:
    """With one more page; or with the page at `index` changed to this."""
    document = tomlkit.parse(source)
    if index is None and isinstance(document.get("page", tomlkit.aot()), tomlkit.items.AoT):
        return source.rstrip("\n") + "\n" + _page_text(page)
    pages: Any = document["page"]
    if index is None:
        pages.append(_item(page))
    else:
        _update(pages[index], page, whole=True)
    return tomlkit.dumps(document)


def with_order(source: str, order: list[int]) -> str:
    """With these of its pages, in this order: it moves them, and removes them."""
    document = tomlkit.parse(source)
    pages: Any = document["page"]
    kept = [pages[index] for index in order]
    pages.clear()
    for page in kept:
        pages.append(page)
    return tomlkit.dumps(document)


def save_lesson(source: str, path: Path, vocabulary: Vocabulary) -> Lesson:
    """Only a lesson that reads and plays is written. It is slow, as every page is rehearsed."""
    if len(content := source.encode()) > MOST_BYTES:
        raise InputError(_("“{name}” is too large to be a lesson.").format(name=path.name))
    lesson = parse(source, path.name, str(path.absolute()), vocabulary)
    rehearse(lesson)
    write_bytes(path, content)
    return lesson


def _page_text(page: Table) -> str:
    table = tomlkit.table()
    _update(table, page)
    return "\n" + tomlkit.dumps({"page": [table]})


def _update(table: Any, wanted: Table, *, whole: bool = False) -> None:
    for key in [key for key in table if whole and key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        if isinstance(table.get(key), Mapping) and isinstance(value, Mapping):
            _update(table[key], value, whole=True)
        elif key not in table or table.unwrap()[key] != value:
            is_long = isinstance(value, Mapping) and len(str(value)) > LONGEST_LINE
            if is_long and key not in table and isinstance(table, tomlkit.items.Table):
                for inner, each in value.items():
                    table.append(tomlkit.key([key, inner]), _item(each))
            else:
                table[key] = _item(value)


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
        return value
    if "\n" not in value or re.search(r"[\0-\t\v-\x1f\x7f\\]|\"\"|\"$", value):
        return tomlkit.string(value)
    return tomlkit.items.String(tomlkit.items.StringType.MLB, value, "\n" + value, tomlkit.items.Trivia())
