"""An experiment: data and settings, as one immutable value. Every edit makes a new one."""

from dataclasses import dataclass, replace
from typing import Any

from engine.data import builtins
from engine.data.builtins import BUILTINS, Recipe
from engine.data.dataset import Dataset
from engine.data.problem import Preparation, Problem, prepare
from engine.models.catalogue import ModelKind, model_kind
from engine.models.learner import Learner
from engine.settings import Settings


@dataclass(frozen=True)
class Experiment:
    data: Dataset
    settings: Settings
    origin: Recipe | None = None  # the built-in that the data began as

    @classmethod
    def of_builtin(cls, recipe: Recipe, **options: Any) -> "Experiment":
        """A built-in with the settings it suggests, under whatever `options` override."""
        builtin = BUILTINS[recipe.name]
        model = options.get("model", builtin.suggests.get("model", Settings.model))
        return cls(builtins.load(recipe), Settings(**builtin.suggestion(model) | options), recipe)

    @property
    def kind(self) -> ModelKind:
        return model_kind(self.settings.model)

    @property
    def problem(self) -> Problem:
        settings, data = self.settings, self.data
        features = tuple(range(len(data.features))) if settings.features is None else settings.features
        classes = settings.classes or data.commonest_pair()
        seed = settings.seed if settings.test_size else 0
        return prepare(data, Preparation(features, classes, settings.test_size, seed, settings.scale))

    def learner(self, *, running_loss: bool = False) -> Learner:
        return self.kind.learner_class()(self.problem, self.settings, running_loss=running_loss)

    def with_settings(self, **changes: Any) -> "Experiment":
        if "features" in changes and not isinstance(self.settings.init, str):
            changes = {"init": Settings.init} | changes  # typed weights belong to the old features
        return replace(self, settings=replace(self.settings, **changes))

    def with_model(self, model: str) -> "Experiment":
        """Switch the rule. Settings that are still as suggested follow the new rule's suggestion."""
        old, new = self._suggested(self.settings.model), self._suggested(model)
        followed = {
            name: value
            for name, value in vars(new).items()
            if getattr(self.settings, name) == getattr(old, name)
        }
        return replace(self, settings=replace(self.settings, **followed | {"threshold": None}))

    def with_data(self, data: Dataset) -> "Experiment":
        """The same experiment on edited points. The choice of classes stays, though their counts change."""
        return replace(self.with_settings(classes=self.problem.preparation.classes), data=data)

    def cleared(self) -> "Experiment":
        """An empty plane. It keeps the axes and settings if points can be placed in them."""
        if len(self.data.features) <= 2 and len(self.data.classes) == 2:
            return replace(self.with_data(self.data.with_rows(self.data.y[:0])), origin=None)
        return Experiment(builtins.blank(), Settings(model=self.settings.model))

    def _suggested(self, model: str) -> Settings:
        return (
            Settings(**BUILTINS[self.origin.name].suggestion(model)) if self.origin else Settings(model=model)
        )


def opening_example() -> Experiment:
    """A few points and a line that is plainly wrong."""
    return Experiment.of_builtin(Recipe("blobs"), init=(-0.9, 0.6, 0.3))
