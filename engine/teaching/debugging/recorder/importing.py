"""Gives the program its own modules with the hooks in them. They follow its text, each under a heading."""

from __future__ import annotations

import ast
import re
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from .values import OWN_MODULES

HEADING = re.compile(r"# %% Imported: (\S+\.py)")


def headings(text: str) -> dict[int, str]:
    found = enumerate(map(HEADING.fullmatch, text.split("\n")), 1)
    return {line: match[1] for line, match in found if match}


class Finder:
    def __init__(self, tree: ast.Module, files: dict[int, str], folder: Path) -> None:
        """Takes the modules' statements out of the tree."""
        self._trees: dict[Path, ast.Module] = {}
        for line in sorted(files, reverse=True):
            own = ast.Module([each for each in tree.body if each.lineno > line], [])
            del tree.body[len(tree.body) - len(own.body) :]
            self._trees[(folder / files[line]).resolve()] = ast.increment_lineno(own, -line)
        self._stems = {path.stem for path in self._trees}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.rpartition(".")[2] in self._stems else None
        if not (spec and spec.origin and Path(spec.origin).resolve() in self._trees):
            return None
        tree = self._trees[Path(spec.origin).resolve()]

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return compile(tree, self.path, "exec", dont_inherit=True)

        OWN_MODULES.add(name)
        spec.loader = Loader(name, spec.origin)
        return spec
