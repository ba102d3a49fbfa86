import io
import os
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.debugging import recorder, source, trials
from neuronscope.engine.teaching.debugging.judging import judge
from neuronscope.engine.teaching.debugging.launcher import record
from neuronscope.engine.teaching.debugging.recorder import loops
from neuronscope.engine.teaching.debugging.trace import read_trace
from neuronscope.engine.teaching.debugging.verdict import gravest
from tests.conftest import FILES
from tests.engine.teaching.debugging import programs
from tests.engine.teaching.debugging.programs import DATA, PLAIN

TORCH_PYTHON = os.environ.get("TORCH_PYTHON") or (find_spec("torch") and sys.executable)
needs_torch = pytest.mark.skipif(
    not TORCH_PYTHON, reason="needs PyTorch; TORCH_PYTHON may name an interpreter that has it"
)


def traced(text):
    out = io.BytesIO()
    try:
        recorder.run(text, "program.py", {"__name__": "__main__"}, out)
    finally:
        recorder.finish()
    return read_trace(out.getvalue(), "program.py", text)


def only(text, **required):
    [verdict] = judge(traced(DATA + text), required)
    return verdict


@pytest.mark.parametrize("name", programs.RIGHT)
def test_right_programs_are_understood(name):
    text, settings = programs.RIGHT[name]
    verdict = only(text)
    assert verdict.word == "right", verdict.explanation
    training = verdict.training
    assert settings.items() <= training.settings.items()
    if training.settings["order"] == "fixed":  # our own loop, from what was understood, ends where theirs did
        ours = Run(training.experiment).at(int(training.steps[-1]) - (name == "early")).model.parameters
        assert ours == pytest.approx(training.weights[-1], rel=1e-4, abs=1e-5)


@pytest.mark.filterwarnings("ignore::RuntimeWarning:__main__")
@pytest.mark.parametrize(("text", "right", "wrong", "cause"), programs.SLIPS, ids=range(len(programs.SLIPS)))
def test_slips_are_traced_to_their_line(text, right, wrong, cause):
    text = DATA + text
    [verdict] = judge(traced(text.replace(right, wrong)))
    line = text[: text.index(right)].count("\n") + 1
    assert (verdict.word, verdict.line, verdict.cause and verdict.cause.name) == ("wrong", line, cause)


@pytest.mark.parametrize(("text", "old", "new"), programs.UNKNOWN, ids=range(len(programs.UNKNOWN)))
def test_other_methods_get_no_verdict(text, old, new):
    assert only(text.replace(old, new)).word == "unsure"


@pytest.mark.parametrize(
    "change",
    [
        ("w += rate * error * X[i]", "w[:2] += rate * error * X[i, :2]"),
        ("X[i] @ w", "X[i, :2] @ w[:2]"),
        ("b += rate * error", "b += rate * error + 0.001 * (epoch == 4 and i == 20)"),
    ],
)
def test_right_accounts_for_every_weight_column_and_step(change):
    assert only(PLAIN.replace(*change)).word != "right"


@pytest.mark.parametrize(
    ("text", "word", "cause"),
    [
        ("y = 2 * y - 1" + PLAIN, "wrong", "targets-unsuited"),
        (PLAIN.replace("    for i", "    rng.shuffle(X)\n    for i"), "wrong", "shuffled-alone"),
        ("total = np.zeros(3)" + PLAIN + "        total += w", "right", None),
        (programs.BIPOLAR, "unsure", None),
        (programs.LAST_ROW_ONLY, "right", None),
        (programs.LAST_ROW_ONLY.replace("error * x", "error"), "unsure", None),
        (programs.LOOSE_GATE.replace("us[i] * error", "us[i] * goals[i]"), "unsure", None),
        (programs.FROZEN_LAYER, "wrong", "hidden-not-updated"),
        (
            programs.SOFTMAX.replace("P[range(24), kinds] -= 1", "P = design @ W - np.eye(3)[kinds]"),
            "unsure",
            None,
        ),
    ],
    ids=[
        "targets of -1",
        "only the inputs shuffled",
        "an average beside it",
        "another activation, with its own slope",
        "two like updates, at a threshold",
        "no input, where every mistake is on ones",
        "one loose weight takes no error",
        "a layer stands still",
        "unused softmax",
    ],
)
def test_what_could_pass_for_something_else(text, word, cause):
    verdict = only(text)
    assert (verdict.word, verdict.cause and verdict.cause.name) == (word, cause)


