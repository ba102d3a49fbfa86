import json

import pytest

from tests.troubles import as_csv, sorted_by_class, uneven_scales


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(as_csv(uneven_scales()))
    return "shop.csv"


def typed_after(start, stderr):
    return next(line for line in stderr.splitlines() if line.startswith(start)).removeprefix(start).split()


def test_the_stated_suggestion_is_the_run(neuronscope, shop):
    done = neuronscope("train", shop, "--model", "adaline", "--label", "label", "--missing", "fill", "--json")
    options = typed_after("Suggested for this file: ", done.stderr)
    assert json.loads(done.stdout)["train"]["accuracy"] > 0.9
    assert neuronscope("train", shop, "--model", "adaline", *options, "--json").stdout == done.stdout


@pytest.mark.parametrize("given", ["--rate 0.1", "--scale none", "--seed 0", "--no-bias"])
def test_any_training_setting_ends_the_suggestions(neuronscope, shop, given):
    done = neuronscope("train", shop, *given.split(), "--json")
    assert "Suggested" not in done.stderr
    assert json.loads(done.stdout)["settings"]["scale"] == "none"


@pytest.mark.parametrize("given", ["--test-size 0.2", "--threshold 1000"])
def test_options_for_scoring_leave_the_suggestions_on(neuronscope, shop, given):
    done = neuronscope("train", shop, *given.split(), "--json")
    assert json.loads(done.stdout)["settings"]["scale"] == "standard"


def test_check_never_suggests(neuronscope, shop):
    neuronscope("train", shop, "--steps", 20, "--trace", "log.csv")
    assert neuronscope("check", "log.csv", shop).returncode == 0


def test_the_remedy_can_be_typed(neuronscope, tmp_path):
    (tmp_path / "sorted.csv").write_text(as_csv(sorted_by_class()))
    command = ("train", "sorted.csv", "--epochs", 10, "--json")
    before = neuronscope(*command)
    assert "sorted by class" in before.stderr
    after = neuronscope(*command, *typed_after("Try: ", before.stderr))
    first, second = (json.loads(done.stdout)["train"]["accuracy"] for done in (before, after))
    assert second > first + 0.1


def test_scaled_weights_are_printed_in_both_units(neuronscope, tmp_path):
    # The mean is 20 and the deviation 10. The one step, on x = −1 and y = 0, gives w = 0.1 and b = −0.1.
    (tmp_path / "two.csv").write_text("x,label\n10,0\n30,1\n")
    lines = neuronscope("train", "two.csv", "--scale", "standard", "--steps", 1).stdout.splitlines()
    assert lines[0].strip() == "in your units  as trained"
    assert [line.split()[:3] for line in lines[1:3]] == [["w1", "0.01", "0.1"], ["b", "-0.3", "-0.1"]]


@pytest.mark.parametrize(("missing", "rows"), [("drop", 3), ("fill", 4)])
def test_gaps_and_text_columns(neuronscope, tmp_path, missing, rows):
    (tmp_path / "gaps.csv").write_text("x,club,label\n1,go,0\n?,art,0\n7,go,1\n9,art,1\n")
    done = json.loads(
        neuronscope("train", "gaps.csv", "--missing", missing, "--features", "all", "--json").stdout
    )
    assert (done["train"]["rows"], done["features"]) == (rows, ["x", "club=art", "club=go"])
