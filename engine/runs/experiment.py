"""An experiment: data and settings, as one immutable value. Every edit makes a new one."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, pairwise
from typing import Any

import numpy as np

from neuronscope.engine.data import builtins
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.dataset import REST, Dataset
from neuronscope.engine.data.feature_maps import TOGGLES, polynomial_inputs, terms_of
from neuronscope.engine.data.holding_out import Plan
from neuronscope.engine.data.problem import Preparation, Problem, prepare, sample_rows_for
from neuronscope.engine.data.regression import Regression
from neuronscope.engine.data.task import Task
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS, ModelKind, model_kind, models_for, nearest_model
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.settings import MOST_PAINTED_CLASSES, SETTINGS, Settings
from neuronscope.engine.runs.recorded import Recorded


@dataclass(frozen=True)
class Experiment:
    data: Dataset
    settings: Settings
    origin: Recipe | None = None  # the built-in that the data began as
    # By model, what a user's file suggests in place of the plain defaults.
    suggests_for: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, compare=False)
    # What someone's own program did with this data. No edit copies it, as it would no longer be true.
    recorded: Recorded | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if self.data.targets and not self.kind.most_targets and self.kind.twin:  # Adaline is then linear
            object.__setattr__(self, "settings", replace(self.settings, model=self.kind.twin))

    @classmethod
    def of_builtin(cls, recipe: Recipe, **options: Any) -> "Experiment":
        """A built-in with the settings it suggests, under whatever `options` override."""
        builtin, data = BUILTINS[recipe.name], builtins.load(recipe)
        model = options.get("model", builtin.suggests.get("model", Settings.model))
        return cls(data, Settings(**builtin.suggestion(nearest_model(model, data)) | options), recipe)

    @property
    def kind(self) -> ModelKind:
        return model_kind(self.settings.model)

    @cached_property
    def ignores(self) -> frozenset[str]:
        """The settings that the model does not take, or not with this loss or these targets."""
        return self.kind.ignores(self.settings, self.data)

    @cached_property
    def applied(self) -> Settings:
        """The settings, with those that do not apply to the model at their defaults."""
        idle = self.ignores - {"epochs"}  # which stands in for a missing number of steps
        return replace(self.settings, **{name: SETTINGS[name].default for name in idle})

    def uses(self, name: str) -> bool:
        if name == "test_size" and self.data.test_file:
            return False
        return name not in self.ignores and SETTINGS[name].needs.items() <= vars(self.settings).items()

    @property
    def features(self) -> tuple[int, ...]:
        chosen = self.settings.features
        return tuple(range(len(self.data.features))) if chosen is None else chosen

    @cached_property
    def classes(self) -> tuple[int, ...]:
        if self.data.targets:
            return ()
        return self.settings.classes or self.data.commonest(self.kind.most_classes)

    @cached_property
    def task(self) -> Task:
        """The data decides: it holds either classes or numbers."""
        if not self.kind.suits(self.data):
            raise InputError(self._why_unsuited())
        if self.data.targets:
            return Regression(self.data.targets)
        if len(self.classes) > self.kind.most_classes:
            raise InputError(
                _("This model takes at most {count} classes.").format(count=self.kind.most_classes)
            )
        return Classification.of(self.data, self.classes)

    def _why_unsuited(self) -> str:
        if not models_for(self.data):
            most = max(kind.most_targets for kind in MODELS.values())
            return _("A model predicts at most {count} numbers at once. Choose fewer targets.").format(
                count=most
            )
        if not self.data.targets:
            text = _(
                "{model} predicts a number, but “{label}” holds classes. These models suit it: {models}."
            )
        elif self.kind.most_targets:
            text = _("{model} cannot predict all of “{label}” at once. These models can: {models}.")
        else:
            text = _("{model} predicts a class, but “{label}” holds numbers. These models suit it: {models}.")
        models = ", ".join(models_for(self.data))
        return text.format(model=_(self.kind.title), label=self.data.label, models=models)

    @property
    def plan(self) -> Plan:
        plan = Plan._make(getattr(self.settings, name) for name in Plan._fields)
        return plan if plan.splits or plan.train_rows else Plan()  # so another seed prepares nothing anew

    @property
    def problem(self) -> Problem:
        return prepare(self.data, self.preparation)

    @property
    def preparation(self) -> Preparation:
        settings = self.applied
        terms = terms_of(len(self.features), settings.degree, settings.terms)
        layers = len(self.features) + len(terms), *settings.hidden, self.task.outputs
        return Preparation(
            self.features,
            self.task,
            self.plan,
            settings.scale,
            terms,
            single_precision=self.kind.learner.single_precision,
            sample_rows=sample_rows_for(sum(below * above for below, above in pairwise(layers))),
        )

    @property
    def starts_quickly(self) -> bool:
        """Whether step 0 can be had within a frame or two: nothing big to prepare, import or compile."""
        if self.plan.splits and "train_test_split" not in dir(sys.modules.get("sklearn.model_selection")):
            return False
        width, settings = len(self.data.features), self.applied
        if settings.degree > 1 or settings.terms:
            width += polynomial_inputs(len(self.features), settings.degree) + len(TOGGLES)
        return len(self.data) * width <= self.kind.learner.quick_values[self.is_compiled]

    @property
    def is_compiled(self) -> bool:
        return all(kernel.compiled for kernel in self.kind.learner.kernels_under(self.applied))

    def compile(self) -> None:
        for kernel in self.kind.learner.kernels_under(self.applied):
            kernel.compile()

    def learner(self, *, running_loss: bool = False) -> Learner:
        return self.kind.learner(self.problem, self.applied, running_loss=running_loss)

    def with_recorded(self, recorded: Recorded | None) -> "Experiment":
        made = replace(self)
        object.__setattr__(made, "recorded", recorded)
        return made

    def with_settings(self, **changes: Any) -> "Experiment":
        if changes.get("folds", self.settings.folds) != self.settings.folds:  # those are other folds
            changes = {"fold": None, **changes}
        changed = replace(self, settings=replace(self.settings, **changes))
        return changed if "init" in changes else self._without_stale_start(changed)

    def _without_stale_start(self, changed: "Experiment") -> "Experiment":
        """Typed weights belong to the inputs and the neurons that they were typed for."""
        if isinstance(changed.settings.init, str) or changed._wiring == self._wiring:
            return changed
        return changed.with_settings(init=Settings(model=changed.settings.model).init)

    @property
    def _wiring(self) -> object:
        settings = self.applied
        layers = self.kind.learner.wiring(settings, len(self.classes or self.data.targets))
        return self.features, settings.degree, set(settings.terms), layers

    def with_model(self, model: str) -> "Experiment":
        """Switch the rule. Settings that are still as suggested follow the new rule's suggestion."""
        model = replace(self, settings=Settings(model=model)).settings.model  # or its twin
        old, new = self.suggested(self.settings.model), self.suggested(model)
        followed = {
            name: value
            for name, value in vars(new).items()
            if getattr(self.settings, name) == getattr(old, name)
        }
        kind, chosen = model_kind(model), self.settings.classes
        if kind.length != self.kind.length:  # a step is another thing there
            followed["steps"] = new.steps
        if (kind.length, kind.begins_without) != (self.kind.length, self.kind.begins_without):
            followed |= {name: getattr(new, name) for name in kind.begins_without}
        if chosen and len(chosen) not in kind.classes:
            followed["classes"] = None
        return self.with_settings(**followed | {"model": model, "threshold": None})

    def with_data(self, data: Dataset) -> "Experiment":
        """The same experiment on edited points. The choice of classes stays, though their counts change."""
        kept = self.with_settings(classes=self.classes) if len(data.classes) > len(self.classes) else self
        return self._without_stale_start(replace(kept, data=data))

    def with_test_file(self, data: Dataset) -> "Experiment":
        """`data` is this one's with the rows of a test file, which take the place of a test share."""
        return replace(self, data=data).with_settings(test_size=0.0)

    @property
    def can_add_class(self) -> bool:
        return 0 < len(self.data.classes) < MOST_PAINTED_CLASSES and len(self.data.features) <= 2

    def with_new_class(self) -> "Experiment":
        """One more class, the last, with no points yet."""
        names = self.data.classes
        if len(names) >= MOST_PAINTED_CLASSES:
            raise InputError(_("At most {count} classes can be painted.").format(count=MOST_PAINTED_CLASSES))
        name = next(str(number) for number in count(len(names)) if str(number) not in names)
        able = self.with_all_classes()
        return able._without_stale_start(replace(able, data=replace(self.data, classes=(*names, name))))

    def with_all_classes(self, wanted: bool = True) -> "Experiment":
        """As many as any model takes, or else two. A rule for two classes gives way to softmax."""
        if not wanted:
            return self.with_settings(classes=self.data.commonest(2))
        able = self if self.kind.most_classes > 2 else self.with_model("softmax")
        return able.with_settings(classes=None)

    def label_of(self, place: int) -> int:
        """The dataset's class for the model's first, second or later class."""
        if self.classes[place] != REST:
            return self.classes[place]
        return next(label for label in range(len(self.data.classes)) if label not in self.classes)

    def place_of(self, label: int) -> int | None:
        """The reverse; None for a class that is left out."""
        return next((self.classes.index(each) for each in (label, REST) if each in self.classes), None)

    def next_label(self, row: int) -> int:
        """The class that flipping this row gives it."""
        place = self.place_of(int(self.data.y[row])) or 0
        return self.label_of((place + 1) % len(self.classes))

    def with_builtin(self, recipe: Recipe) -> "Experiment":
        """Another dataset with its own suggestions, and the same rule unless it suggests or needs another."""
        model = BUILTINS[recipe.name].suggests.get("model", self.settings.model)
        return Experiment.of_builtin(recipe, model=nearest_model(model, builtins.load(recipe)))

    def regenerated(self, recipe: Recipe) -> "Experiment":
        data = builtins.load(recipe)
        kept = self if data.classes == self.data.classes else self.with_settings(classes=None)
        return self._without_stale_start(replace(kept, data=data, origin=recipe))

    def longer(self) -> "Experiment":
        """Twice the length."""
        name = "epochs" if self.settings.steps is None else "steps"
        return self.with_settings(
            **{name: min(max(2 * getattr(self.settings, name), 1), int(SETTINGS[name].limits[1]))}
        )

    def cleared(self) -> "Experiment":
        """An empty plane. It keeps the axes and settings if points can be placed in them."""
        if len(self.data.features) <= 2 and len(self.data.classes) <= self.kind.most_classes:
            return replace(self.with_data(self.data.with_rows(np.arange(0))), origin=None)
        return self.on_blank_plane()

    def on_blank_plane(self) -> "Experiment":
        if self.data.targets:
            settings = Settings(**BUILTINS["line"].suggestion(self.settings.model))
            return Experiment(builtins.blank_for_numbers(), settings)
        return Experiment(builtins.blank(), Settings(model=self.settings.model))

    def suggested(self, model: str) -> Settings:
        own = {**self.suggests_for.get(model, {}), "model": model}
        return Settings(**(BUILTINS[self.origin.name].suggestion(model) if self.origin else own))


def opening_example() -> Experiment:
    """A few points and a line that is plainly wrong."""
    return Experiment.of_builtin(Recipe("blobs"), init=(-0.9, 0.6, 0.3))
