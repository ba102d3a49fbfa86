"""Regression and networks, against NumPy programs that share no code with the engine."""

import numpy as np
import pytest

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.trace import export_trace
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.checking.judging import check
from neuronscope.engine.teaching.checking.reading import read_log, read_pasted
from neuronscope.engine.teaching.checking.verdict import UndecidedError
from neuronscope.engine.teaching.exercises import exercise, obstacle
from neuronscope.engine.teaching.methods import method_of
from neuronscope.engine.teaching.practice import Question
from neuronscope.engine.teaching.worksheets import worksheets
from tests.helpers import builtin, experiment_of

X, Y = np.array([1.0, 2, 3, 4.5, -1]), np.array([2.0, 2.5, 4, 5, 0.5])
START = (0.15, 0.2, 0.35, -0.25, 0.7, 0.35, 0.4, -0.45, 0.6, 0.9, 0.55, 0.6)
POINTS, TARGETS = np.array([[0.5, 1], [1, -2], [-1, 0.3]]), np.array([[0.01, 0.99], [0.8, 0.1], [0.3, 0.4]])


def line(**settings):
    data = Dataset.of_numbers("line", ("x",), ("y",), X, Y)
    return Experiment(data, Settings(model="linear", rate=0.01, batch=0, **settings))


def network(points=POINTS, targets=TARGETS, init=START, **settings):
    data = Dataset.of_numbers("net", ("x1", "x2"), ("y1", "y2"), points, targets)
    shape = {"hidden": (2,), "activation": "sigmoid", "output_activation": "sigmoid"}
    return Experiment(data, Settings(model="network", rate=0.5, init=init, **shape, **settings))


def mazur():
    start = (0.15, 0.2, 0.35, 0.25, 0.3, 0.35, 0.4, 0.45, 0.6, 0.5, 0.55, 0.6)
    return network([[0.05, 0.1]], [[0.01, 0.99]], start, freeze_bias=True)


def cause_of(text, experiment, **options):
    verdict = check(read_pasted(text), experiment, **options)
    return "right" if verdict.matches else verdict.difference.cause and verdict.difference.cause.name


def fitted(combine, two, l2=0.0):
    w = b = 0.0
    for epoch in range(1, 13):
        e = Y - (w * X + b)
        w, b = w + 0.01 * (two * combine(e * X) - l2 * w), b + 0.01 * two * combine(e)
        yield epoch, w, b, np.mean((Y - w * X - b) ** 2)


LINE_STYLES = {
    "w, b": lambda rows: "\n".join(f"epoch {k}: w = {w:.6f}, b = {b:.6f}" for k, w, b, _loss in rows),
    "m, c": lambda rows: "\n".join(f"epoch {k}: m = {w:.6f}, c = {b:.6f}" for k, w, b, _loss in rows),
    "b0, b1": lambda rows: "\n".join(f"epoch {k}: b0 = {b}, b1 = {w}" for k, w, b, _loss in rows),
    "theta": lambda rows: "theta0,theta1\n" + "\n".join(f"{b},{w}" for _k, w, b, _loss in rows),
    "losses": lambda rows: "\n".join(f"epoch {k} cost {loss / 2:.6f}" for k, _w, _b, loss in rows),
    "final": lambda rows: "Final slope: {1:.6f} intercept: {2:.6f}".format(*list(rows)[-1]),
}


@pytest.mark.parametrize("style", LINE_STYLES)
@pytest.mark.parametrize(
    ("combine", "two", "settings", "cause"),
    [
        (np.mean, 1, {}, "right"),
        (np.sum, 2, {"reduce": "sum", "half": False}, "right"),
        (np.mean, 2, {}, "factor-two"),
        (np.sum, 1, {}, "batch-sum"),
        (np.sum, 2, {}, "batch-sum"),
        (np.mean, 1, {"half": False}, "factor-two-forgotten"),
        (np.mean, 1, {"reduce": "sum"}, "batch-mean"),
    ],
)
def test_a_line_s_log(style, combine, two, settings, cause):
    text = LINE_STYLES[style](fitted(combine, two))
    assert cause_of(text, line(epochs=12, **settings), whole_run=True, any_start=False) == cause


@pytest.mark.parametrize(("l2", "cause"), [(0.5, "right"), (1, "penalty-doubled"), (0, "option-left-out")])
def test_a_summed_batch_is_penalised_once(l2, cause):
    assert cause_of(LINE_STYLES["w, b"](fitted(np.sum, 1, l2)), line(reduce="sum", l2=0.5)) == cause


def test_slips_with_the_same_numbers_are_both_told():
    text = LINE_STYLES["b0, b1"](fitted(np.mean, 100))
    experiment = line().with_settings(rate=0.2)  # so η = 1 is also the sum over five rows
    assert "are summed" in check(read_pasted(text), experiment).difference.cause.text


