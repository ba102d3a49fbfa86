"""One declaration takes a setting everywhere."""

import json
import zipfile

import numpy as np
import pytest

from neuronscope.commands import parser
from neuronscope.commands.experiment_options import as_options, given_settings
from neuronscope.engine.analysis.comparison import differences
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.weights import weights_file
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.parsing import as_typed
from neuronscope.engine.models.settings import BY_NAME, SETTINGS, Settings
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.lessons import setups
from neuronscope.gui.window.lessons.vocabulary import FIELDS
from tests.helpers import builtin

ELSEWHERE = {"threshold"}  # which is dragged in the Results view
LISTS = {"model": ["svm"], "init": [(0.5, -1.0, 2.0)], "terms": [("x1*x2", "sin(x1)")], "hidden": [(3, 1)]}


def other_values(setting):
    """Worked out from the declaration, so that a new choice, flag or number is tried as it is added."""
    values = [*LISTS.get(setting.name, ()), *setting.named.values()]
    if setting.type is bool:
        values.append(not setting.default)
    elif isinstance(setting.default, str):
        values += setting.choices
    elif setting.name not in LISTS:
        values.append(0.25 if setting.type in (float, float | None) else 3)
    return [value for value in values if value != setting.default]


CASES = [(name, value) for name in SETTINGS if name not in BY_NAME for value in other_values(SETTINGS[name])]
every_case = pytest.mark.parametrize(("name", "value"), CASES)


def taker(name):
    model = next(
        model for model, kind in MODELS.items() if name in kind.settings or not SETTINGS[name].takers
    )
    return builtin(
        "line" if name == "output_activation" else "and",
        model=model,
        **{name: SETTINGS[name].default} if name != "model" else {},
        **SETTINGS[name].needs,
    )


def test_every_setting_is_tried():
    assert {name for name, _value in CASES} == SETTINGS.keys() - BY_NAME


@every_case
def test_the_command_line_reads_what_advice_writes(name, value):
    options = parser.parse(["train", "and", *as_options({name: value}).split()])
    assert given_settings(options)[name] == value


@pytest.mark.parametrize(("name", "value"), [case for case in CASES if case[0] not in ELSEWHERE])
def test_the_window_has_a_control_that_reads_what_it_shows(name, value):
    field = FIELDS["weights" if name == "init" and isinstance(value, tuple) else name]
    start = builtin("and", model="tree") if name == "steps" else taker(name)
    changed = field.write(start, value)
    assert getattr(changed.settings, name) == value and field.applies(changed)
    if field.options:
        assert field.read(changed) == value and value in dict(field.options)
    else:
        assert field.parse(as_typed(field.read(changed))) == value


@every_case
def test_lessons_comparisons_and_files_take_it(name, value, tmp_path):
    start = taker(name)
    changed = setups.changed(start, json.loads(json.dumps({name: value})))
    assert getattr(changed.settings, name) == value
    cells = dict(differences([start, changed]))[SETTINGS[name].title]
    assert cells[0] != cells[1]
    saving.save(saving.Saved(changed, 0), tmp_path / "a.nscope")
    assert saving.load(tmp_path / "a.nscope").experiment.settings == changed.settings
    exported = weights_file(Run(changed).at(0))
    assert name == "model" or name in exported["settings"]


def test_a_model_has_its_own_defaults_unless_they_are_given():
    assert (Settings().init, Settings(model="network").init) == ("zeros", "random")
    assert (Settings().steps, Settings(model="forest").steps) == (None, 100)
    assert Settings(model="network", init="zeros").init == "zeros"
    assert Settings(model="forest", steps=None).steps is None
    assert not hasattr(Settings, "init") and not hasattr(Settings, "steps")


def test_python_values_are_held_as_plain_ones():
    held = Settings(rate=1, epochs=np.int64(3), hidden=[2], init=[np.float32(0.5), 1], batch="all")
    assert repr(held) == repr(Settings(rate=1.0, epochs=3, hidden=(2,), init=(0.5, 1.0), batch=0))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("rate", "fast"),
        ("rate", True),
        ("rate", 10**400),
        ("epochs", 1.5),
        ("bias", 1),
        ("hidden", 4),
        ("order", None),
        ("model", ["svm"]),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_wrong_type_gets_one_message_from_any_route(name, value, tmp_path):
    experiment, path = builtin("and"), tmp_path / "a.nscope"
    saving.save(saving.Saved(experiment, 0), path)
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    description = json.loads(members[saving.DESCRIPTION])
    description["settings"][name] = value
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in (members | {saving.DESCRIPTION: json.dumps(description)}).items():
            archive.writestr(member, content)
    for route in (
        lambda: Settings(**{name: value}),
        lambda: experiment.with_settings(**{name: value}),
        lambda: setups.set_up({"data": "and", name: value}),
        lambda: saving.load(path),
    ):
        with pytest.raises(InputError) as error:
            route()
        assert str(error.value) == f"“{name}” cannot be {value!r}."
