"""A folder with a file for each student."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from neuronscope.engine.errors import InputError, failure_of
from neuronscope.engine.files import safe_name, write_bytes


def distinct_names(texts: Iterable[str], ending: str) -> list[str]:
    """A file's name for each, no two alike even where case does not count.

    >>> distinct_names(["Kim", "kim", "kim (2)"], ".pdf")
    ['Kim.pdf', 'kim (2).pdf', 'kim_2.pdf']
    """
    names, seen = [], Counter[str]()
    for name in map(safe_name, texts):
        seen[key := name.casefold()] += 1
        names.append(name + f" ({seen[key]})" * (seen[key] > 1) + ending)
    return names


def write_into(folder: Path, contents: Mapping[str, bytes]) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(failure_of(error)) from error
    for name, content in contents.items():
        write_bytes(folder / name, content)
