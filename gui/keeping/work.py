"""Whether the experiment is saved, and where."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.data.dataset import Dataset
from engine.experiment import Experiment
from gui.document import Document
from gui.keeping.recovery import Recovery


class Work(QObject):
    """Moving the cursor is not work, and nor is looking through the built-in datasets."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.recovery = Recovery(document)
        self._seen = document.experiment, document.loads
        self._safe = document.experiment  # can be had again, so need not be kept
        self._safe_data: Dataset = self._safe.data
        self._file: tuple[Path, Experiment] | None = None
        self._replaced: Experiment | None = None
        self.unsaved: Experiment | None = None
        self.path: Path | None = None
        document.changed.connect(self._follow)
        document.restocked.connect(self._take_stock)

    def mark_saved(self, experiment: Experiment, path: Path | None) -> None:
        """Without a path, it is as it was read from a table."""
        self._safe, self._safe_data, self._replaced = experiment, experiment.data, None
        self.path, self._file = path, (path, experiment) if path else None
        self._judge()

    def _take_stock(self, experiment: Experiment) -> None:
        """Points of the user's own that a built-in or an empty plane replaces remain unsaved work."""
        if self.unsaved and self.unsaved.data is not self._safe_data and len(self.unsaved.data):
            self._replaced = self.unsaved
        self._safe, self._safe_data = experiment, experiment.data

    def _follow(self) -> None:
        experiment, loads = self._document.experiment, self._document.loads
        if loads != self._seen[1]:  # other data must not go over the open file by a habitual Ctrl+S
            self.path = self._file[0] if self._file and experiment == self._file[1] else None
        if experiment is not self._seen[0] or loads != self._seen[1]:
            self._judge()

    def _judge(self) -> None:
        experiment = self._document.experiment
        self._seen = experiment, self._document.loads
        is_safe = experiment == self._safe or (self._file is not None and experiment == self._file[1])
        self.unsaved = self._replaced if is_safe else experiment
        self.recovery.keep(self.unsaved)
        self.changed.emit()
