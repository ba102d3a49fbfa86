"""The modules beside a program that it imports. They are its own code too."""

import ast
import importlib.util
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

MOST_MODULES, MOST_BYTES = 20, 200_000
IMPORT = re.compile(
    r"^[ \t]*((?:import|from [\w.]+ import) +(?:\([\w\s,]+\)|\w+(?:(?:\.| *, *| as )\w+)*|\*))", re.MULTILINE
)


def own_modules(folder: Path, text: str) -> dict[str, str]:
    """Their texts, by their paths within the folder. Whatever cannot be read is left to Python."""
    found: dict[str, str] = {}
    if len(text) > MOST_BYTES:  # it lists its data, whose tree would take some 200 times its size
        text = "\n".join(IMPORT.findall(text))
    waiting = list(_imported(text, "") or ())
    while waiting and len(found) < MOST_MODULES:
        if (name := waiting.pop(0)) in found:
            continue
        try:
            if (path := folder / name).stat().st_size <= MOST_BYTES:
                source = importlib.util.decode_source(path.read_bytes())
                if (more := _imported(source, name.rpartition("/")[0])) is not None:
                    found[name] = source
                    waiting += more
        except (OSError, SyntaxError, ValueError, LookupError):
            continue
    return found


def _imported(text: str, package: str) -> list[str] | None:
    """The files that its imports could mean; None if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return [f"{name.replace('.', '/').strip('/')}.py" for name in _names(tree, package)]


def _names(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = ".".join(filter(None, [package * bool(node.level), node.module]))
            yield from (module, *(f"{module}.{each.name}" for each in node.names if each.name != "*"))
