"""The files that the window's tables were read from, so that no export goes over one."""

from pathlib import Path

from engine.data.dataset import Dataset
from gui.companions.pins import Pins
from gui.document import Document


class Sources:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._paths: dict[str, set[Path]] = {}  # by the data's name, which outlasts edits and undo

    def add(self, data: Dataset, path: Path) -> None:
        self._paths.setdefault(data.name, set()).add(path.resolve())

    @property
    def in_use(self) -> list[Path]:
        """By the experiment, or by a pinned run."""
        experiments = (self._document.experiment, *self._document.companion(Pins).experiments)
        return [path for each in experiments for path in self._paths.get(each.data.name, ())]
