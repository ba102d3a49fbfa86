"""The exact least-squares fit, which shares the plane on request."""

from functools import partial

from PySide6.QtCore import QObject

from neuronscope.engine.analysis.least_squares import least_squares
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Model
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.state.worker import Worker

SLOT = 8  # past those of the pins and of scikit-learn's fits
VALUES_IN_A_FRAME = 20_000


class BestFit(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.is_shown = False
        self._solver: Worker[Model] = Worker(document.jobs, self)
        self._solver.answered.connect(self._announce)
        document.overlay_sources.append(self._overlays)

    def show(self, shown: bool) -> None:
        self.is_shown = shown
        self._document.announce()

    def _announce(self) -> None:
        if self._document.run.learner.problem.train.X.size > VALUES_IN_A_FRAME:
            self._document.announce()

    def _overlays(self) -> list[Overlay]:
        learner = self._document.run.learner
        problem, bias = learner.problem, learner.settings.bias
        if not (self.is_shown and problem.data.targets and len(problem.train)):
            return []
        ask = self._solver.ask if problem.train.X.size > VALUES_IN_A_FRAME else self._solver.answer_now
        ask((problem, bias), partial(least_squares, problem, bias=bias))
        model = self._solver.answer
        return [Overlay(_("least squares"), SLOT, model)] if model and self._solver.is_current else []
