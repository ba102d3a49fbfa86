"""An experiment: data and settings, as one immutable value. Every edit makes a new one."""

import sys
from dataclasses import dataclass, replace
from typing import Any

from engine.data import builtins
from engine.data.builtins import BUILTINS, Recipe
from engine.data.dataset import REST, Dataset
from engine.data.problem import Preparation, Problem, prepare
from engine.models.catalogue import ModelKind, model_kind
from engine.models.learner import Learner
from engine.settings import RANGES, Settings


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
    def features(self) -> tuple[int, ...]:
        chosen = self.settings.features
        return tuple(range(len(self.data.features))) if chosen is None else chosen

    @property
    def classes(self) -> tuple[int, ...]:
        return self.settings.classes or self.data.commonest_pair()

    @property
    def problem(self) -> Problem:
        settings = self.settings
        seed = settings.seed if settings.test_size else 0
        preparation = Preparation(self.features, self.classes, settings.test_size, seed, settings.scale)
        return prepare(self.data, preparation)

    @property
    def starts_quickly(self) -> bool:
        """Whether step 0 can be had within a frame or two: nothing big to prepare, import or compile."""
        if self.settings.test_size and "train_test_split" not in dir(
            sys.modules.get("sklearn.model_selection")
        ):
            return False
        return self.data.X.size <= (400_000 if self.kind.learner_class().is_compiled() else 2_000)

    def learner(self, *, running_loss: bool = False) -> Learner:
        return self.kind.learner_class()(self.problem, self.settings, running_loss=running_loss)

    def with_settings(self, **changes: Any) -> "Experiment":
        new_features = changes.get("features", self.settings.features) != self.settings.features
        if new_features and not isinstance(self.settings.init, str):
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
        return self.with_settings(**followed).with_settings(threshold=None)

    def with_data(self, data: Dataset) -> "Experiment":
        """The same experiment on edited points. The choice of classes stays, though their counts change."""
        kept = self.with_settings(classes=self.classes) if len(data.classes) > 2 else self
        return replace(kept, data=data)

    def label_of(self, place: int) -> int:
        """The dataset's class for the model's first, second or later class."""
        if self.classes[place] != REST:
            return self.classes[place]
        return next(label for label in range(len(self.data.classes)) if label not in self.classes)

    def next_label(self, row: int) -> int:
        """The class that flipping this row gives it."""
        label = int(self.data.y[row])
        place = self.classes.index(label if label in self.classes else REST)
        return self.label_of((place + 1) % len(self.classes))

    def with_builtin(self, recipe: Recipe) -> "Experiment":
        """Another dataset with its own suggestions, and the same rule unless it suggests one."""
        return Experiment.of_builtin(
            recipe, model=BUILTINS[recipe.name].suggests.get("model", self.settings.model)
        )

    def regenerated(self, recipe: Recipe) -> "Experiment":
        return replace(self, data=builtins.load(recipe), origin=recipe)

    def longer(self) -> "Experiment":
        """Twice the length."""
        name = "epochs" if self.settings.steps is None else "steps"
        return self.with_settings(
            **{name: min(max(2 * getattr(self.settings, name), 1), int(RANGES[name][1]))}
        )

    def cleared(self) -> "Experiment":
        """An empty plane. It keeps the axes and settings if points can be placed in them."""
        if len(self.data.features) <= 2 and len(self.data.classes) == 2:
            return replace(self.with_data(self.data.with_rows(self.data.y[:0])), origin=None)
        return self.on_blank_plane()

    def on_blank_plane(self) -> "Experiment":
        return Experiment(builtins.blank(), Settings(model=self.settings.model))

    def _suggested(self, model: str) -> Settings:
        return (
            Settings(**BUILTINS[self.origin.name].suggestion(model)) if self.origin else Settings(model=model)
        )


def opening_example() -> Experiment:
    """A few points and a line that is plainly wrong."""
    return Experiment.of_builtin(Recipe("blobs"), init=(-0.9, 0.6, 0.3))