def backpropagated(slip="", start=START, batch=1, l2=0.0, epochs=4, kind=np.float64):
    first, second = np.reshape(start, (2, 2, 3)).astype(kind)
    W1, b1, W2, b2 = first[:, :2], first[:, 2], second[:, :2], second[:, 2]
    history = [(W1, b1, W2, b2)]
    for at in list(range(0, 3, batch)) * epochs:
        x, y = POINTS[at : at + batch].astype(kind), TARGETS[at : at + batch].astype(kind)
        h = 1 / (1 + np.exp(-(x @ W1.T + b1)))
        o = 1 / (1 + np.exp(-(h @ W2.T + b2)))
        d2 = (o - y) * o * (1 - o)
        new = W2 - 0.5 * (d2.T @ h / len(x) + l2 * W2)
        d1 = d2 @ {"weights-already-updated": new, "transposed": W2.T}.get(slip, W2)
        d1 = d1 * {"slope-forgotten": 1, "unknown": 0.37}.get(slip, h * (1 - h))
        W1, W2 = W1 - 0.5 * (d1.T @ x / len(x) + l2 * W1), new
        b1, b2 = b1 - 0.5 * d1.mean(axis=0), b2 - 0.5 * d2.mean(axis=0)
        history.append((W1, b1, W2, b2))
    return history


def printed(history, names=("W1 =", "b1 =", "W2 =", "b2 ="), turn=False, first=0):
    return "\n".join(
        (f"step {k}\n" if k else "")
        + "\n".join(
            f"{'' if k else 'initial '}{name} {each.T if turn else each}"
            for name, each in zip(names, arrays, strict=True)
        )
        for k, arrays in list(enumerate(history))[first:]
    )


WORDS = ("Hidden weights:\n", "Hidden bias:", "Output weights:\n", "Output bias:")
NETWORK_STYLES = {
    "rows": printed,
    "columns, no start": lambda history: printed(history, turn=True, first=1),
    "words": lambda history: printed(history, WORDS, turn=True),
    "layers": lambda history: printed(history, ("Layer 1 weights:\n", "편향1:", "가중치2:", "Layer 2 bias:")),
    "table": lambda history: (
        "W1_11,W1_12,W1_21,W1_22,b1_1,b1_2,W2_11,W2_12,W2_21,W2_22,b2_1,b2_2\n"
        + "\n".join(",".join(str(v) for each in arrays for v in each.ravel()) for arrays in history)
    ),
}
SLIPS = ["right", "slope-forgotten", "weights-already-updated", "transposed"]


@pytest.mark.parametrize("style", NETWORK_STYLES)
@pytest.mark.parametrize("slip", SLIPS)
def test_a_network_s_log(style, slip):
    assert cause_of(NETWORK_STYLES[style](backpropagated(slip)), network()) == slip


@pytest.mark.parametrize("turn", [False, True])
@pytest.mark.parametrize("slip", [*SLIPS, None])
def test_a_network_s_own_start(slip, turn):
    history = backpropagated(slip or "unknown", np.random.RandomState(1).randn(12), batch=2)
    assert cause_of(printed(history, turn=turn), network(init="random", batch=2)) == slip


def test_single_precision_and_a_penalty_are_right():
    assert cause_of(printed(backpropagated(l2=0.1, kind=np.float32)), network(l2=0.1)) == "right"


def test_what_a_network_s_log_cannot_tell():
    rough = [[each.round(2) for each in arrays] for arrays in backpropagated("weights-already-updated")[:2]]
    with pytest.raises(UndecidedError, match="so would those"):
        cause_of(printed(rough), network())
    with pytest.raises(UndecidedError, match="starting weights"):
        cause_of(printed(backpropagated(), first=1), network(init="random"))
    with pytest.raises(InputError, match=r"W1 \(2×2\)"):
        cause_of("step 1: w = [0.1 0.2], b = 0.3\nstep 2: w = [0.2 0.2], b = 0.3", network())
    with pytest.raises(InputError, match="no weights to log"):
        cause_of("w,b\n1,2", line().with_model("tree"))


@pytest.mark.parametrize("turn", [False, True])
def test_an_unknown_slip_is_shown_beside_the_right_step(turn):
    start = np.random.RandomState(1).randn(12)
    text = printed(backpropagated("unknown", start, batch=3), turn=turn)
    for k in range(1, 5):  # counted from 0, the first row could be the start
        text = text.replace(f"step {k}", f"epoch {k - 1}")
    difference = check(read_pasted(text), network(init="random", batch=0)).difference
    W1, b1, W2, b2 = backpropagated("", start, batch=3)[1]
    assert difference.right == pytest.approx(np.c_[np.r_[W1, W2], np.r_[b1, b2]].ravel())


