"""Logs come from programs written the way students write them, which share no code with the engine."""

import json
import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from scipy.io import savemat

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.trace import export_trace
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.checking import report
from neuronscope.engine.teaching.checking.judging import check
from neuronscope.engine.teaching.checking.reading import read_log, read_pasted
from tests.helpers import builtin, experiment_of, overlapping

POINTS = [[2, 1], [-1, 2], [1, -3], [-2, -1], [3, 2]], [1, 0, 1, 0, 0]


def program(experiment, epochs, slip="", kind=float, start=None):
    """The weights at the start and after each step, bias last."""
    settings, train = experiment.settings, experiment.problem.train
    model, rate = settings.model, kind(str({"rate-forgotten": 1, "rate": 0.03}.get(slip, settings.rate)))
    start = start or ([0] * (train.X.shape[1] + 1) if settings.init == "zeros" else settings.init)
    *w, b = [kind(str(value)) for value in start]
    low = -1 if (settings.convention != "zero-one") != (slip == "convention") else 0
    rows, random = [[*w, b]], np.random.RandomState(settings.seed)

    def error(x, y):
        z = sum(wj * xj for wj, xj in zip(w, x, strict=True)) + (0 if slip == "bias-not-in-sum" else b)
        if model == "perceptron":
            if settings.convention == "margin":
                return y if y * z <= 0 else 0
            return y - (
                1 if (z > 0 if (settings.tie == "negative") != (slip == "tie-rule") else z >= 0) else low
            )
        if slip == "thresholded-output":
            return y - (1 if z >= (0.5 if model == "adaline" else 0) else 0)
        return y - (z if model == "adaline" else kind(1 / (1 + math.exp(-z))))

    for _epoch in range(epochs):
        shuffled = settings.order == "shuffled" and slip != "order"
        for i in random.permutation(len(train)) if shuffled else range(len(train)):
            x, y = [kind(str(v)) for v in train.X[i]], 1 if train.y[i] else low
            e = error(x, y) * (-1 if slip == "error-sign" else 1)
            w = [wj + rate * e * xj for wj, xj in zip(w, x, strict=True)]
            if slip == "weights-already-updated":
                e = error(x, y)
            b += 0 if slip == "bias-not-updated" else rate * e
            rows.append([*w, b])
    return [[value if kind is np.float32 else float(value) for value in row] for row in rows]


def table(rows, header="w1,w2,b", form=str):
    return "\n".join([header, *(",".join(map(form, row)) for row in rows)]).strip()


def changes(rows):
    return [row for old, row in pairwise(rows) if row != old]


def numbered(rows, first):
    return "\n".join(["step,w1,w2,b", *(f"{k},{a},{b},{c}" for k, (a, b, c) in enumerate(rows, first))])


STYLES = {
    "plain": lambda rows: table(rows[1:]),
    "start row, or logged before the step": table,
    "four decimals": lambda rows: table(rows, form="{:.4f}".format),
    "two decimals": lambda rows: table(rows[1:], form="{:.2f}".format),
    "round": lambda rows: table(rows[1:], form=lambda v: str(round(float(v), 3))),
    "cut off": lambda rows: table(rows[1:], form=lambda v: str(int(v * 1000) / 1000)),
    "four digits": lambda rows: table(rows[1:], form="{:.4g}".format),
    "savetxt": lambda rows: table(rows[1:], "", "{:.18e}".format).replace(",", " "),
    "rounded, then savetxt": lambda rows: table(rows[1:], "", lambda v: f"{round(float(v), 4):.18e}"),
    "w0 is the bias": lambda rows: table([[b, *w] for *w, b in rows[1:]], "w0,w1,w2"),
    "w0 is a weight": lambda rows: table(rows[1:], "w[0],w[1],bias"),
    "bias first, no header": lambda rows: table([[b, *w] for *w, b in rows], ""),
    "feature names": lambda rows: table([row[::-1] for row in rows[1:]], "Intercept,x2,x1"),
    "Korean": lambda rows: table(rows[1:], "가중치1,가중치2,절편"),
    "pandas": lambda rows: table(rows[1:], "0,1,2", lambda v: str(float(v))),
    "updates only": lambda rows: table(changes(rows)),
    "steps from 0": lambda rows: numbered(rows[1:], 0),
    "steps from 1, before": lambda rows: numbered(rows[:-1], 1),
    "every third step": lambda rows: table([[k, *rows[k]] for k in range(3, len(rows), 3)], "step,w1,w2,b"),
    "printed": lambda rows: (
        "Training...\n"
        + "\n".join(
            f"step {k}: w = {np.array(w)}, b = {b}, loss=0.25" for k, (*w, b) in enumerate(rows[1:], 1)
        )
        + f"\nFinal weights: {np.array(rows[-1][:-1])} bias: {rows[-1][-1]}"
    ),
    "printed on two lines": lambda rows: "\n".join(f"Weights: {w}\nBias: {b}" for *w, b in rows),
    "printed bare": lambda rows: "\n".join(f"{k} {np.array(w)} {b}" for k, (*w, b) in enumerate(rows)),
    "array in a cell": lambda rows: "\n".join(["w,b", *(f'"{np.array(w)}",{b}' for *w, b in rows[1:])]),
}