def test_the_difference_is_that_of_the_worked_example():
    text = (FILES / "programs" / "line_fit_with_slip.py").read_text()
    [verdict] = judge(traced(text))
    slope = 0.01 * (52 + 3 * 61 + 4 * 70 + 6 * 83) / 4
    assert verdict.difference == (
        1,
        "intercept",
        0,
        pytest.approx(0.665 - 0.035 * slope),
        pytest.approx(0.665),
    )
    assert (verdict.line, verdict.cause.name) == (9, "weights-already-updated")


@pytest.mark.parametrize(
    ("name", "word", "line"),
    [
        ("column_of_ones", "right", None),
        ("estimator_class", "right", None),
        ("loose_variables", "right", None),
        ("two_layers_with_slip", "wrong", 22),
    ],
)
def test_a_program_that_is_run_twice_over_is_two_models(name, word, line):
    """As in a notebook, every variable of the second loop is there before it."""
    text = (FILES / "programs" / f"{name}.py").read_text()
    verdicts = judge(traced(text + text))
    assert [each.word for each in verdicts] == [word, word]
    assert verdicts[0].line == line


@pytest.mark.parametrize(
    ("required", "word", "cause"),
    [
        (
            {"model": "logistic", "rate": 0.1, "epochs": 5, "init": "zeros", "batch": 1, "order": "fixed"},
            "right",
            None,
        ),
        ({"rate": 0.2}, "wrong", "other-rate"),
        ({"model": "perceptron"}, "wrong", "other-model"),
        ({"l2": 0.1}, "wrong", "option-left-out"),
        ({"epochs": 6}, "wrong", "other-epochs"),
        ({"batch": 0}, "wrong", "other-batch"),
        ({"init": "ones"}, "wrong", "other-init"),
        ({"test_size": 0.2}, "unsure", None),
        ({"targets": "t"}, "unsure", None),
    ],
)
def test_requirements(required, word, cause):
    verdict = only(PLAIN, **required)
    assert (verdict.word, verdict.cause and verdict.cause.name) == (word, cause)


def test_a_required_model_tells_a_slip_from_another_rule():
    text = PLAIN.replace("sigmoid(z)", "z")
    assert only(text).training.settings["model"] == "adaline"
    assert only(text, model="logistic").cause.name == "activation-forgotten"


@pytest.mark.parametrize(
    ("beside", "word"),
    [
        ("a = sigmoid(z)", "wrong"),
        ("a = sigmoid(z); loss = -np.log(a)", "wrong"),
        ("a = sigmoid(z); shown = round(a, 2)", "unsure"),
        ("a = 1 if z > 0 else 0", "unsure"),
    ],
)
def test_an_output_that_the_error_passes_over(beside, word):
    lines = [*beside.split("; "), "error = y[i] - z"]
    assert only(PLAIN.replace("error = y[i] - sigmoid(z)", "\n        ".join(lines))).word == word


def test_a_limit_on_the_epochs_is_no_threshold():
    text = programs.UNTIL_DONE.replace("np.where(z > 0, 1, 0)", "np.where(z > 999.5, 1, 0)")
    assert only(text).word == "right"
    text = text.replace("np.where(z > 999.5, 1, 0)", "0 * z").replace("turn < 15", "turn < 999")
    assert only(text.replace("0.5 *", "0.00001 *")).word != "right"


def test_each_model_gets_its_own_verdict():
    verdicts = judge(traced(DATA + PLAIN + programs.SUMS.replace("c - 0.05", "c + 0.05")))
    assert [(each.word, each.training.settings["model"]) for each in verdicts] == [
        ("right", "logistic"),
        ("wrong", "linear"),
    ]
    assert gravest(verdicts) is verdicts[1]


def test_a_long_run_is_thinned_and_says_so(monkeypatch):
    monkeypatch.setattr(loops, "MOST_LOOKS", 300)
    verdict = only(PLAIN.replace("range(5)", "range(1000)"))
    steps = verdict.training.steps
    assert (verdict.word, steps[-1]) == ("right", 24_000)
    assert np.array_equal(steps[:250], np.arange(250)) and len(steps) < 2000
    assert f"{verdict.checked:,} of its 24,000 steps" in verdict.explanation
    assert (
        only(
            PLAIN.replace("range(5)", "range(1000)").replace("b += rate", "b += (-1) ** (epoch > 800) * rate")
        ).word
        != "right"
    )


