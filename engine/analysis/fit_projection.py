"""Ways to lay one target of a regression on a plane."""

import numpy as np

from neuronscope.engine.analysis.projection import AlongWeights, Projection, Scale, Slice
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.task import Response
from neuronscope.engine.i18n import _
from neuronscope.engine.models.abilities import Line
from neuronscope.engine.models.learner import Learner, Model
from neuronscope.engine.notation import column_title, feature_title


def _about(target: int, response: Response) -> Response:
    predicted = response.predicted[:, target]
    return response._replace(z=predicted, output=predicted, predicted=predicted)


class Graph(Slice):
    """The only feature goes across, and the target up."""

    def __init__(self, problem: Problem, target: int) -> None:
        super().__init__(problem, (0,), np.empty(0))
        self.target, self.shows_residuals = target, True

    @property
    def titles(self) -> tuple[str, str]:
        return feature_title(self.problem.features[0]), column_title(self.problem.data.targets[self.target])

    def places(self, part: Part) -> Floats:
        return np.column_stack([self.problem.values(part.rows, self.columns[0]), part.y[:, self.target]])

    def respond(self, model: Model, places: Floats) -> Response:
        return _about(self.target, super().respond(model, places))

    def line(self, model: Model) -> Line | None:
        """w·x − y + b = 0"""
        return model.line and Line(np.append(model.line.weights, -1.0), model.line.bias, 0.0)


class Shaded(Slice):
    """Two features, with the target as a colour. The line is where the mean is predicted."""

    def __init__(self, problem: Problem, shown: tuple[int, ...], target: int) -> None:
        super().__init__(problem, shown, np.empty(0))
        self.target, self.scale = target, Scale.of(problem.train.y[:, target])

    def is_faithful(self, model: Model) -> bool:
        return True  # a slice of a surface is still that surface

    def respond(self, model: Model, places: Floats) -> Response:
        assert self.scale
        response = _about(self.target, super().respond(model, places))
        depths = self.scale.depths(response.z)
        return response._replace(predicted=(depths > 0).astype(np.int64), confidence=np.abs(depths))

    def line(self, model: Model) -> Line | None:
        line = super().line(model)
        return line._replace(threshold=self.scale.level) if line and self.scale else None


class AgainstTrue(Projection):
    """The true value goes across, and the prediction up. Perfect ones lie on the diagonal."""

    moves_with_model = shows_residuals = True

    def __init__(self, problem: Problem, target: int) -> None:
        super().__init__(problem)
        self.target = target

    @property
    def titles(self) -> tuple[str, str]:
        name = column_title(self.problem.data.targets[self.target])
        return _("{name}, true").format(name=name), _("{name}, predicted").format(name=name)

    @property
    def caption(self) -> str:
        return _("Each point rises or falls to its prediction. On the diagonal it is exact.")

    def follow(self, model: Model) -> None:
        self._model = model

    def is_faithful(self, model: Model) -> bool:
        return True

    def places(self, part: Part) -> Floats:
        predicted = self._model.respond_to(part).predicted if len(part) else part.y
        return np.column_stack([part.y[:, self.target], predicted[:, self.target]])

    def respond(self, model: Model, places: Floats) -> Response:
        """The diagonal, whatever the model."""
        true = places[:, 0]
        return Response(true, true, true, np.ones(len(true)), np.zeros(len(true)))

    def line(self, model: Model) -> Line:
        return Line(np.array([1.0, -1.0]), 0.0, 0.0)


def projection_of(learner: Learner, shown: tuple[int, int] | None, target: int = 0) -> Projection:
    """For either task: a slice through these two features, or else a view of them all."""
    problem, count = learner.problem, len(learner.problem.features)
    if not problem.data.targets:
        return Slice(problem, shown[:count], learner.targets) if shown else AlongWeights(problem)
    if count == 1:
        return Graph(problem, target)
    return Shaded(problem, shown, target) if shown else AgainstTrue(problem, target)
