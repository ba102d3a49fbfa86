"""What users stored with the first release opens whole.

That release wrote every file in files/released but the lesson. expected.json is what it then computed from
them, through `described` and `played` below, with floats in hex. Never remake any of them with newer code.
The crash copy's lock names no real computer or process, and the recent files are made up.
"""

import hashlib
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from neuronscope.engine.export.weights import export_weights
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.engine.runs.run import Run
from neuronscope.gui.state import preferences
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.main_window import Window
from tests.conftest import FILES

FOLDER = FILES / "released"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
NEURONS = ("perceptron", "adaline", "logistic", "svm")


# All that knows the product's insides.


def opened(user, *names):
    for name in names:
        user.window.take(FOLDER / name)
        user.wait()
    return on_screen(user.document)


def on_screen(document):
    step = document.moment.step
    pins = [described(Run(pin).at(step)) for pin in document.shared(Pins).experiments]
    return described(document.moment) | {"pins": pins}


def described(moment):
    experiment, model = moment.experiment, moment.model
    data, problem = experiment.data, model.learner.problem
    responses = [model.respond_to(part) for part in (problem.train, problem.test) if len(part)]
    return {
        "names": [data.name, data.label, *data.features, *data.classes],
        "points": hashlib.sha256(data.X.astype("<f8").tobytes() + data.y.astype("<i8").tobytes()).hexdigest(),
        "origin": experiment.origin,
        "settings": vars(experiment.settings),
        "step": moment.step,
        "weights": [value.hex() for value in model.parameters.tolist()],
        "loss": float(moment.train.loss).hex(),
        "predictions": ["".join(map(str, response.predicted)) for response in responses],
    }


def played(user):
    """Each page of the lesson, with its right choice made and its task solved."""
    opened(user, "lesson.toml")
    course, pages = Course.of(user.window.context), []

    def wait():
        user.qtbot.waitUntil(lambda: user.document.is_ready and not course.is_busy, timeout=90_000)
        user.wait()

    while course.lesson:
        wait()
        assert not course.fault
        worked = course.worked
        course.predict(worked.right_choice)
        wait()
        page = {"right": worked.right_choice, "start": on_screen(user.document)}
        course.solve()
        wait()
        figures = {str(name): text for name, text in (worked.figures | course.answer).items()}
        pages.append(page | {"figures": figures})
        course.turn_to(len(pages))
    return pages


def assert_holds(found, expected, *, exactly=True):
    """Newer code may add keys, and nothing else."""
    exactly &= sys.platform == "linux"  # where the files were made; elsewhere the last bit may differ
    if isinstance(expected, dict):
        exactly &= expected.get("settings", {}).get("model", NEURONS[0]) in NEURONS
        for key, value in expected.items():
            assert_holds(found[key], value, exactly=exactly)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair, exactly=exactly)
    elif not exactly and isinstance(expected, str) and "0x" in expected:
        assert float.fromhex(found) == pytest.approx(float.fromhex(expected), rel=1e-9)
    else:
        assert found == (
            pytest.approx(expected, rel=1e-9) if type(expected) is float and not exactly else expected
        )


@pytest.mark.parametrize("name", EXPECTED["experiments"])
def test_an_experiment_opens_with_its_step_and_pins(user, name):
    assert_holds(opened(user, name), EXPECTED["experiments"][name])


@pytest.mark.parametrize("name", EXPECTED["weights"])
def test_weights_become_the_start(user, name):
    assert_holds(opened(user, Path(name).stem + ".nscope", name), EXPECTED["weights"][name])


def exported(path):
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return {name: arrays[name].tolist() for name in arrays}
    rows = [line.rpartition(",") for line in path.read_text("utf-8").splitlines()[1:]]
    return [[names, float(value)] for names, _comma, value in rows]


@pytest.mark.parametrize("model", [path.stem for path in sorted(FOLDER.glob("*.npz"))])
def test_exports_still_hold_what_they_held(user, tmp_path, model):
    opened(user, f"{model}.nscope")
    for name in (f"{model}.json", f"{model}.npz", f"{model}.csv"):
        export_weights(user.document.moment, tmp_path / name)
        assert_holds(exported(tmp_path / name), exported(FOLDER / name), exactly=model in NEURONS)


def test_a_crash_copy_is_offered_and_restored(user):
    shutil.copytree(FOLDER / "home" / "unsaved", preferences.home() / "unsaved", dirs_exist_ok=True)
    user.window.work.recovery.look_for_offers()
    user.window.commands["restore"].trigger()
    user.wait()
    assert_holds(on_screen(user.document), EXPECTED["crash"])
    assert user.window.work.unsaved


def test_preferences_and_lesson_progress_are_kept(qtbot):
    shutil.copytree(FOLDER / "home", preferences.home(), dirs_exist_ok=True)
    window = Window(opening_example(), preferences.read("window", {}))
    qtbot.addWidget(window)
    course = Course.of(window.context)
    done = {
        lesson.key: [page for page, each in enumerate(course.record.outcomes(lesson)) if each == "solved"]
        for lesson in course.built_in
    }
    assert {key: pages for key, pages in done.items() if pages} == EXPECTED["lessons done"]
    assert_holds(window.memory, EXPECTED["preferences"])
    assert window.menuBar().actions()[0].text().startswith("파일")
    assert window.palette().window().color().lightness() < 100
    assert [path.name for path in preferences.recent_files()] == ["성적.csv", "week 3.nscope"]


def test_a_lesson_with_every_key_plays_as_it_did(user):
    assert_holds(played(user), EXPECTED["lesson"])
