"""Brings the catalogues up to date with the source, and compiles them.

uv run python -m scripts.translations

Exit status 1 means that a translation is missing or does not fit its English; each is listed.
"""

import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from neuronscope.engine.i18n import DOMAIN, LANGUAGES, SOURCE_LANGUAGE
from neuronscope.engine.notation import MARK

ROOT = Path(__file__).parent.parent
TRANSLATED = [code for code in LANGUAGES if code != SOURCE_LANGUAGE]
KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
HEADERS = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")
# What a translation must repeat: formula marks, argparse's fields, options, and a menu's access key.
KEPT = re.compile(rf"{MARK.pattern}|%(?:\(\w+\))?[sr]|--[a-z][a-z-]*[a-z]|&(?=[A-Za-z])")


class Catalogue(Catalog):
    """Without dates and names in its header, the same messages always give the same bytes."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in super().mime_headers if name in HEADERS]


def po_path(code: str) -> Path:
    return ROOT / "resources" / "locale" / code / "LC_MESSAGES" / f"{DOMAIN}.po"


def extracted() -> Catalog:
    """Every message, in the order of the source, with the files that use it."""
    template = Catalog()
    for path in sorted(
        (path for top in ("api", "engine", "gui") for path in (ROOT / top).rglob("*.py")), key=Path.as_posix
    ):
        for _line, message, _comments, _context in extract_from_file("python", path, KEYWORDS):
            template.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    return template


def stored(code: str) -> Catalog:
    if not po_path(code).exists():
        return Catalog(locale=code)
    with po_path(code).open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated(code: str, template: Catalog) -> Catalogue:
    """The stored translations of the template's messages; all others are dropped."""
    old = stored(code)
    new = Catalogue(locale=code, fuzzy=False, header_comment=old.header_comment if len(old) else "#")
    for message in template:
        if message.id:
            known = old.get(message.id)
            if known is None or known.pluralizable != message.pluralizable:
                known = Message(message.id, ("",) * new.num_plurals if message.pluralizable else "")
            added = new.add(message.id, known.string, message.locations, user_comments=known.user_comments)
            added.flags = known.flags & {"fuzzy"}
    return new


def faults(catalogue: Catalog) -> Iterator[str]:
    for message in catalogue:
        if message.id:
            english = message.id if isinstance(message.id, str) else message.id[-1]
            forms = message.string if isinstance(message.string, list | tuple) else [message.string or ""]
            if message.fuzzy or not all(forms):
                yield f"missing: {english}"
            elif not all(fits(english, form) for form in forms):
                yield f"placeholders or marks differ: {english}"


def fits(english: str, translation: str) -> bool:
    try:
        return _skeleton(english) == _skeleton(translation)
    except ValueError:  # a brace without its partner
        return False


def _skeleton(text: str) -> tuple[object, ...]:
    fields = [field[1:] for field in Formatter().parse(text) if field[1] is not None]
    unnamed = [field for field in fields if not field[0]]  # these are filled in order
    return set(fields), unnamed, Counter(match[0] for match in KEPT.finditer(text))


def po_bytes(catalogue: Catalog) -> bytes:
    write_po(file := io.BytesIO(), catalogue, width=0, include_lineno=False)
    return file.getvalue().rstrip() + b"\n"


def mo_bytes(catalogue: Catalog) -> bytes:
    write_mo(file := io.BytesIO(), catalogue)
    return file.getvalue()


def main() -> int:
    template, status = extracted(), 0
    for code in TRANSLATED:
        catalogue, path = updated(code, template), po_path(code)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(po_bytes(catalogue))
        path.with_suffix(".mo").write_bytes(mo_bytes(catalogue))
        found = list(faults(catalogue))
        summary = f"{len(catalogue) - len(found)} of {len(catalogue)} translated in {path.relative_to(ROOT)}"
        print(*(f"{code}: {line}" for line in [*found, summary]), sep="\n")
        status |= bool(found)
    return status


if __name__ == "__main__":
    sys.exit(main())
