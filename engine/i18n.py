"""The one gettext catalogue that every user-facing string goes through."""

import gettext
from importlib.resources import files

LANGUAGES = {"en": "English", "ko": "한국어"}

_catalogue = gettext.NullTranslations()


def set_language(language: str | None) -> None:
    """Translate from now on. None follows the environment."""
    global _catalogue
    folder = str(files("resources") / "locale")
    _catalogue = gettext.translation("neuronscope", folder, [language] if language else None, fallback=True)


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for extraction; pass it to `_` where it is shown."""
    return message
