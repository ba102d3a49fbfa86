import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import set_language
from neuronscope.engine.notation import class_title, column_title
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.saving import VERSION, Saved, load, save
from tests.conftest import FILES
from tests.helpers import builtin, experiment_of


def test_every_format_version_still_opens():
    """Each file holds the AND gate, after five steps of a perceptron from (0.5, −0.5, 0.25) at rate 0.2."""
    for version in range(1, VERSION + 1):
        experiment, step, *_rest = load(FILES / f"version-{version}.nscope")
        assert experiment.data.classes == ("끔", "켬")
        assert Run(experiment).at(step).model.parameters == pytest.approx([0.5, -0.3, -0.15])


def test_a_saved_experiment_gives_the_same_numbers(tmp_path):
    experiment = builtin(
        "iris", model="logistic", features=(3, 0), classes=(-1, 1), init=(0.1, 0.2, 1 / 3), batch=0
    )
    save(Saved(experiment, 17), tmp_path / "a.nscope")
    opened, step, *_rest = load(tmp_path / "a.nscope")
    assert (opened.settings, opened.origin, step) == (experiment.settings, experiment.origin, 17)
    assert Run(opened).at(17).model.state.tolist() == Run(experiment).at(17).model.state.tolist()


def test_missing_values_and_empty_planes_are_kept(tmp_path):
    gappy = experiment_of([(1, np.nan), (2, 3)], [0, 1])
    for experiment in (gappy, gappy.cleared()):
        save(Saved(experiment, 0), tmp_path / "a.nscope")
        np.testing.assert_array_equal(load(tmp_path / "a.nscope").experiment.data.X, experiment.data.X)


def rewritten(tmp_path, change=lambda description: None, **arrays):
    with (
        zipfile.ZipFile(FILES / "version-1.nscope") as old,
        zipfile.ZipFile(tmp_path / "a.nscope", "w") as new,
    ):
        description = json.loads(old.read("experiment.json"))
        change(description)
        new.writestr("experiment.json", json.dumps(description))
        for name in "Xy":
            with new.open(f"{name}.npy", "w") as member:
                np.save(member, arrays[name] if name in arrays else np.load(old.open(f"{name}.npy")))
    return tmp_path / "a.nscope"


def test_a_newer_file_says_so(tmp_path):
    with pytest.raises(InputError, match="newer"):
        load(rewritten(tmp_path, lambda description: description.update(version=VERSION + 1)))


@pytest.mark.parametrize(
    "settings",
    [{"rate": "fast"}, {"epochs": 1.5}, {"features": [9]}, {"init": [1]}, {"model": "os:system"}, {"x": 1}],
)
def test_impossible_settings_are_refused(tmp_path, settings):
    with pytest.raises(InputError):
        load(rewritten(tmp_path, lambda description: description["settings"].update(settings)))


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": np.array([print] * 8)},
        {"y": np.array([0, 0, 0, 2])},
        {"X": np.full((4, 2), np.inf)},
        {"X": np.zeros((2, 4))},
    ],
)
def test_pickles_and_impossible_arrays_are_refused(tmp_path, arrays):
    with pytest.raises(InputError):
        load(rewritten(tmp_path, **arrays))


@given(place=st.floats(0, 1, exclude_max=True), cut=st.booleans())
def test_a_damaged_file_is_refused_or_unharmed(tmp_path_factory, place, cut):
    whole = (FILES / "version-1.nscope").read_bytes()
    at, path = int(place * len(whole)), tmp_path_factory.mktemp("damaged") / "a.nscope"
    path.write_bytes(whole[:at] if cut else whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
    try:
        opened = load(path)
    except InputError as error:
        assert "a.nscope" in str(error)
    else:
        assert opened.experiment.settings == load(FILES / "version-1.nscope").experiment.settings
        assert opened.experiment.data.X.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_the_study_hours_are_shown_translated_also_after_saving(tmp_path):
    save(Saved(builtin("study-hours"), 0), tmp_path / "a.nscope")
    set_language("ko")
    data = load(tmp_path / "a.nscope").experiment.data
    assert (data.classes, [class_title(name) for name in data.classes]) == (
        ("fail", "pass"),
        ["불합격", "합격"],
    )
    assert column_title(data.label) == "결과"


@pytest.mark.parametrize("header", [b"{'descr': (", b"  1\n 2"])
def test_an_array_whose_header_is_damaged_is_refused(tmp_path, header):
    with zipfile.ZipFile(FILES / "version-1.nscope") as old, zipfile.ZipFile(tmp_path / "a", "w") as new:
        new.writestr("experiment.json", old.read("experiment.json"))
        new.writestr("X.npy", b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header)
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "a")
