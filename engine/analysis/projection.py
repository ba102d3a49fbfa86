"""Ways to lay a problem of any number of features on a plane."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.problem import SAMPLE_ROWS, Part, Problem
from neuronscope.engine.data.task import Response
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import MOST_RINGS
from neuronscope.engine.models.abilities import Line, Linear
from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.notation import feature_title, number

CHECKED_ROWS = 300
LEAST_AGREEMENT = 0.95
FOR_CLASSES, FOR_NUMBERS = (0.07, 0.30), (0.0, 0.72)  # the faintest shading and the strongest


class Scale(NamedTuple):
    """The range of a target that colours stand for. Whichever value is nearest to 0 is neutral."""

    low: float
    high: float
    level: float  # at which a line is drawn

    @classmethod
    def of(cls, values: Floats) -> "Scale":
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        if low < high:
            return cls(low, high, float(values.mean()))
        return cls(min(low, 0.0), max(high, 0.0), low / 2) if low else cls(-1.0, 1.0, 0.0)

    @property
    def neutral(self) -> float:
        return min(max(0.0, self.low), self.high)

    def depths(self, values: Floats) -> Floats:
        """Within ±1. Values beyond the range count as its ends."""
        reach = max(self.high - self.neutral, self.neutral - self.low)
        return (np.clip(values, self.low, self.high) - self.neutral) / reach


class Projection(ABC):
    """A place is a row of (across, up)."""

    columns: tuple[int, ...] = ()  # the dataset's columns that a place gives, where it gives any
    moves_with_model = False
    up_is_output = False
    # For regression: the target that is drawn, and whether as a height or as a colour.
    target = 0
    shows_residuals = False
    scale: Scale | None = None

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @property
    @abstractmethod
    def titles(self) -> tuple[str, str]: ...

    @property
    def caption(self) -> str:
        return ""

    @property
    def line_name(self) -> str:
        if self.scale:
            return f"ŷ = {number(self.scale.level)}"
        if self.shows_residuals:
            return _("prediction ŷ") if self.columns else "ŷ = y"
        return _("boundary")

    @property
    def line_look(self) -> tuple[float, str]:
        """Its width, and the name of its colour."""
        if self.shows_residuals and self.columns:
            return 2.6, "weight"
        return 1.4 if self.up_is_output or self.shows_residuals else 2.4, "ink"

    def opacities(self, confidence: Floats) -> Floats:
        faintest, strongest = FOR_NUMBERS if self.scale else FOR_CLASSES
        return faintest + (strongest - faintest) * confidence

    def working(self, model: Model) -> Model | None:
        """The weights that training moves, where the model answers with others."""
        linear = model.learner.able(Linear)
        line = linear.working_line(model.state) if linear and self.columns else None
        return line and model.with_parameters(np.append(line.weights, line.bias))

    def moved_from(self, step: Step | None) -> Model | None:
        """The model before this step, if the step changed it and this plane can show both."""
        if step is None or self.moves_with_model:
            return None
        return None if np.array_equal(step.before.parameters, step.after.parameters) else step.before

    def in_hand(self, step: Step) -> Indices:
        """The training rows to ring. A batch of everything is shown by the one whose arithmetic is."""
        return step.samples[: 1 if len(step.rows) > min(MOST_RINGS, len(self.problem.train) - 1) else None]

    def follow(self, model: Model) -> None:  # noqa: B027
        """Turn to face this model, for a projection that does."""

    def is_faithful(self, model: Model) -> bool:
        """Whether the model's answers on this plane are, nearly always, its answers for the points there."""
        train = self.problem.train.sample
        if len(self.problem.features) <= 2 or not len(train):
            return True
        part = train.take(np.arange(0, len(train), -(-len(train) // CHECKED_ROWS)))
        here, truly = self.respond(model, self.places(part)), model.respond_to(part)
        return bool(np.mean(~self.problem.task.wrong(here.predicted, truly.predicted)) >= LEAST_AGREEMENT)

    @abstractmethod
    def places(self, part: Part) -> Floats: ...

    @abstractmethod
    def respond(self, model: Model, places: Floats) -> Response: ...

    @abstractmethod
    def line(self, model: Model) -> Line | None:
        """The boundary in this plane, if it is straight."""


class Slice(Projection):
    """One or two features in their own units, with any others at their means."""

    def __init__(self, problem: Problem, shown: tuple[int, ...], targets: Floats) -> None:
        """With one feature, `targets` are the heights of the classes."""
        super().__init__(problem)
        self.shown, self._targets = list(shown), targets
        self.columns = tuple(problem.preparation.features[feature] for feature in shown)
        self.up_is_output = len(shown) == 1 and len(targets) > 0

    @property
    def titles(self) -> tuple[str, str]:
        across, *up = (feature_title(self.problem.features[feature]) for feature in self.shown)
        return across, up[0] if up else _("label y and output a")

    @property
    def caption(self) -> str:
        if len(self.problem.features) <= 2:
            return ""
        return _("A slice, with the other features at their means.")

    @cached_property
    def _centre(self) -> Floats:
        centre = np.zeros(len(self.problem.features))
        if len(centre) > 2 and len(rows := self.problem.train.rows):
            blocks = np.array_split(rows, 1 + len(rows) // SAMPLE_ROWS)  # all at once would be a large copy
            centre = np.sum([self.problem.points(block).sum(axis=0) for block in blocks], axis=0) / len(rows)
            centre[self.shown] = 0.0
        return centre

    def places(self, part: Part) -> Floats:
        across, *up = (self.problem.values(part.rows, column) for column in self.columns)
        return np.column_stack([across, up[0] if up else self._targets[part.y]])

    def points(self, places: Floats) -> Floats:
        points = np.repeat(self._centre[None], len(places), axis=0)
        points[:, self.shown] = places[:, : len(self.shown)]
        return points

    def respond(self, model: Model, places: Floats) -> Response:
        return model.respond(self.points(places))

    def line(self, model: Model) -> Line | None:
        if model.line is None:
            return None
        weights, bias, threshold, _margin = model.line
        in_plane = np.array([*weights[self.shown].tolist(), 0.0][:2])
        return Line(in_plane, bias + float(weights @ self._centre), threshold)


class AlongWeights(Projection):
    """Across is the distance to the boundary, so the line is exact. Up is the widest of what remains."""

    moves_with_model = True
    KEPT_DIRECTIONS = 8
    # The last direction stays while it shows this share of the best one's variance.
    GOOD_ENOUGH = 0.8

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        X = problem.train.sample.X if len(problem.train) else np.zeros((1, problem.train.X.shape[1]))
        self._centre = X.mean(axis=0)
        self._spread = _main_directions(X - self._centre, self.KEPT_DIRECTIONS)
        self._axes = np.eye(2, X.shape[1])
        self._origin = self._centre
        self._has_line = False
        self._up: Floats | None = None

    @property
    def titles(self) -> tuple[str, str]:
        across = _("signed distance to the boundary") if self._has_line else _("main direction of the data")
        return across, _("main direction of what remains")

    @property
    def caption(self) -> str:
        if not self._has_line:
            return _("Seen along the data's two main directions.")
        return _("Seen along the weights: the line is exact, and the points move as it learns.")

    def follow(self, model: Model) -> None:
        line = model.trained_line
        self._has_line = bool(line and line.weights.any())
        if line and self._has_line:
            across = _unit(line.weights, self._axes[0])
            distance = (line.weights @ self._centre + line.bias - line.threshold) / (line.weights @ across)
            self._origin = self._centre - distance * across
        else:
            across, self._origin = _unit(self._spread[0], self._axes[0]), self._centre
        self._up = self._widest_beside(across)
        self._axes = np.array([across, self._up])

    def _widest_beside(self, across: Floats) -> Floats:
        remains = self._spread - np.outer(self._spread @ across, across)
        any_other = np.eye(1, len(across), int(np.abs(across).argmin()))[0]
        best = _unit(np.linalg.eigh(remains @ remains.T)[1][:, -1] @ remains, any_other)
        best = _unit(best - (best @ across) * across, any_other)
        if self._up is None:
            return best
        last = _unit(self._up - (self._up @ across) * across, best)
        if np.sum((remains @ last) ** 2) >= self.GOOD_ENOUGH * np.sum((remains @ best) ** 2):
            return last
        return best if best @ last >= 0 else -best

    def places(self, part: Part) -> Floats:
        places: Floats = part.X @ self._axes.T - self._axes @ self._origin
        return places

    def respond(self, model: Model, places: Floats) -> Response:
        return model.respond_to_inputs(self._origin + places @ self._axes)

    def line(self, model: Model) -> Line | None:
        line = model.trained_line
        if line is None:
            return None
        return Line(self._axes @ line.weights, line.bias + float(line.weights @ self._origin), line.threshold)


def _unit(vector: Floats, otherwise: Floats) -> Floats:
    largest = np.abs(vector).max()
    if not largest:
        return otherwise
    scaled: Floats = vector / largest  # so that its square neither overflows nor vanishes
    return scaled / float(np.linalg.norm(scaled))


def _main_directions(centred: Floats, count: int) -> Floats:
    """The leading principal directions, each as long as the spread along it, by subspace iteration."""
    basis = np.random.default_rng(0).normal(size=(centred.shape[1], min(2 * count, centred.shape[1])))
    for _round in range(2):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    lengths, directions = np.linalg.svd(centred @ basis, full_matrices=False)[1:]
    spread: Floats = (lengths[:, None] * directions @ basis.T)[:count]
    return spread


def can_share_plane(one: Problem, other: Problem) -> bool:
    return (one.features, one.data.targets) == (other.features, other.data.targets)
