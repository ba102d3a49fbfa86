"""The built-in datasets, and the settings that each suggests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.data import generators
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.notation import OwnWord

SIZES = (2, 2_000_000)
NOISES = (0.0, 100.0)
PLANE_FEATURES = ("x1", "x2")
PLANE_CLASSES = ("0", "1")


class Recipe(NamedTuple):
    """Which built-in, and for a generator, how it is drawn. None is the generator's own default."""

    name: str
    size: int | None = None
    noise: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class Builtin:
    title: str
    summary: str
    load: Callable[[Recipe], Dataset]
    suggests: Mapping[str, Any] = field(default_factory=dict)
    suggests_for: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by model
    size: int | None = None  # generators only
    noise: float | None = None
    real: bool = False  # measured data, which comes from scikit-learn
    positive: int | None = None  # the class that is looked for, where that is not the second
    numbers: bool = False  # whether its labels are numbers to predict, not classes

    def suggestion(self, model: str) -> dict[str, Any]:
        return {**self.suggests, **self.suggests_for.get(model, {}), "model": model}


def blank() -> Dataset:
    return Dataset("points", PLANE_FEATURES, PLANE_CLASSES, np.empty((0, 2)), np.empty(0, np.int64))


def blank_for_numbers() -> Dataset:
    return Dataset.of_numbers("points", ("x",), ("y",), np.empty((0, 1)), np.empty(0))


def load(recipe: Recipe) -> Dataset:
    builtin = BUILTINS[recipe.name]
    if builtin.size is None and (recipe.size is not None or recipe.noise is not None):
        raise InputError(_("“{name}” is fixed: it takes no size or noise.").format(name=recipe.name))
    return builtin.load(completed(recipe))


def completed(recipe: Recipe) -> Recipe:
    builtin = BUILTINS[recipe.name]
    return recipe._replace(
        size=builtin.size if recipe.size is None else recipe.size,
        noise=builtin.noise if recipe.noise is None else recipe.noise,
    )


def _gate(outputs: list[int], recipe: Recipe) -> Dataset:
    rows = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    return Dataset(recipe.name, PLANE_FEATURES, PLANE_CLASSES, rows, np.array(outputs))


def _study_hours(recipe: Recipe) -> Dataset:
    hours = np.arange(2, 15, 2, dtype=np.float64)
    feature, label, *classes = map(OwnWord, (N_("hours"), N_("result"), N_("fail"), N_("pass")))
    return Dataset(recipe.name, (feature,), tuple(classes), hours, (hours > 7).astype(np.int64), label)


def _study_marks(recipe: Recipe) -> Dataset:
    hours, marks = np.array([2.0, 4, 6, 8]), np.array([81.0, 93, 91, 97])
    return Dataset.of_numbers(recipe.name, (OwnWord(N_("hours")),), (OwnWord(N_("mark")),), hours, marks)


def _drawing(recipe: Recipe) -> tuple[int, float, int]:
    size, noise = recipe.size or 0, recipe.noise or 0.0
    if not (SIZES[0] <= size <= SIZES[1] and NOISES[0] <= noise <= NOISES[1] and 0 <= recipe.seed < 2**32):
        raise InputError(
            _("A generator takes a size from {} to {:,}, noise from {:g} to {:g}, and a seed from 0.").format(
                *SIZES, *NOISES
            )
        )
    return size, noise, recipe.seed


def _generated(shape: generators.Shape, recipe: Recipe) -> Dataset:
    return Dataset(recipe.name, PLANE_FEATURES, PLANE_CLASSES, *generators.generate(shape, *_drawing(recipe)))


def _measured(trend: generators.Trend, features: tuple[str, ...], recipe: Recipe) -> Dataset:
    X, y = generators.measure(trend, len(features), *_drawing(recipe))
    return Dataset.of_numbers(recipe.name, features, ("y",), X, y)


def _diabetes(recipe: Recipe) -> Dataset:
    from sklearn.datasets import load_diabetes

    bunch = load_diabetes(scaled=False)  # in the units that were measured
    return Dataset.of_numbers(
        recipe.name, tuple(bunch.feature_names), ("progression",), bunch.data, bunch.target
    )


def _from_scikit_learn(recipe: Recipe) -> Dataset:
    from sklearn import datasets

    bunch = getattr(datasets, "load_" + recipe.name.replace("-", "_"))()
    features, classes = tuple(map(str, bunch.feature_names)), tuple(map(str, bunch.target_names))
    return Dataset(recipe.name, features, classes, bunch.data, bunch.target)


def _gate_builtin(title: str, summary: str, outputs: list[int]) -> Builtin:
    rates: dict[str, dict[str, Any]] = {
        "logistic": {"rate": 0.5},
        "softmax": {"rate": 0.5},
        "network": {"rate": 0.3, "epochs": 300},
    }
    return Builtin(title, summary, partial(_gate, outputs), suggests_for=rates)


def _generator_builtin(
    title: str, summary: str, shape: generators.Shape, size: int, noise: float, **network: Any
) -> Builtin:
    rates = {"adaline": {"rate": 0.01}, "svm": {"rate": 0.03}, "network": network, "forest": {"steps": 30}}
    return Builtin(title, summary, partial(_generated, shape), suggests_for=rates, size=size, noise=noise)