def test_a_damaged_record_is_still_judged():
    recorded = traced(DATA + PLAIN).recorded
    for cut in range(0, len(recorded), len(recorded) // 7):
        for damaged in (recorded[:cut], recorded[:cut] + b"\x80" + recorded[cut + 1 :]):
            assert judge(read_trace(damaged, "program.py", DATA + PLAIN))


def test_more_turns_than_a_program_can_take_are_damage():
    recorded = traced(DATA + PLAIN).recorded
    last = np.array([120, 24], np.int64).tobytes()
    damaged = recorded.replace(last, np.array([10**12, 24], np.int64).tobytes())
    assert damaged != recorded
    assert all(loop.turns.max() <= 120 for loop in read_trace(damaged, "program.py", DATA + PLAIN).loops)


def test_listed_data_is_not_parsed_and_moves_no_line(monkeypatch):
    monkeypatch.setattr(source, "MOST_CODE", 2000)
    listed = "more = [\n" + "[1.5, -2e-3], (3, 4), 5,\n" * 500 + "]"
    slipping = PLAIN.replace("b += ", "b -= ")
    assert only(listed + slipping).line == only(slipping).line + 501
    assert "too long" in only("a = 1\n" * 500 + slipping).explanation


@needs_torch
def test_pytorch(tmp_path):
    slipping = (FILES / "programs" / "torch_with_slip.py").read_text()
    (path := tmp_path / "p.py").write_text(slipping + DATA + programs.TORCH)
    wrong, right = judge(record(path, TORCH_PYTHON))
    assert (wrong.cause.name, wrong.difference.step, wrong.line) == ("gradients-not-cleared", 2, 13)
    assert (right.word, right.training.settings["rate"]) == ("right", 0.05)
    path.write_text(DATA + programs.UNUSED_BIAS)
    [unused] = judge(record(path, TORCH_PYTHON))
    assert (unused.cause.name, unused.line) == ("bias-not-in-sum", DATA.count("\n") + 7)


@needs_torch
@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [(name, *slip) for name in ("LAYERS", "LOOSE_TORCH") for slip in getattr(programs, f"{name}_SLIPS")],
)
def test_slips_under_autograd(tmp_path, name, right, wrong, cause):
    text = DATA + getattr(programs, name)
    (path := tmp_path / "p.py").write_text(text.replace(right, wrong))
    [verdict] = judge(record(path, TORCH_PYTHON))
    line = text[: text.index(right)].count("\n") + 1
    assert (verdict.word, verdict.line, verdict.cause and verdict.cause.name) == ("wrong", line, cause)


def test_a_weight_that_the_penalty_leaves_out_is_a_doubt_at_its_line():
    verdict = only(programs.PENALISED.replace("grad += 0.1 * theta", "grad[1:] += 0.1 * theta[1:]"))
    assert (verdict.word, verdict.line) == ("unsure", DATA.count("\n") + 5)
    assert "leaves out theta[0]" in verdict.explanation


@needs_torch
def test_a_sigmoid_before_a_loss_that_takes_z(tmp_path):
    text = programs.LAYERS.replace("torch.tensor(t).float()[:, None]", "torch.tensor(kinds)")
    for old, new in (
        ("h = torch.tanh(first(inputs))", "z = first(inputs)"),
        ("last(h)", "torch.sigmoid(z)"),
        ("Linear(3, 2)", "Linear(3, 3)"),
        (", *last.parameters()", ""),
        ("((out - goals) ** 2).mean()", "torch.nn.functional.cross_entropy(out, goals)"),
    ):
        text = text.replace(old, new)
    (path := tmp_path / "p.py").write_text(DATA + text)
    [verdict] = judge(record(path, TORCH_PYTHON))
    assert (verdict.cause.name, verdict.line) == ("activated-twice", DATA.count("\n") + 8)


def test_the_rule_beside_a_misread_target_is_the_one_that_some_steps_follow():
    verdict, right = only(PLAIN.replace("y[i] - ", "y[i - 1] - ")), only(PLAIN)
    step = verdict.difference.step
    assert (verdict.word, verdict.training.settings) == ("wrong", right.training.settings)
    assert verdict.difference.right == pytest.approx(right.training.weights[step, 0])