def test_a_network_s_losses():
    def loss(W1, b1, W2, b2):
        h = 1 / (1 + np.exp(-(POINTS @ W1.T + b1)))
        return np.mean((TARGETS - 1 / (1 + np.exp(-(h @ W2.T + b2)))) ** 2)

    for slip in ("right", "slope-forgotten"):
        rows = enumerate(backpropagated(slip)[3::3], 1)
        assert cause_of("\n".join(f"epoch {k} loss {loss(*each):.8f}" for k, each in rows), network()) == slip


def test_mazur_s_own_names():
    weights = [0.149780716, 0.199561432, 0.249751144, 0.299502287]
    weights += [0.358916480, 0.408666186, 0.511301270, 0.561370121]
    text = "step 1: " + ", ".join(f"w{k} = {w:.9f}" for k, w in enumerate(weights, 1))
    assert cause_of(text, mazur()) == "right"
    question = Question(Run(mazur()).at(0).upcoming)
    assert question.answers[-8:] == pytest.approx(weights, abs=1e-9)
    assert question.mark(question.written_answers).is_right
    # The hidden δ through the moved weights, and without its slope.
    for delta, cause in (("0.00729", "weights-already-updated"), ("0.0364", "slope-forgotten")):
        assert question.mark([*question.written_answers[:10], delta, *[""] * 9]).cause.name == cause


def test_han_and_kamber():
    start = (0.2, 0.4, -0.5, -0.4, -0.3, 0.1, 0.2, 0.2, -0.3, -0.2, 0.1)
    shape = {"model": "network", "hidden": (2,), "activation": "sigmoid", "loss": "squared"}
    experiment = experiment_of([[1, 0, 1]], [1], rate=0.9, init=start, **shape)
    question = Question(Run(experiment).at(0).upcoming)
    forward, new = "-0.7 0.1 0.332 0.525 -0.105 0.474", "0.192 0.4 -0.508 -0.408 -0.306 0.1 0.194 0.194"
    typed = f"{forward} -0.1311 0.0087 0.0065 {new} -0.261 -0.138 0.218".split()
    assert question.mark(typed).is_right
    typed[6:9] = "0.1311", "-0.0087", "-0.0065"
    assert question.mark(typed).cause.name == "error-sign"
    (sheet,) = worksheets(experiment, 1, 0, None)
    key = [float(row[1].replace("−", "-")) for row in sheet.steps[-3:]]
    assert key == pytest.approx([-0.261, -0.138, 0.218], abs=5e-4)


@pytest.mark.parametrize("model", ["network", "softmax"])
def test_a_network_s_own_trace_is_right(model, tmp_path):
    experiment = builtin("xor", model=model, hidden=(3, 2), init="random")
    export_trace(experiment, 8, tmp_path / "trace.csv")
    assert check(read_log(tmp_path / "trace.csv"), experiment).matches


@pytest.mark.parametrize(
    "like",
    [
        Settings(model="linear"),
        Settings(model="linear", batch=0, reduce="sum", half=False, l2=0.1, l1=0.2),
        Settings(model="perceptron", batch=2, reduce="sum"),
        Settings(model="softmax", batch=2, l2=0.1),
        Settings(model="network", activation="relu", bias=False),
        Settings(model="network", activation="sigmoid", loss="squared", half=False, batch=2, l1=0.1),
    ],
)
@pytest.mark.parametrize("numbers", [False, True])
def test_exercises_can_be_worked_and_the_method_is_the_loop(like, numbers):
    experiment = exercise(5, like, numbers=numbers)
    assert not obstacle(experiment, 4, 48)
    for step in Run(experiment).steps(2):
        question, batch = Question(step), experiment.problem.train.take(step.rows)
        worked = method_of(step.before.learner).work(step.before.parameters, batch.X, batch.y)
        assert worked.weights == pytest.approx(step.after.parameters)
        assert worked.stages == pytest.approx(question.answers[: len(worked.stages)])
        assert question.mark(question.written_answers).is_right
    assert len({str(sheet.steps) for sheet in worksheets(experiment, 2, 0, None)}) == 2


def test_a_line_s_key():
    (sheet,) = worksheets(line(reduce="sum", half=False), 1, 0, None)
    _epoch, w, b, loss = list(fitted(np.sum, 2))[1]
    key = [*sheet.steps[-1][-2:], sheet.closing[1]]
    assert list(map(float, key)) == pytest.approx([w, b, loss], abs=1e-4)
    assert "w₁ ← w₁ + η·2·Σ(e·x₁)" in sheet.rule
    for x, y in sheet.crossings(sheet.lines[1]):
        assert y == pytest.approx(w * x + b)