def verdict_on(text, experiment, per="step", **options):
    return check(read_pasted(text), experiment, per, **options)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("kind", [float, np.float32])
@pytest.mark.parametrize("model", ["perceptron", "adaline", "logistic"])
def test_a_right_trace_is_right_in_every_style(model, kind, style):
    experiment = experiment_of(*POINTS, model=model, rate=0.05)
    verdict = verdict_on(STYLES[style](program(experiment, 6, kind=kind)), experiment)
    assert verdict.difference is None
    assert verdict.steps >= 20


@pytest.mark.parametrize("gate", ["and", "or", "nand", "xor"])
@pytest.mark.parametrize(
    "rule", [{}, {"tie": "negative"}, {"convention": "plus-minus"}, {"convention": "margin"}]
)
def test_plain_floats_at_a_paper_tie_are_not_blamed(gate, rule):
    for rate, kind in [(0.1, float), (0.3, float), (0.1, np.float32), (0.7, np.float32)]:
        experiment = builtin(gate, rate=rate, **rule)
        exact, floats = program(experiment, 12, kind=Fraction), program(experiment, 12, kind=kind)
        parted = np.flatnonzero(np.abs(np.subtract(exact, floats)).max(axis=1) > 1e-4).tolist()
        assert verdict_on(table(exact[1:]), experiment).parting is None
        for text, per in ((table(floats[1:], form="{:.3f}".format), "step"), (table(floats[4::4]), "epoch")):
            assert verdict_on(text, experiment, per).difference is None
        assert verdict_on(table(floats), experiment).parting == next(iter(parted), None)


def test_a_rounded_tie_is_explained():
    verdict = verdict_on(table(program(builtin("and"), 8)), builtin("and"))
    assert "threshold on paper" in report.explanation(verdict)[0]


SLIPS = [
    *(
        (model, slip)
        for model in ("perceptron", "adaline", "logistic")
        for slip in ("error-sign", "rate", "order")
    ),
    *(
        (model, slip)
        for model in ("perceptron", "logistic")
        for slip in ("bias-not-updated", "rate-forgotten")
    ),
    ("perceptron", "tie-rule"),
    ("perceptron", "convention"),
    ("adaline", "convention"),
    ("adaline", "bias-not-in-sum"),
    ("adaline", "thresholded-output"),
    ("logistic", "thresholded-output"),
    ("adaline", "weights-already-updated"),
]


@pytest.mark.parametrize(("model", "slip"), SLIPS)
def test_the_first_difference_and_its_cause(model, slip):
    experiment = experiment_of(*POINTS, model=model, order="shuffled" if slip == "order" else "fixed")
    right, wrong = program(experiment, 4), program(experiment, 4, slip)
    differs = np.abs(np.subtract(right, wrong)).max(axis=1) > 1e-6
    for text in (table(wrong), table(wrong[1:], form="{:.5f}".format), numbered(wrong[1:], 1)):
        difference = verdict_on(text, experiment).difference
        assert (difference.step, difference.cause.name) == (differs.argmax(), slip)
        assert difference.right == pytest.approx(right[difference.step])
    if slip != "rate":
        difference = verdict_on(table(wrong[5::5]), experiment, "epoch").difference
        assert (difference.step, difference.cause.name) == (5 * differs[::5].argmax(), slip)