def test_a_later_model_of_the_same_loop_is_traced_too():
    text = DATA + programs.CLOSURE.replace("+ penalty", "- penalty") + "train(0.3)"
    first, second = judge(traced(text.replace("train(0.1)", "train(0)").replace("range(30)", "range(700)")))
    assert (first.word, second.cause.name) == ("right", "penalty-sign")
    assert "penalty * w" in text.split("\n")[second.line - 1]


def test_a_tally_in_the_update_starts_no_new_model():
    trace = traced(DATA + programs.LISTS.replace("rate * error * row[j]", "rate * mistakes * row[j]"))
    [verdict] = judge(trace)
    assert verdict.training.steps[-1] == 6 * 24


WHOLE = """
u, v, t = np.array([1, 2, 4, 5.0]), np.array([2, -1, 0, 3.0]), np.array([3, 1, 4, 9.0])
p = q = c = total = 0
for turn in range(60):
    e = t - (p * u + q * v + c)
    total += (e**2).mean()
    p = p + 0.03 * (e * u).mean()
    q = q + 0.03 * (e * v).mean()
    c = c + 0.03 * e.mean()
"""


@pytest.mark.parametrize(("dropped", "word"), [("", "right"), (" + c", "wrong"), (" + q * v", "wrong")])
def test_a_weight_that_moves_but_is_left_out_of_the_sum_is_seen_in_a_single_loop(dropped, word):
    [verdict] = judge(traced("import numpy as np" + WHOLE.replace(dropped, "", 1)))
    assert (verdict.word, verdict.line) == (word, 5 if dropped else None)


def test_a_failure_of_our_own_is_no_verdict(monkeypatch):
    monkeypatch.setattr("neuronscope.engine.teaching.debugging.judging._rulings", lambda *given: [][0])
    assert only(PLAIN).word == "unsure"


def test_no_layer_is_tried_with_a_neuron_for_each_of_many_rows(monkeypatch):
    widths, of = set(), trials.Trials.of

    def noting(self, tier):
        found = of(self, tier)
        on_all = (each for each in found if each.batches.present.shape[-1] == 24)
        widths.update(size for each in on_all for size in each.wirings[0].sizes[1:])
        return found

    monkeypatch.setattr(trials.Trials, "of", noting)
    text = programs.CLASSES.replace("miss.sum(axis=0)", "np.cbrt(out.sum(axis=0))")
    text = text.replace("W, b, onehot =", "z = P = np.ones((24, 3))\nW, b, onehot =")
    only(text)
    assert 24 in widths
    widths.clear()
    monkeypatch.setattr(trials, "MANY_ROWS", 20)
    only(text)
    assert 24 not in widths


def test_the_search_holds_no_more_shapes_than_there_is_room_for(monkeypatch):
    shapes, of = [], trials.Trials.of

    def counting(self, tier):
        found = of(self, tier)
        shapes.append(len({each.wirings[0].sizes for each in found}))
        return found

    monkeypatch.setattr(trials.Trials, "of", counting)
    text = """
import numpy as np
X = np.random.RandomState(0).normal(size=(6, 3))
Y = np.eye(2)[[0, 1, 1, 0, 1, 0]]
W, b = np.ones((3, 2)), np.zeros(2)
for epoch in range(20):
    z = X @ W + b
    z -= z.max(axis=1, keepdims=True)
    error = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True) - Y
    W -= 0.1 * np.cbrt(X.T @ error)
    b -= 0.1 * np.cbrt(error.sum(axis=0))
"""
    only(text)
    assert max(shapes) > 1
    shapes.clear()
    monkeypatch.setattr(trials, "MOST_HELD", 0)
    only(text)
    assert max(shapes) == 1


@pytest.mark.parametrize(
    "change",
    [("self.w -= rate", "self.w = -rate"), ("self.b -= rate", "self.b = rate"), ("rate * grad", "grad")],
)
def test_a_slip_leaves_the_penalty_as_it_was_meant(change):
    settings = only(programs.RIDGE.replace(*change)).training.settings
    assert (settings["rate"], settings["l2"]) == pytest.approx((0.05, 0.2))


@pytest.mark.parametrize("penalty", [12, 19, 21])
def test_a_penalty_that_takes_most_of_a_weight_is_no_overwriting(penalty):
    verdict = only(programs.RIDGE.replace("penalty=0.2", f"penalty={penalty}"))
    assert (verdict.word, verdict.training.settings["l2"]) == ("right", pytest.approx(penalty))
