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
    recalled = Signal()  # whoever has set the work aside must bring it back now

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.recovery = Recovery(document)
        self._seen = document.experiment, document.loads
        self._safe = document.experiment  # can be had again, so need not be kept
        self._stock: Dataset | None = self._safe.data  # the built-in or empty data, as it came
        self._file: tuple[Path, Experiment] | None = None
        self._replaced: Experiment | None = None
        self._aside: tuple[Experiment, Path | None] | None = None
        self._returning: Experiment | None = None
        self.unsaved: Experiment | None = None
        self.path: Path | None = None
        document.changed.connect(self._follow)
        document.restocked.connect(self._take_stock)

    def mark_saved(self, experiment: Experiment, path: Path | None) -> None:
        """Without a path, it is as it was read from a table."""
        if self._aside and experiment is not self._aside[0]:
            return  # what was saved is not the user's own work
        self._safe, self._stock, self._replaced = experiment, None, None
        self.path, self._file = path, (path, experiment) if path else None
        if self._aside:
            self._aside, self.path = (experiment, path), None
        self._judge()

    def set_aside(self) -> None:
        """Until `resume`, the present experiment stays the one that is kept, whatever the window shows."""
        self._aside, self.path = (self._document.experiment, self.path), None

    def resume(self) -> None:
        """The document has been given that experiment again, though its data may not be ready yet."""
        if self._aside:
            (self._returning, self.path), self._aside = self._aside, None
            self._judge()

    def _take_stock(self, experiment: Experiment) -> None:
        """Work on the user's own points or file stays unsaved when stock data replaces it."""
        if self._aside:
            return
        if self.unsaved and self.unsaved.data is not self._stock and len(self.unsaved.data):
            self._replaced = self.unsaved
        self._safe, self._stock = experiment, experiment.data

    def _follow(self) -> None:
        experiment, loads = self._document.experiment, self._document.loads
        is_own = self._aside is not None or experiment is self._returning
        if self._document.run.experiment is experiment:
            self._returning = None
        # Other data must not go over the open file by a habitual Ctrl+S.
        if loads != self._seen[1] and not is_own:
            self.path = self._file[0] if self._file and experiment == self._file[1] else None
        if experiment is not self._seen[0] or loads != self._seen[1]:
            self._judge()

    def _judge(self) -> None:
        self._seen = self._document.experiment, self._document.loads
        experiment = self._aside[0] if self._aside else self._document.experiment
        is_safe = experiment == self._safe or (self._file is not None and experiment == self._file[1])
        self.unsaved = self._replaced if is_safe else experiment
        self.recovery.keep(self.unsaved)
        self.changed.emit()
