import math

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.figures import FIGURES
from neuronscope.engine.teaching.lessons.lesson import Vocabulary
from neuronscope.engine.teaching.lessons.reading import read_lesson
from neuronscope.engine.teaching.lessons.working import rehearse

VOCABULARY = Vocabulary({"setting": {"rate": "Rate"}}, {"tab": ("step", "loss"), "marker": range(-6, 6)})
LESSON = """\
title = "퍼셉트론"

[[page]]
title = "AND"
text = "It has {start.rows} rows."
setup = { data = "and", rate = 1 }
show = { tab = "step" }
question = "Will it converge?"
choices = [{ en = "Yes", right = "end.status == converged" }, { en = "No" }]
task = "Play."
done = "now.status == converged"
solution = { at = "end" }
answer = "b = {now.b}"
"""


def read(tmp_path, content):
    path = tmp_path / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    lesson = read_lesson(path, VOCABULARY)
    rehearse(lesson)
    return lesson


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_it_reads_as_editors_save_it(tmp_path, encoding, newline):
    assert str(read(tmp_path, LESSON.replace("\n", newline).encode(encoding)).title) == "퍼셉트론"


def test_it_reads_what_is_pasted_from_a_web_page(tmp_path):
    assert read(tmp_path, LESSON.replace(" ", "\N{NO-BREAK SPACE}")).pages[0].setup == {
        "data": "and",
        "rate": 1,
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"AND"', "AND", "not valid TOML.*line 4"),
        ("[[page]]", "[page]", "page ▸ This must be a list"),
        ("task =", "tsak =", "page 1 ▸ “tsak” is unknown. Did you mean “task”"),
        ('done = "now.status == converged"', "", "page 1 ▸ “done” is missing"),
        ("{start.rows}", "{start.rows", "text ▸ A curly bracket"),
        ("{start.rows}", "{now.rows}", "text ▸ “now” can be used only"),
        ("{start.rows}", "{start.test_rows}", "“start.test_rows” has no value"),
        ("{start.rows}", "{start.__class__}", "text ▸ “__class__” is unknown"),
        ("{start.rows}", "{start.rows.real}", "text ▸ “rows.real” is unknown"),
        ("now.status == converged", "__import__('os').getcwd()", "done ▸ .* is not a condition"),
        ("now.status == converged", "now.step >= 0", "hold before anything is done"),
        ("now.status == converged", "now.step > 1,000", "done ▸ “1,000” is not a number"),
        ("end.status == converged", "end.status == diverged", "Exactly one choice must be right, but 0"),
        ('at = "end"', "at = 3", "does not meet the condition “now.status == converged”"),
        ('at = "end"', "at = -1", "solution ▸ “at” is a step"),
        ('"and"', '"../points.csv"', "setup ▸ “data” must be one of"),
        ("rate = 1", 'rate = "fast"', "setup ▸ “rate” cannot be"),
        ("rate = 1", "rate = nan", "setup ▸ .*rate"),
        ("rate = 1", 'model = "os:system"', "setup ▸ There is no model"),
        ("rate = 1", "init = [1, 2]", "page 1 ▸ setup ▸ "),
        ("rate = 1", "add = [[1, 2]]", "setup ▸ “add” is a list of points"),
        ("rate = 1", 'targets = ["y"]', 'setup ▸ .* need data = "empty"'),
        ('"and"', '"empty", labels = ["a", "a"]', "setup ▸ “labels” is a list of different names"),
        ('"and"', '"empty", targets = ["y"], add = [[1, 2]]', "setup ▸ “add” .* each with 3 numbers"),
        ("task =", 'expected = [{ title = "b", digits = { b = 1.0 } }]\ntask =', "expected ▸ Write digits"),
        ("task =", 'expected = [{ title = "b", digits = { r2 = "1" } }]\ntask =', "“r2” has no value"),
        ("rate = 1", "epochs = 1000000000", "too long for a lesson"),
        ('tab = "step"', 'tab = "steps"', "show.tab ▸ “steps” is unknown"),
        ('tab = "step"', "marker = 7", "show.marker ▸ This must be a number from -6 to 6"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    assert old in LESSON
    with pytest.raises(InputError, match=f"^mine.toml ▸ .*{message}"):
        read(tmp_path, LESSON.replace(old, new))


@pytest.mark.parametrize(
    "value", ["1.5", "true", '"x"', "[]", "[[1]]", '["x"]', "{}", "{ a = 1 }", "2027-01-01"]
)
def test_a_value_of_any_shape_is_read_or_refused(tmp_path, value):
    lines = LESSON.splitlines()
    sources = [LESSON.replace(line, f"{line.split()[0]} = {value}") for line in lines if " = " in line]
    sources += [
        f"{LESSON}{key} = {value}" for key in ("runs", "runs.a", "runs.a.best_of", "compare", "controls")
    ]
    sources += [LESSON.replace("rate = 1", f"{key} = {value}") for key in setups.SETUP_KEYS]
    for source in sources:
        try:
            assert read(tmp_path, source).pages
        except InputError as error:
            assert str(error).startswith("mine.toml ▸ ")


def test_figures_agree_with_a_pencil():
    table = {"data": "empty", "model": "logistic", "add": [[3, 2, "1"]], "init": [3, -4, -1]}
    moment = setups.reach(setups.set_up(table), 0)
    expected = {
        **{"z": 0, "a": 0.5, "e": 0.5, "likelihood": 0.5, "sample_loss": math.log(2), "odds": 1},
        **{"dL_da": -2, "da_dz": 0.25, "dL_dz": -0.5, "dL_dw1": -1.5, "dL_dw2": -1},
        **{
            "length": 5,
            "offset": 0.2,
            "clearance": 0,
            "stride": 0.05 * math.sqrt(14),
            "odds_ratio": math.exp(3),
        },
    }
    assert {name: FIGURES[name].read(moment) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("model", ["perceptron", "svm", "softmax", "network", "tree", "forest"])
@pytest.mark.parametrize("data", ["empty", "and", "study-marks"])
def test_every_figure_is_a_value_or_absent_for_any_model(model, data):
    """The learner may change anything while a task is being checked."""
    experiment = setups.changed(setups.set_up({"data": "and", "model": model}), {"data": data, "steps": 3})
    for at in (0, "end"):
        moment = setups.reach(experiment, at)
        for name, figure in FIGURES.items():
            assert isinstance(figure.read(moment), int | float | str | None), name


def test_a_fits_figures_agree_with_a_pencil():
    """The marks are 81, 93, 91 and 97, so this line's residuals are −6, 4, 0 and 4."""
    moment = setups.reach(setups.set_up({"data": "study-marks", "init": [1, 85]}), 0)
    expected = {
        **{"loss": 17, "half_loss": 8.5, "rmse": math.sqrt(17), "r2": 1 - 17 / 34.75, "mean_residual": 0.5},
        **{"best_w1": 2.3, "best_b": 79, "best_loss": 8.3, "excess_loss": 8.7},
        **{"gradient_w1": -9, "gradient_b": -0.5, "largest_x": 8, "largest_x_prediction": 93},
    }
    assert {name: FIGURES[name].read(moment) for name in expected} == pytest.approx(expected)


def test_a_networks_figures_agree_with_a_pencil():
    table = {"data": "empty", "columns": ["x"], "targets": ["y"], "add": [[2, 1]], "model": "network"}
    table |= {"hidden": [1], "activation": "relu", "init": [3, -1, 0.5, 0.25]}
    moment = setups.reach(setups.set_up(table), 0)
    expected = {
        **{"w1_1_1": 3, "b1_1": -1, "w2_1_1": 0.5, "z1_1": 5, "a1_1": 5, "a2_1": 2.75},
        **{"delta2_1": 1.75, "delta1_1": 0.875, "dL_dw2_1_1": 8.75, "dL_dw1_1_1": 1.75},
        **{"first_layer_gradient": 1.75, "last_layer_gradient": 8.75},
        **dict.fromkeys(("w1_1_2", "dL_dw1_1_2", "a1_2", "z3_1")),
    }
    assert {name: FIGURES[name].read(moment) for name in expected} == pytest.approx(expected)
