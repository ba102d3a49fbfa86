"""A saved experiment as DATA."""

import json

import pytest

from neuronscope.commands import parser
from neuronscope.commands.experiment_options import experiment_from
from neuronscope.engine.errors import InputError
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.engine.runs.run import Run
from tests.conftest import FILES
from tests.helpers import builtin
from tests.troubles import uneven_scales

RELEASED = FILES / "released"
EXPECTED = json.loads((RELEASED / "expected.json").read_bytes())


@pytest.fixture
def saved(tmp_path):
    def write(experiment, step):
        saving.save(saving.Saved(experiment, step), tmp_path / "lab.nscope")
        return tmp_path / "lab.nscope"

    return write


def described(path, options=""):
    return experiment_from(parser.parse(["train", str(path), *options.split()]))


@pytest.mark.parametrize("name", sorted(path.name for path in RELEASED.glob("*.nscope")))
def test_a_released_file_ends_where_that_release_showed_it(name):
    expected, end = EXPECTED["experiments"][name], Run(described(RELEASED / name)).finish()
    assert end.step == expected["step"] > 0
    weights = [float.fromhex(value) for value in expected["weights"]]
    assert end.model.parameters.tolist() == pytest.approx(weights, rel=1e-9)
    assert end.train.loss == pytest.approx(float.fromhex(expected["loss"]), rel=1e-9)


def test_options_override_and_the_rest_is_stated(saved, capsys):
    path = saved(builtin("and", model="adaline", rate=0.25, bias=False, batch=0), 7)
    settings = described(path, "--l2 0.5 --epochs 3").settings
    assert (settings.rate, settings.l2, settings.epochs, settings.steps) == (0.25, 0.5, 3, None)
    assert (
        "--model adaline --rate 0.25 --epochs 3 --batch all --no-bias --l2 0.5\n" in capsys.readouterr().err
    )


def test_another_model_takes_its_own_defaults_and_no_suggestions(saved):
    path = saved(builtin("moons"), 7)
    before, network = described(path).settings, described(path, "--hidden 3").settings
    assert (network.model, network.init, network.steps) == ("network", "random", 7)
    assert (network.rate, network.order) == (before.rate, before.order)
    assert described(path, "--model forest").settings.steps == 100


def test_features_and_classes_are_chosen_by_name(saved):
    path = saved(builtin("iris", features=(2, 3), classes=(1, 2), init=(1, 2, 3)), 5)
    assert described(path).settings.init == (1, 2, 3)
    chosen = described(path, "--features 1 --classes rest,setosa")
    assert (chosen.features, chosen.classes[1], chosen.settings.init) == ((0,), 0, "zeros")
    assert described(path, "--features all").features == (0, 1, 2, 3)
    assert described(path, "--features 1 --init 4,5").settings.init == (4, 5)


@pytest.mark.parametrize("option", ["--label 1", "--missing drop", "--sheet 1", "--size 9"])
def test_what_would_read_or_draw_the_data_again_is_refused(saved, option):
    with pytest.raises(InputError, match=f"{option.split()[0]} does not apply to a saved experiment"):
        described(saved(builtin("blobs"), 1), option)


def test_at_step_0_train_gives_the_start_and_check_asks_no_length(neuronscope, saved):
    path = saved(opening_example(), 0)
    done = neuronscope("train", path, "--json")
    assert json.loads(done.stdout)["weights"] == [-0.9, 0.6] and "saved at step 0" in done.stderr
    neuronscope("train", path, "--steps", 9, "--trace", "log.csv")
    assert neuronscope("check", "log.csv", path).returncode == 0
    assert neuronscope("check", "log.csv", saved(opening_example(), 9)).returncode == 0
    assert neuronscope("check", "log.csv", saved(opening_example(), 15)).returncode == 1


def test_nothing_is_suggested_for_a_saved_table(neuronscope, saved):
    done = neuronscope("train", saved(uneven_scales(model="adaline"), 3), "--json")
    assert "Suggested" not in done.stderr and json.loads(done.stdout)["settings"]["scale"] == "none"


@pytest.mark.parametrize("step", [0, 3])
def test_a_worksheet(neuronscope, saved, step, tmp_path):
    assert neuronscope("worksheet", saved(builtin("and"), step)).returncode == 0
    assert (tmp_path / "worksheet.pdf").is_file()
