"""What programs print, right and with a slip. The program here shares no code with the engine."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from neuronscope.engine.teaching.checking.judging import check
from neuronscope.engine.teaching.checking.reading import read_log, read_pasted
from neuronscope.engine.teaching.checking.verdict import UndecidedError
from tests.conftest import FILES
from tests.helpers import builtin, experiment_of

LOGS = FILES / "logs"
X, Y = np.array([[2, 1], [-1, 2], [1, -3], [-2, -1], [3, 2.0]]), np.array([1, 0, 1, 0, 0])
MODELS = ["perceptron", "adaline", "logistic"]
RANDOM = 0.41702, 0.72032, 0.30233


def experiment(model="logistic", **settings):
    return experiment_of(X, Y.tolist(), **{"model": model, "rate": 0.05, "epochs": 8} | settings)


def run(model="logistic", slip="", start=(0, 0, 0), epochs=8, order=range(5)):
    steps, p, gradient = [], np.array(start, float), 0

    def output(z):
        return {"perceptron": 1.0 * (z >= 0), "adaline": z, "logistic": 1 / (1 + np.exp(-z))}[model]

    def losses(a, y):
        return -np.log(np.where(y, a, 1 - a)) if model == "logistic" else (y - a) ** 2

    for epoch in range(epochs):
        p, total = np.array(start, float) if slip == "weights-reset" else p, 0
        for place, i in enumerate(order):
            a = output(X[i] @ p[:2] + p[2])
            gradient = (a - Y[i]) * np.append(X[i], 1) + gradient * (slip == "gradients-not-cleared")
            moves = {"weight-not-updated": [1, 0, 1], "bias-not-updated": [1, 1, 0], "no-update": 0}
            p = p - 0.05 * gradient * moves.get(slip, 1)
            total += losses(a, Y[i])
            loss = losses(output(X @ p[:2] + p[2]), Y).mean()
            known = {"epoch": epoch, "i": place, "x": X[i], "y": Y[i], "e": Y[i] - a, "k": len(steps) + 1}
            steps.append(SimpleNamespace(**known, w=p[:2], b=p[2], p=p, loss=loss, total=total))
    return steps


def printed(steps, step=None, before=None, after=None, head="", end=None):
    lines = [head]
    for s in steps:
        lines += [
            form(s) for form, due in ((before, s.i == 0), (step, True), (after, s.i == 4)) if form and due
        ]
    return "\n".join([*lines, end(steps[-1]) if end else ""])


WEIGHTS = {
    "a table under epoch headings": {
        "head": "Training for 8 epochs\nx1 x2  target  error  wt1    wt2    wt0",
        "before": lambda s: f"Epoch {s.epoch + 1}",
        "step": lambda s: f"{s.x[0]} {s.x[1]}  {s.y}  {s.e:.2f}  {s.w[0]:.4f}  {s.w[1]:.4f}  {s.b:.4f}",
        "end": lambda s: (
            f"Final weights:\nwt1 = {s.w[0]:.4f}, wt2 = {s.w[1]:.4f}, wt0 = {s.b:.4f}\n0 AND 1 = 0"
        ),
    },
    "bare, with summaries and a last print": {
        "step": lambda s: f"{s.w.tolist()} {s.b}",
        "after": lambda s: f"에포크 번호={s.epoch}, 학습률=0.050, 오류={s.e**2:.3f}",
        "end": lambda s: f"{s.w.tolist()} {s.b}",
    },
    "Korean, the bias in the array": {
        "before": lambda s: f"epoch= {s.epoch} =========",
        "step": lambda s: f"입력= {s.x} 정답= {s.y} 바뀐 가중치= {s.p}",
        "end": lambda s: "0 0 -> 0\n0 1 -> 0",
    },
    "Korean, the number first": {
        "after": lambda s: f"{s.epoch + 1}번째 에포크 가중치: {s.w}, 편향: {s.b:.5f}"
    },
    "from epoch 0": {
        "after": lambda s: f"epoch={s.epoch}, wt1={s.w[0]:.4f}, wt2={s.w[1]:.4f}, wt0={s.b:.4f}"
    },
    "after epoch": {"after": lambda s: f"Weights after epoch {s.epoch + 1}: {s.w}, Bias: {s.b}"},
    "on the next line": {"after": lambda s: f"Epoch [{s.epoch + 1}/8]\nWeights:\n{s.p[:, None]}"},
    "numbered weights": {"step": lambda s: f"Weight 1: {s.w[0]:.5f} Weight 2: {s.w[1]:.5f} Bias: {s.b:.5f}"},
    "with changes": {"step": lambda s: f"delta w = {s.e * s.x}, new w = {s.w}, b = {s.b}, lr = 0.05"},
    "a counter and bare numbers": {"step": lambda s: f"Iteration {s.k}: {s.w[0]:.5f} {s.w[1]:.5f} {s.b:.5f}"},
    "colours and a clock": {
        "head": "[ training",
        "step": lambda s: (
            f"2024-03-01 10:15:{s.k:02},120 [INFO] \x1b[32mw\x1b[0m={s.w} b=\x1b[1m{s.b}\x1b[0m"
        ),
    },
    "each epoch's last step again": {
        "step": lambda s: f"  x={s.x} w={s.w} b={s.b}",
        "after": lambda s: f"End of epoch {s.epoch + 1}: w={s.w} b={s.b}",
    },
    "a dict": {"step": lambda s: str({"step": s.k, "w": s.w, "b": s.b, "loss": s.loss})},
    "bars": {
        "head": "| Epoch | Loss | w1 | w2 | Bias |\n|---|---|---|---|---|",
        "after": lambda s: f"| {s.epoch + 1} | {s.loss:.4f} | {s.w[0]:.4f} | {s.w[1]:.4f} | {s.b:.4f} |",
        "end": lambda s: "Accuracy: 0.8",
    },
    "decimal commas": {"step": lambda s: f"w1={s.w[0]:.4f} w2={s.w[1]:.4f} b={s.b:.4f}".replace(".", ",")},
    "settings, then the start": {
        "head": "learning rate: 0.05, epochs: 8\nInitial weights: [0. 0.]\nInitial bias: 0",
        "after": lambda s: f"Epoch {s.epoch + 1}: weights = {s.w}, bias = {s.b}",
        "end": lambda s: f"Done.\nweights = {s.w}, bias = {s.b}",
    },
}
LOSSES = {
    "after each epoch": {"after": lambda s: f"Epoch {s.epoch + 1}/8 - loss: {s.loss:.5f} - accuracy: 0.8"},
    "added up": {"after": lambda s: f">epoch={s.epoch}, lrate=0.050, error={s.total:.4f}"},
    "half the mean": {"after": lambda s: f"Cost after iteration {s.epoch}: {s.total / 10:f}"},
    "bare": {"after": lambda s: f"{s.loss}"},
    "numbered": {"after": lambda s: f"{s.epoch + 1} {s.loss}"},
    "a table": {"head": "epoch,loss", "after": lambda s: f"{s.epoch},{s.total / 5}"},
    "with final weights": {
        "after": lambda s: f"에포크 {s.epoch + 1}, 손실: {s.loss:.4f}",
        "end": lambda s: f"학습된 가중치: {s.w}\n학습된 편향: {s.b}\n[0 0] 0\n[0 1] 1",
    },
}
FINALS = {
    "named": {"end": lambda s: f"Final weights: {s.w}\nFinal bias: {s.b}\nInput: [0 1], Output: 1"},
    "bare": {"end": lambda s: f"{s.p}"},
    "plain": {"end": lambda s: f"가중치: {s.w}\n바이어스: {s.b}"},
}
STYLES = {
    f"{kind} {name}": style
    for kind, styles in (("weights", WEIGHTS), ("losses", LOSSES), ("final", FINALS))
    for name, style in styles.items()
}


def verdict_on(text, on, **options):
    return check(read_pasted(text), on, **{"whole_run": True} | options)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *(
            (name, (True, None, None, 40))
            for name in ("loss-only", "final-only", "summary-lines", "powershell", "korean-console")
        ),
        ("colour-code", (False, 21, None, 20)),
        ("too-short", (False, None, None, 1)),
        ("one-weight-still", (False, 2, "weight-not-updated", 1)),
        ("reset-each-epoch", (False, 5, "weights-reset", 4)),
        ("never-updated", (False, 1, "no-update", 0)),
    ],
)
def test_saved_logs(name, expected):
    on = builtin("and", model="logistic", rate=0.5, epochs=10)
    verdict = check(read_log(LOGS / f"{name}.txt"), on, whole_run=True)
    step, cause = (verdict.difference.step, verdict.difference.cause) if verdict.difference else (None, None)
    assert (verdict.matches, step, cause and cause.name, verdict.steps) == expected


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("model", MODELS)
def test_a_right_program_is_right(model, style):
    verdict = verdict_on(printed(run(model), **STYLES[style]), experiment(model))
    assert verdict.matches
    assert verdict.steps == 40 or model == "perceptron"


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "slip", ["bias-not-updated", "weight-not-updated", "weights-reset", "no-update", "gradients-not-cleared"]
)
def test_a_slip_is_named(slip, style):
    text = printed(run(slip=slip), **STYLES[style])
    if style in ("final bare", "final plain") and slip == "no-update":
        with pytest.raises(UndecidedError, match="only the starting weights"):
            verdict_on(text, experiment())
    else:
        assert verdict_on(text, experiment()).difference.cause.name == slip


@pytest.mark.parametrize("style", STYLES)
def test_a_program_that_stops_early_is_incomplete(style):
    verdict = verdict_on(printed(run(epochs=7), **STYLES[style]), experiment())
    assert (verdict.matches, verdict.difference, verdict.steps, verdict.short_of) == (False, None, 35, 40)
    assert verdict_on(printed(run(epochs=7), **STYLES[style]), experiment(), whole_run=False).matches


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("model", MODELS)
def test_an_unknown_start_is_asked_for_and_a_known_one_is_used(model, style):
    text = printed(
        run(model, start=RANDOM),
        **STYLES[style] | {"head": STYLES[style].get("head", "").split("Initial")[0]},
    )
    with pytest.raises(UndecidedError, match="start"):
        verdict_on(text, experiment(model))
    assert verdict_on(text, experiment(model, init=RANDOM), any_start=False).matches
    if style != "losses a table":
        assert verdict_on(
            f"initial weights: {RANDOM[:2]} bias: {RANDOM[2]}\n{text}", experiment(model)
        ).matches


def test_a_slip_is_found_from_an_unknown_start():
    text = printed(run(slip="bias-not-updated", start=RANDOM), **WEIGHTS["a dict"])
    assert verdict_on(text, experiment()).difference.cause.name == "bias-not-updated"


def test_a_slip_that_gives_only_part_of_the_log_is_not_named():
    steps = run(slip="bias-not-updated", epochs=20)
    steps[90].w = steps[90].w + 0.01
    difference = verdict_on(printed(steps, **WEIGHTS["a dict"]), experiment()).difference
    assert (difference.step, difference.cause) == (1, None)


def test_another_shuffle_is_not_called_wrong():
    on = experiment(order="shuffled")
    steps = run(order=[3, 4, 0, 2, 1])
    for style in ("a dict", "after epoch"):
        with pytest.raises(UndecidedError):
            verdict_on(printed(steps, **WEIGHTS[style]), on, any_start=False)


@pytest.mark.parametrize(
    "form", ["{0} {1:.4f}", "{0} 0.05 {1:.4f}", "{0} 0.05 {1:.4f} 0.8", "epoch {0} lr 0.05 loss {1:.4f}"]
)
def test_a_count_a_rate_and_a_loss_are_no_weights(form):
    with pytest.raises(UndecidedError):
        verdict_on("\n".join(form.format(k, 0.9 / k) for k in range(1, 9)), experiment())
    verdict = verdict_on(printed(run(), after=lambda s: form.format(s.epoch + 1, s.loss)), experiment())
    assert (verdict.matches, verdict.compared) == (True, "losses")


def test_losses_that_go_astray():
    steps = run()
    steps[29].loss += 0.01
    difference = verdict_on(printed(steps, **LOSSES["after each epoch"]), experiment()).difference
    assert (difference.step, difference.line, difference.cause) == (30, 7, None)


def test_wrong_final_weights_after_right_losses():
    steps = run()
    steps[-1].b += 0.1
    assert verdict_on(printed(steps, **LOSSES["with final weights"]), experiment()).difference.step == 40


def test_a_bracket_that_never_closes_costs_only_its_own_line():
    lines = printed(run(), step=lambda s: f"step {s.k}: w={s.p}").split("\n")
    lines[20] = "step 20: w=[0.1 0.2"
    assert verdict_on("\n".join(lines), experiment()).difference.line == 21


def test_a_perceptron_may_stop_once_it_has_converged():
    on = builtin("or", rate=1.0, epochs=50)
    rows = ["epoch 1: w=[0 1] b=0", "epoch 2: w=[1 1] b=0", "epoch 3: w=[1 1] b=-1", "epoch 4: w=[1 1] b=-1"]
    assert verdict_on("\n".join(rows), on).matches
    assert verdict_on("\n".join(rows[:2]), on).short_of == 200


def test_every_third_epoch_reaches_the_end_if_no_further_row_is_due():
    steps = [s for s in run() if s.epoch % 3 == 0]
    text = printed(steps, **WEIGHTS["from epoch 0"])
    assert verdict_on(text, experiment()).matches
    assert verdict_on(text, experiment(epochs=10)).short_of == 50


def test_steps_without_an_update_are_rows_too():
    steps = run("perceptron", start=RANDOM)
    for style in WEIGHTS.values():
        log = read_pasted(printed(steps, **style))
        assert len(log.lines) == (40 if "step" in style else 8)


def test_a_list_of_dicts_on_one_line():
    rows = [{"step": s.k, "w": s.w.tolist(), "b": s.b} for s in run()]
    rows[6]["b"] = 0.5
    assert verdict_on(json.dumps(rows), experiment()).difference.step == 7


def test_a_product_with_the_weights_is_no_weights():
    text = printed(run(), step=lambda s: f"np.dot(X, W) : {X @ s.w}\nW : {s.p}")
    assert verdict_on(text, experiment()).matches


def test_plain_floats_may_converge_on_weights_that_the_exact_run_passes():
    verdict = verdict_on("Final weights: [0.2 0.1] bias: -0.2", builtin("and", epochs=10))
    assert (verdict.matches, verdict.steps) == (True, 40)


def test_chaos_is_not_blamed_on_the_program():
    hours, passed, w, b, lines = np.arange(2, 15, 2), np.arange(7) > 2, 0.0, 0.0, []
    for epoch in range(1, 401):
        for x, y in zip(hours, passed, strict=True):
            e = y - (1 + np.tanh((w * x + b) / 2)) / 2
            w, b = w + e * x * 0.3, b + e * 0.3
        lines.append(f"epoch {epoch} w={w} b={b}")
    with pytest.raises(UndecidedError, match="lower rate"):
        verdict_on("\n".join(lines), builtin("study-hours", rate=0.3, epochs=400))


def test_a_start_with_too_few_digits_is_asked_for_in_full():
    steps = run(start=(0.414, 0.724, 0.304))
    text = "initial w=[0.41 0.72] b=0.30\n" + printed(steps, **WEIGHTS["numbered weights"])
    with pytest.raises(UndecidedError, match="in full"):
        verdict_on(text, experiment())


def test_epochs_that_all_end_alike_are_not_taken_for_steps():
    on, text = (
        builtin("xor", model="perceptron", epochs=5),
        "w=[-0.1 0.0] b=-0.1\n" + "w=[-0.1 0.0] b=0.0\n" * 4,
    )
    assert verdict_on(text, on).matches
    assert verdict_on(text, on, per="epoch", whole_run=False).matches
    with pytest.raises(UndecidedError, match="--per"):
        verdict_on(text, on, whole_run=False)


def test_final_weights_with_too_few_digits_prove_nothing():
    with pytest.raises(UndecidedError, match="few digits"):
        verdict_on("final w=[0.00 0.00] b=0.00", builtin("xor", model="logistic", rate=0.001, epochs=3))


@pytest.mark.parametrize(
    "history",
    [
        lambda steps: [s.p.tolist() for s in steps],
        lambda steps: np.array([s.p for s in steps]),
        lambda steps: {
            "w1": [s.w[0] for s in steps],
            "w2": [s.w[1] for s in steps],
            "b": [s.b for s in steps],
        },
        lambda steps: f"costs: {[s.loss for s in steps[4::5]]}",
    ],
)
def test_a_history_printed_at_once(history):
    assert verdict_on(str(history(run())), experiment()).matches
    wrong = verdict_on(str(history(run(slip="bias-not-updated"))), experiment())
    assert wrong.difference.cause.name == "bias-not-updated"


def test_final_weights_of_a_longer_run_get_no_cause():
    with pytest.raises(UndecidedError, match="--epochs"):
        verdict_on(printed(run(epochs=80), **FINALS["named"]), experiment(), whole_run=False)


@pytest.mark.parametrize("model", ["adaline", "logistic"])
def test_an_unknown_start_is_asked_for_when_the_bias_has_fewer_digits(model):
    text = printed(run(model, start=RANDOM), after=lambda s: f"epoch {s.epoch + 1}: w = {s.w}, b = {s.b:.4f}")
    with pytest.raises(UndecidedError, match="start"):
        verdict_on(text, experiment(model))


def test_weights_that_never_move_are_not_blamed_on_the_bias():
    """On OR, a perceptron whose bias alone is frozen would stay at 0 too."""
    text = "\n".join(f"step {step}: w = [0.0 0.0], b = 0.0" for step in range(1, 13))
    assert verdict_on(text, builtin("or", epochs=3)).difference.cause.name == "no-update"