@pytest.mark.parametrize("model", ["perceptron", "logistic"])
@pytest.mark.parametrize("first", [0, 1])
def test_a_stray_number_is_found_and_given_no_cause(model, first):
    experiment = builtin("and", model=model, rate=1.0, tie="negative")
    for step in (1, 2, 3, 4, 5, 11, 39):
        rows = program(experiment, 10)
        rows[step][1] += 0.0137
        difference = verdict_on(table(rows[first:]), experiment).difference
        assert (difference.step, difference.line, difference.cause) == (step, step + 2 - first, None)


def test_a_slip_made_once_by_hand():
    experiment = experiment_of(*POINTS, model="adaline")
    rows = program(experiment, 1)
    rows[4][2] = rows[3][2]
    assert (
        verdict_on(table(rows, form="{:.4f}".format), experiment).difference.cause is None
    )  # row 5 forgets it
    last = experiment_of(POINTS[0][::-1], POINTS[1][::-1], model="adaline")
    rows[5] = program(last, 1, start=rows[4])[1]
    difference = verdict_on(table(rows, form="{:.4f}".format), experiment).difference
    assert (difference.step, difference.cause.name) == (4, "bias-not-updated")


def test_a_start_of_ones_own():
    experiment = experiment_of(*POINTS, model="logistic")
    text = table(program(experiment, 3, start=[0.31234, -0.4, 0.2]), form="{:.4f}".format)
    verdict = verdict_on(text, experiment)
    assert verdict.difference is None
    assert verdict.experiment.settings.init == (0.3123, -0.4, 0.2)
    assert verdict_on(text, experiment, any_start=False).difference.cause.name == "init"


@pytest.mark.parametrize("kind", [float, np.float32])
def test_a_long_run_printed_now_and_then(kind):
    experiment = builtin("study-hours")
    rows = program(experiment, 2001, kind=kind)[7::7]
    text = "\n".join(f"epoch={i}, 기울기={rows[i][0]:.4f}, 절편={rows[i][1]:.4f}" for i in (0, 1000, 2000))
    assert "-12.951" in text
    for per in ("epoch", "step"):
        verdict = verdict_on(text, experiment, per)
        assert (verdict.difference, verdict.steps) == (None, 14007)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"batch": 4, "model": "logistic"},
        {"order": "shuffled", "scale": "standard"},
        {"bias": False},
        {"pocket": True},
        {"degree": 2, "l1": 0.01},
        {"model": "svm", "l2": 0.1},
        {"model": "adaline", "optimiser": "adam"},
        {"model": "logistic", "loss": "squared", "optimiser": "momentum"},
    ],
)
def test_our_own_trace_is_right(tmp_path, settings):
    experiment = overlapping(20, 3, **settings)
    export_trace(experiment, 50, tmp_path / "trace.csv")
    verdict = check(read_log(tmp_path / "trace.csv"), experiment)
    assert (verdict.difference, verdict.steps) == (None, 50)


def svm_log(experiment, shrinks_bias=False, l2=None):
    train, rate = experiment.problem.train, experiment.settings.rate
    l2 = experiment.settings.l2 if l2 is None else l2
    w, b, rows = np.zeros(2), 0.0, []
    for x, y in list(zip(train.X, 2 * train.y - 1, strict=True)) * 30:
        e = y * (y * (w @ x + b) <= 1)
        w, b = w + rate * (e * x - l2 * w), b + rate * (e - l2 * b * shrinks_bias)
        rows.append([*w, b])
    return table(rows)