def _trend_builtin(
    title: str, summary: str, trend: generators.Trend, features: tuple[str, ...], size: int, **linear: Any
) -> Builtin:
    rates: dict[str, dict[str, Any]] = {
        "linear": {"rate": 0.02, "epochs": 30} | linear,
        "network": {"rate": 0.02, "hidden": (8,)},
        "tree": {"depth": 4},
        "forest": {"steps": 30},
    }
    load = partial(_measured, trend, features)
    return Builtin(title, summary, load, suggests_for=rates, size=size, noise=0.3, numbers=True)


def _real_builtin(title: str, summary: str, adaline_rate: float, positive: int | None = None) -> Builtin:
    suggests = {"scale": "standard", "test_size": 0.2, "order": "shuffled", "epochs": 20}
    rates: dict[str, dict[str, Any]] = {
        "adaline": {"rate": adaline_rate},
        **{model: {"rate": 0.01} for model in ("logistic", "svm", "softmax")},
    }
    rates |= {"network": {"rate": 0.02, "hidden": (16,)}, "forest": {"steps": 30}}
    return Builtin(title, summary, _from_scikit_learn, suggests, rates, real=True, positive=positive)


BUILTINS: dict[str, Builtin] = {
    "and": _gate_builtin(N_("AND"), N_("1 only when both inputs are 1."), [0, 0, 0, 1]),
    "or": _gate_builtin(N_("OR"), N_("1 when either input is 1."), [0, 1, 1, 1]),
    "nand": _gate_builtin(N_("NAND"), N_("0 only when both inputs are 1."), [1, 1, 1, 0]),
    "xor": _gate_builtin(N_("XOR"), N_("1 when the inputs differ. No line separates it."), [0, 1, 1, 0]),
    "blobs": _generator_builtin(N_("Blobs"), N_("Two clusters with a gap."), generators.blobs, 20, 0.5),
    "overlap": _generator_builtin(N_("Overlap"), N_("Two clusters that mix."), generators.overlap, 100, 0.9),
    "outlier": _generator_builtin(
        N_("Outlier"), N_("Two clusters, and one point far away."), generators.outlier, 30, 0.4
    ),
    "study-hours": Builtin(
        N_("Hours"),
        N_("Hours of study, and who passed. One feature."),
        _study_hours,
        {"model": "logistic"},
        {
            "logistic": {"rate": 0.05, "epochs": 2001},
            "adaline": {"rate": 0.002, "epochs": 1000},
            "svm": {"rate": 0.02, "epochs": 1000},
            "softmax": {"rate": 0.02, "epochs": 1000},
            "network": {"scale": "standard"},
        },
    ),
    "moons": _generator_builtin(N_("Moons"), N_("Two interlocking arcs."), generators.moons, 200, 0.2),
    "circles": _generator_builtin(
        N_("Circles"), N_("One ring inside another."), generators.circles, 200, 0.2
    ),
    "spiral": _generator_builtin(
        N_("Spiral"),
        N_("Two arms, wound together."),
        generators.spiral,
        200,
        0.08,
        hidden=(8, 8),
        rate=0.03,
        epochs=500,
    ),
    "iris": _real_builtin(N_("Iris"), N_("Fisher's 150 flowers: 4 features, 3 species."), 0.01),
    "wine": _real_builtin(N_("Wine"), N_("178 wines: 13 features, 3 cultivars."), 0.003),
    "breast-cancer": _real_builtin(
        N_("Breast cancer"),
        N_("569 tumours from Wisconsin: 30 features, malignant or benign."),
        0.001,
        positive=0,
    ),
    "digits": _real_builtin(N_("Digits"), N_("1,797 handwritten digits of 8×8 pixels."), 0.001),
    "line": _trend_builtin(N_("Line"), N_("Numbers that scatter about a line."), generators.line, ("x",), 20),
    "line-outlier": _trend_builtin(
        N_("Stray point"),
        N_("A line, and one point far from it."),
        generators.line_with_outlier,
        ("x",),
        20,
        rate=0.1,
        batch=0,
        epochs=100,
    ),
    "curve": _trend_builtin(
        N_("Curve"),
        N_("A wave, which takes powers of x or hidden neurons."),
        generators.curve,
        ("x",),
        40,
        degree=3,
        rate=0.005,
        epochs=100,
    ),
    "study-marks": Builtin(
        N_("Marks"),
        N_("Hours of study, and the mark that each earned. Four points."),
        _study_marks,
        suggests_for={
            "linear": {"rate": 0.05, "batch": 0, "epochs": 2000},
            "network": {"scale": "standard", "hidden": (4,), "rate": 0.003, "epochs": 1000},
            "forest": {"steps": 30},
        },
        numbers=True,
    ),
    "surface": _trend_builtin(
        N_("Surface"),
        N_("A number that depends on two features."),
        generators.surface,
        PLANE_FEATURES,
        100,
        rate=0.005,
    ),
    "diabetes": Builtin(
        N_("Diabetes"),
        N_("442 patients: 10 features, and how far the disease had progressed a year later."),
        _diabetes,
        {"scale": "standard", "test_size": 0.2, "order": "shuffled", "epochs": 20},
        {
            "linear": {"rate": 0.002},
            "network": {"rate": 0.0001, "hidden": (8,), "activation": "relu"},
            "tree": {"depth": 3},
            "forest": {"steps": 30, "depth": 5},
        },
        real=True,
        numbers=True,
    ),
}
