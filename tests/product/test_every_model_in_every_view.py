"""Every tab that is offered, for every model. An exception in a view fails the test."""

import re

import numpy as np
import pytest

from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.runs.run import Run
from neuronscope.gui.window.view_table import TABS
from tests.helpers import CLASSIFIERS, builtin, regression_of
from tests.product.reading_the_screen import ScreenReader

FURTHER = CLASSIFIERS[3:]
CASES = [
    *((name, {"model": model}) for model in FURTHER for name in ("xor", "study-hours", "digits")),
    ("circles", {"model": "logistic", "degree": 2, "optimiser": "adam", "l1": 0.01, "loss": "squared"}),
    ("overlap", {"pocket": True, "terms": ("sin(x1)",)}),
    ("iris", {"model": "network", "hidden": (16,) * 6, "activation": "relu", "batch": 8}),
]
REGRESSORS = [name for name, kind in MODELS.items() if kind.most_targets]
X = np.linspace(0, 3, 12)
FITS = {
    **{
        f"{name}-{model}": lambda name=name, model=model: builtin(name, model=model, steps=5)
        for model, names in zip(
            REGRESSORS, (["line", "surface", "diabetes"], ["surface"], ["curve"], ["diabetes"]), strict=False
        )
        for name in names
    },
    "two-targets": lambda: regression_of(X, np.column_stack([X, np.sin(X)]), model="network", steps=5),
    "constant": lambda: regression_of(X, 0 * X + 5),
    "one-row": lambda: regression_of([2], [3]),
    "diverging": lambda: regression_of(X, 1e9 * X, rate=1e6),
    "empty": lambda: builtin("line").on_blank_plane(),
}
OF_CLASSES = re.compile(
    r"\b(class(es)?|threshold|accuracy|boundary|correct|(?<!code that is )wrong|nan|inf)\b", re.IGNORECASE
)


def visit_every_tab(user, look=lambda view: None):
    experiment = user.document.run.experiment
    for key in [key for key, tab in TABS.items() if tab.suits(experiment)]:
        view = user.tab(key)
        for step in (0, 3, 2):
            user.document.go_to(step)
            user.wait()
        assert user.current == key
        assert view.isVisible()
        look(view)
        assert user.window.width() == 1280, key


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_every_tab_follows_the_run(user, name, settings):
    user.open(builtin(name, steps=5, **settings))
    assert user.document.moment.experiment.settings.steps == 5
    visit_every_tab(user)


@pytest.mark.parametrize("case", FITS)
def test_every_tab_follows_a_regression_and_none_speaks_of_classes(user, monkeypatch, case):
    user.open(FITS[case]())
    screen = ScreenReader(monkeypatch)
    visit_every_tab(user, screen.read)
    screen.read(user.workspace.status)
    assert [text for text in screen.texts if OF_CLASSES.search(text) and "the number" not in text] == []


@pytest.mark.parametrize("model", FURTHER)
def test_every_tab_bears_an_empty_plane_and_classes_without_points(user, model):
    user.open(builtin("and", model=model).on_blank_plane().with_new_class().with_model(model))
    visit_every_tab(user)
    user.click_at((1, 1))
    assert len(user.document.experiment.data) == 1
    visit_every_tab(user)


@pytest.mark.parametrize("key", TABS)
def test_the_model_can_change_under_any_tab(user, key):
    user.open(builtin("digits" if key in ("pictures", "mistakes") else "xor", steps=5))
    for model in (*CLASSIFIERS, "perceptron"):
        if TABS[key].suits(user.document.experiment):
            user.tab(key)
        user.document.edit("model", lambda experiment, model=model: experiment.with_model(model))
        user.document.go_to(2)
        user.wait()
        assert user.document.moment.experiment.settings.model == model
        assert TABS[user.current].suits(user.document.experiment)


@pytest.mark.parametrize("model", [*FURTHER, "linear"])
def test_a_pinned_run_and_each_offered_preset_compare(user, model):
    experiment = builtin("curve" if model == "linear" else "moons", model=model, steps=8)
    user.open(experiment)
    panel = user.tab("compare")

    def settle():
        user.qtbot.waitUntil(lambda: not panel.pins.is_busy, timeout=60_000)
        user.wait()

    panel.pin.click()
    user.document.set("seed", seed=1)
    user.document.go_to(4)
    settle()
    (overlay,) = user.document.overlays
    assert overlay.model.state.tolist() == Run(experiment).at(4).model.state.tolist()
    for button in panel.presets.values():
        if not button.isHidden() and button.isEnabled():
            button.click()
            user.window.player.pause()
            settle()
            assert user.document.overlays
