"""The one gettext catalogue that every user-facing string goes through."""

import ctypes
import gettext
import locale
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

DOMAIN = "neuronscope"
SOURCE_LANGUAGE = "en"
LANGUAGES = {"en": "English", "ko": "한국어"}

_UNTRANSLATED = gettext.NullTranslations()
_catalogue = _UNTRANSLATED
_language = SOURCE_LANGUAGE
_is_suspended = ContextVar("is_suspended", default=False)


def set_language(language: str | None) -> None:
    """Translate from now on. None follows the environment."""
    global _catalogue, _language
    _language = language or first_known(*environment_languages())
    _catalogue = _catalogue_of(_language)


@cache
def _catalogue_of(code: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, str(files("neuronscope.resources") / "locale"), [code], fallback=True)


def in_every_language(message: str) -> tuple[str, ...]:
    return tuple(_catalogue_of(code).gettext(message) for code in LANGUAGES) if message else ()


def language() -> str:
    """The code of the language that is set, for texts that carry their own translations."""
    return _language


def environment_languages() -> list[str]:
    """In order of preference. gettext's own search would pass over English, which has no catalogue."""
    variables = ("LC_ALL", "LC_MESSAGES", "LANG")
    chosen = next((value for name in variables if (value := os.environ.get(name))), "")
    if sys.platform == "win32" and not chosen:  # it sets none of those
        chosen = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return [*os.environ.get("LANGUAGE", "").split(":"), chosen]


def first_known(*names: str) -> str:
    """The first language that there is a catalogue for.

    >>> first_known("fr_FR.UTF-8", "ko-Kore-KR", "en"), first_known("C")
    ('ko', 'en')
    """
    codes = (re.split(r"[-_.@]", name)[0] for name in names)
    return next((code for code in codes if code in LANGUAGES), SOURCE_LANGUAGE)


@contextmanager
def untranslated() -> Iterator[None]:
    """For sentences that go into generated code. Other threads keep their language."""
    token = _is_suspended.set(True)
    try:
        yield
    finally:
        _is_suspended.reset(token)


def _present() -> gettext.NullTranslations:
    return _UNTRANSLATED if _is_suspended.get() else _catalogue


def _(message: str) -> str:
    return _present().gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _present().ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for extraction; pass it to `_` where it is shown."""
    return message