def test_an_svm_with_a_penalty():
    experiment = experiment_of(*POINTS, model="svm", l2=0.1)
    assert verdict_on(svm_log(experiment), experiment).difference is None
    for slip, cause in (({"shrinks_bias": True}, "bias-penalised"), ({"l2": 0}, "option-left-out")):
        difference = verdict_on(svm_log(experiment, **slip), experiment).difference
        assert (difference.step, difference.cause.name) == (2, cause)
    for gate in ("and", "or", "xor"):  # where y·z lands on the margin
        assert verdict_on(svm_log(builtin(gate, model="svm")), builtin(gate, model="svm")).difference is None


def test_momentum_left_out():
    plain = experiment_of(*POINTS, model="logistic")
    difference = verdict_on(table(program(plain, 2)), plain.with_settings(optimiser="momentum")).difference
    assert (difference.step, difference.cause.name) == (2, "option-left-out")


def test_a_pocket_may_be_logged():
    experiment = overlapping(12, 2, pocket=True)
    rows = [step.after.parameters for step in Run(experiment).steps(48)]
    assert verdict_on(table(rows), experiment).notes == ("The log holds the pocket's weights.",)


def test_few_digits_do_not_hide_a_slip():
    assert verdict_on(table([[0.0] * 3] * 8), builtin("and", rate=0.01)).difference.step == 1
    experiment = builtin("xor", model="logistic", rate=0.1, init=(-0.2, 0.0, -0.2))
    assert verdict_on(table(program(experiment, 4, "thresholded-output")), experiment).difference.step == 1


def test_a_summed_batch():
    experiment = experiment_of(*POINTS, model="adaline", rate=0.01, batch=0)
    X, w, rows = np.column_stack([POINTS[0], np.ones(5)]), np.zeros(3), []
    for _epoch in range(5):
        rows.append(w := w + 0.01 * X.T @ (POINTS[1] - X @ w))
    assert verdict_on(table(rows), experiment, "epoch").difference.cause.name == "batch-sum"


def test_divergence_and_missing_numbers():
    experiment = experiment_of(*POINTS, model="adaline", rate=50.0)
    verdict = verdict_on(table(program(experiment, 60)), experiment)
    assert verdict.difference is None
    assert "diverges" in verdict.notes[-1]
    verdict = verdict_on("w1,w2,b\n0,0,-0.1\n0,nan,inf", builtin("and"))
    assert verdict.difference.cause.name == "not-a-number"
    json.dumps(report.as_json(verdict), allow_nan=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("loss,acc\n1,2\n3,4", "w1, w2, b"),
        ("w1,w2,w3,b\n1,2,3,4", "w1, w2, b"),
        ("w1,w2,b\n0,0,0", "only the start"),
    ],
)
def test_what_cannot_be_checked(text, message):
    with pytest.raises(InputError, match=message):
        verdict_on(text, builtin("and"))


@pytest.mark.parametrize("cell", ["nan", "-inf", "", "#DIV/0!", "1e308"])
@pytest.mark.parametrize("row", [0, 1, 5, 14])
def test_a_cell_that_is_no_usable_number_is_the_first_difference(cell, row):
    experiment = builtin("study-hours")
    rows = [[str(step), f"{w:.5f}", f"{b:.5f}"] for step, (w, b) in enumerate(program(experiment, 2))]
    rows[row][1] = cell
    verdict = check(read_pasted("\n".join(map(",".join, [["step", "w1", "b"], *rows]))), experiment)
    assert report.as_json(verdict)["first_difference"] == max(row, 1)
    assert report.weight_rows(verdict)[0].agrees is False


def test_a_printed_log_without_weights_is_refused():
    with pytest.raises(InputError):
        check(read_pasted("epoch=1 w=[]\nepoch=2 w=[]\n"), builtin("and"))


SAVERS = {"npy": np.save, "npz": np.savez, "mat": lambda path, rows: savemat(path, {"history": rows})}


@pytest.mark.parametrize("ending", SAVERS)
def test_a_log_may_be_a_saved_array(ending, tmp_path):
    experiment, path = experiment_of(*POINTS, model="adaline"), tmp_path / f"history.{ending}"
    SAVERS[ending](path, np.array(program(experiment, 3)))
    verdict = check(read_log(path), experiment)
    assert (verdict.matches, verdict.steps) == (True, 15)
