"""A lesson as far as it is written. Unlike a lesson file, it may be incomplete or wrong."""

import json
import secrets
import tomllib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _, language
from neuronscope.engine.teaching.lessons import writing
from neuronscope.engine.teaching.lessons.lesson import Text
from neuronscope.engine.teaching.lessons.reading import HOMEWORK_KEYS, read_lesson
from neuronscope.gui.state import preferences
from neuronscope.gui.state.snapshot import Stamp, stamp_of
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY

Table = Mapping[str, Any]
SHELF = "drafts"


class DraftPage(NamedTuple):
    table: Table  # as the file will have it
    origin: int | None  # its place in the file that the draft began from
    spare: Table  # what was typed for another kind of question


class Draft(NamedTuple):
    key: str
    heading: Table  # all but the pages
    pages: tuple[DraftPage, ...] = ()
    removed: tuple[DraftPage, ...] = ()
    source: str = ""  # the file that it began from, whose comments and layout stay
    path: str = ""
    stamp: Stamp | None = None  # of that path, as it was last read or written
    is_saved: bool = False

    @classmethod
    def new(cls) -> "Draft":
        # Grading tells one week's files from another's by the title too.
        return cls(new_key(), {"title": _("Homework") + f" {datetime.now().astimezone():%Y-%m-%d}"})

    @classmethod
    def read(cls, path: Path, key: str = "") -> "Draft":
        stamp, source = stamp_of(path), read_lesson(path, VOCABULARY).source
        heading = tomllib.loads(source)
        pages = tuple(DraftPage(table, place, {}) for place, table in enumerate(heading.pop("page")))
        return cls(key or new_key(), heading, pages, (), source, str(path), stamp, is_saved=True)

    @classmethod
    def from_bytes(cls, content: bytes | None) -> "Draft":
        try:
            draft = cls(*json.loads(content or b""))
            pages, removed = (
                tuple(DraftPage(*page) for page in each) for each in (draft.pages, draft.removed)
            )
            stamp = (draft.stamp[0], draft.stamp[1]) if draft.stamp else None
        except (ValueError, TypeError) as error:
            raise InputError(_("The draft is damaged or gone. Open its lesson file instead.")) from error
        return draft._replace(pages=pages, removed=removed, stamp=stamp)

    def to_bytes(self) -> bytes:
        return json.dumps(self, default=str).encode()  # TOML has dates, and JSON none

    @property
    def title(self) -> str:
        return shown(self.heading.get("title", "")) or _("Homework")

    @property
    def is_homework(self) -> bool:
        """Unless its pages make an ordinary lesson, which shows its answers."""
        if not (
            self.source or any(kind in page.table for page in self.pages for kind in ("choices", "task"))
        ):
            return True
        return any(page.table.keys() & HOMEWORK_KEYS for page in self.pages)

    def text(self) -> str:
        """The lesson file. It is slow."""
        if not self.source:
            return writing.lesson_text({**self.heading, "page": [page.table for page in self.pages]})
        source = writing.with_heading(self.source, self.heading)
        old, order = writing.page_tables(source), []
        for table, origin, _spare in self.pages:
            if origin is None or table != old[origin]:
                source = writing.with_page(source, table, origin)
            if origin is None:
                old.append(dict(table))
            order.append(len(old) - 1 if origin is None else origin)
        return source if order == list(range(len(old))) else writing.with_order(source, order)


def new_key() -> str:
    return secrets.token_hex(8)


def kept_at(key: str) -> Path:
    return preferences.home() / SHELF / f"{key}.json"


class Shelved(NamedTuple):
    key: str
    title: str
    path: str
    is_saved: bool


def shelved() -> list[Shelved]:
    """The drafts on this computer, the newest first."""
    return [Shelved(*row) for row in preferences.rows(SHELF, str, str, str, bool)]


def shelve(draft: Draft) -> None:
    entry, old = Shelved(draft.key, draft.title, draft.path, draft.is_saved), shelved()
    if old[:1] != [entry]:
        preferences.write(SHELF, [entry, *(each for each in old if each.key != draft.key)])


def unshelve(draft: Draft) -> None:
    preferences.write(SHELF, [each for each in shelved() if each.key != draft.key])


def shown(value: object) -> str:
    """A text that may be given by language."""
    return str(Text(value)) if isinstance(value, Mapping) else str(value)


def retyped(value: object, text: str) -> Any:
    """The other languages stay, also while this one's text is empty."""
    if not isinstance(value, Mapping):
        return text
    if not any(value.values()):
        return {language(): text}
    return {**value, next(code for code in (language(), "en", *value) if code in value): text}
