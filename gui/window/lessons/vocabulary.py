"""The controls that a lesson can name and the views that it can set, from the window's own tables."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from neuronscope.engine.analysis.chain import PHASES, STAGES
from neuronscope.engine.analysis.sweep import AXES
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.network.explanation import phases
from neuronscope.engine.models.settings import MOST_LAYERS, SETTINGS
from neuronscope.engine.teaching.lessons.lesson import Value, Vocabulary
from neuronscope.gui.state.player import SPEEDS
from neuronscope.gui.views.functions.pages import PAGES, REACH
from neuronscope.gui.views.loss import QUANTITIES
from neuronscope.gui.window.actions import COMMANDS, MENUS
from neuronscope.gui.window.settings_panel import DATA_FIELDS, SHAPE_FIELDS, TRAINING_FIELDS, Field, setting
from neuronscope.gui.window.stage.scenes import SCENES
from neuronscope.gui.window.view_table import TABS


class Remembered(NamedTuple):
    """A view's choice, as the window's memory holds it."""

    key: str
    choices: tuple[Value, ...] | range
    usual: Value | None


REMEMBERED = {
    "tab": Remembered("tab", tuple(TABS), None),
    "scene": Remembered("scene", tuple(SCENES), None),
    "fill": Remembered("filled", tuple(TABS), None),
    "functions": Remembered("functions-page", tuple(PAGES), "activations"),
    "marker": Remembered("functions-marker-z", range(-int(REACH), int(REACH) + 1), None),
    "phase": Remembered("neuron-phase", tuple(phase.key for phase in PHASES), None),
    "weights": Remembered("weights-page", ("contours", "bars"), "contours"),
    "plot": Remembered("loss-quantity", tuple(QUANTITIES), "loss"),
    "axis": Remembered("loss-log", ("log",), None),
    "results": Remembered("results-set", ("train", "test"), "train"),
    "positive": Remembered("results-positive", ("breast-cancer: malignant", "breast-cancer: benign"), None),
    "plane": Remembered("many-features", ("along", "slice"), "along"),
    "sklearn": Remembered("peers-mode", ("matched", "defaults"), "matched"),
    "layer": Remembered("network-phase", tuple(phases(MOST_LAYERS + 1)), None),
    "pictures": Remembered("pictures-page", ("weights", "learned"), "weights"),
    "mistakes": Remembered("mistakes-set", ("train", "validation", "test"), None),
    "squares": Remembered("squares", ("on",), None),
    "sweep": Remembered("validation-setting", tuple(AXES), None),
}

# Titles that their views keep in no table.
BUTTONS = {
    "more": N_("More"),
    "slow-motion": N_("Slow motion"),
    "train-from-here": N_("Train from here"),
    "layer-by-layer": N_("Layer by layer"),
    "threshold": N_("Threshold on z"),
    "test-set": N_("Test set"),
    "running": N_("Running loss"),
    "match-it": N_("Match it"),
    "own-defaults": N_("With its own defaults"),
    "along-the-weights": N_("Along the weights"),
    "two-features": N_("Two features"),
    "learned": N_("What was learned"),
    "best-fit": N_("Best fit"),
    "show-test": N_("Show the test score"),
    **STAGES,
    **{key: page.title for key, page in PAGES.items()},
    **{f"{key}-plot": title for key, (title, _hint) in QUANTITIES.items()},
}


FIELDS: dict[str, Field] = {
    **{field.name: field for field in (*DATA_FIELDS, *SHAPE_FIELDS, *TRAINING_FIELDS) if field.name},
    "rate": setting("rate"),
    "model": setting("model")._replace(
        options=[(name, kind.title) for name, kind in MODELS.items()],
        write=lambda experiment, model: experiment.with_model(model),
    ),
    "data": Field(
        N_("Data"),
        N_("A built-in dataset"),
        lambda experiment: experiment.origin and experiment.origin.name,
        lambda experiment, name: experiment.with_builtin(Recipe(name)),
        lambda experiment: True,
        [
            (name, builtin.title)
            for name, builtin in BUILTINS.items()
            if not (builtin.real or builtin.numbers)
        ],
    ),
}

VOCABULARY = Vocabulary(
    controls={
        "command": {name: command.title for name, command in COMMANDS.items()},
        "tab": {name: tab.title for name, tab in TABS.items()},
        "scene": {name: scene.title for name, scene in SCENES.items()},
        "button": BUTTONS,
        "menu": {title.strip("&").lower(): title for title in MENUS},
        "model": {name: kind.title for name, kind in MODELS.items()},
        "data": {name: builtin.title for name, builtin in BUILTINS.items()},
        "setting": {name: field.title for name, field in FIELDS.items()},
        "option": {
            value if isinstance(value, str) else field.name if value else f"no-{field.name}": title
            for field in (*DATA_FIELDS, *SHAPE_FIELDS, *TRAINING_FIELDS)
            for value, title in field.options
        },
    },
    views={
        **{name: view.choices for name, view in REMEMBERED.items()},
        "speed": SPEEDS,
        "running": ("on",),
        "best": ("on",),
        "test": ("shown",),
    },
)

# What a student may change, or may not, other than a setting.
CHANGES = {
    "size": N_("Data"),
    "noise": N_("Data"),
    "data_seed": N_("Data"),
    "add": N_("New points"),
    "rows": N_("The points"),
}


def change_title(key: str) -> str:
    named = SETTINGS.get(key) or FIELDS.get(key)
    return _(named.title if named else CHANGES.get(key, key))


def stageable(views: Mapping[str, Any]) -> dict[str, Value]:
    """Those of the window's choices that a page can name."""

    def is_known(name: str, value: Any) -> bool:
        allowed = VOCABULARY.views.get(name, ())
        if isinstance(allowed, range):
            return isinstance(value, int | float) and allowed.start <= value <= allowed.stop
        return value in allowed

    return {name: value for name, value in views.items() if is_known(name, value)}
