"""The one gettext catalogue that every user-facing string goes through."""

import gettext
from importlib.resources import files

LANGUAGES = {"en": "English", "ko": "한국어"}

_catalogue = gettext.NullTranslations()
_language: str | None = "en"


def set_language(language: str | None) -> None:
    """Translate from now on. None follows the environment."""
    global _catalogue, _language
    _language = language
    folder = str(files("resources") / "locale")
    _catalogue = gettext.translation("neuronscope", folder, [language] if language else None, fallback=True)


def language() -> str:
    """The code of the language that is set, for texts that carry their own translations."""
    return _language or _catalogue.info().get("language", "en")


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for extraction; pass it to `_` where it is shown."""
    return message
