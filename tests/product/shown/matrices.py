"""Holds a network's matrices against the step on paper."""

import re

import numpy as np

from neuronscope.engine.notation import Section
from tests.product.shown.expressions import agrees, evaluate, unmarked
from tests.product.shown.paper import ACTIVATIONS, snapped
from tests.product.shown.proofreader import Proofreader


def proofread_sheet(paper, sheet):
    """Returns how many entries it read."""
    blocks = []
    for fold in sheet.folds:
        phase = "prediction" if fold.phase == "loss" else fold.phase  # which it begins with
        Proofreader(paper).read([Section(phase, fold.title, fold.rows)])
        for equation in fold.equations:
            blocks += [part for part in equation if not isinstance(part, str)]
            _check_equation(paper, equation)
    entries = {entry for block in blocks for row in block.entries for entry in row}
    for quantity, text in entries:
        assert agrees(evaluate(text, {}), _truth(paper, quantity)), (quantity, text)
        _check_unfolded(paper, sheet, quantity)
    for block in blocks:
        _check_caption(block)
    return len(entries)


def _place(paper, quantity):
    earlier = sum(layer.size for layer in paper.layers[: quantity.layer - 1])
    return earlier + quantity.neuron * paper.layers[quantity.layer - 1].shape[1] + quantity.source


def _each_sample(paper, quantity):
    """Its gradient."""
    _kind, layer, k, j, _sample = quantity
    inputs = np.column_stack([paper.outputs[layer - 1], np.ones(paper.size)])
    return paper.delta[layer - 1][:, k] * inputs[:, j]


def _truth(paper, quantity):
    kind, layer, k, _j, sample = quantity
    if sample:
        return _each_sample(paper, quantity)[sample - 1]
    if quantity.weight:
        return {"w": paper.old, "∇": paper.gradient, "new": paper.new}[kind][_place(paper, quantity)]
    if kind in ("a", "y"):
        return paper.outputs[layer][-1, k] if kind == "a" else paper.y[k]
    return {"z": paper.zs, "δ": paper.delta, "slope": paper.slopes}[kind][layer - 1][-1, k]


def _check_caption(block):
    """The symbol that a caption begins with is that of its entries."""
    kind, layer, _k, _j, sample = block.entries[0][0].quantity
    letters = {
        "w": r"\[[Wb]\]",
        "∇": r"\[∇\]\[[Wb]\]",
        "new": r"(new \[[Wb]\]|\[[Wb]\](?=.* − ))",
        "slope": "∂",
    }
    expected = f"sample {sample}" if sample else r"\[x\]" if layer == 0 else letters.get(kind, rf"\[{kind}\]")
    found = re.match(rf"{expected}(?:\[\^\((?P<layer>\d)\)\])?", block.caption)
    assert found, block.caption
    assert found["layer"] in (None, str(layer))


def _check_unfolded(paper, sheet, quantity):
    rows, truth = sheet.unfolded(quantity), _truth(paper, quantity)
    if quantity.kind not in ("∇", "y"):
        Proofreader(paper).read([Section("", "", rows)])
        assert agrees(evaluate(rows[-1].result[2:], {}), truth)
        return
    (row,) = rows
    if quantity.kind == "∇":
        assert unmarked(row.left) == f"{{∇}}{{{paper.names[_place(paper, quantity)]}}}"
    left_out = _each_sample(paper, quantity)[: -row.body.count("·")].sum() if "…" in row.body else 0
    for part in unmarked(f" {row.body} {row.result}").split(" = ")[1:]:
        assert agrees(evaluate(part, paper.values | {"…": left_out}), truth), row


def _check_equation(paper, equation):
    """As matrices, where nothing is left out of them."""
    blocks = [part for part in equation if not isinstance(part, str)]
    if "=" not in equation or "…" in equation or any(block.has_more_columns for block in blocks):
        return
    matrices, text = [], ""
    for part in equation:
        if isinstance(part, str):
            text += part.replace("−", "-").replace("·", "*").replace("⊙", "*")
        else:
            text += "@" * text.endswith("]") + f"m[{len(matrices)}]"
            matrices.append(
                np.array([[_truth(paper, each.quantity) for each in row] for row in part.entries])
            )
    left, right = (eval(side, {"m": matrices}) for side in text.split("="))
    np.testing.assert_allclose(left, right, atol=1e-8, err_msg=text)


def cost_on_paper(paper, place, nudge):
    settings, rest, a, weights = paper.settings, paper.told.old.copy(), paper.X, []
    rest[place] += nudge
    for shape in (layer.shape for layer in paper.layers):
        layer, rest = rest[: np.prod(shape)].reshape(shape), rest[np.prod(shape) :]
        z = a @ layer[:, :-1].T + layer[:, -1]
        z = snapped(z, 0) if settings.activation == "step" else z
        a = ACTIVATIONS[settings.activation if len(rest) else paper.last][0](z)
        weights += layer[:, :-1].ravel().tolist()
    if paper.is_squared:
        loss = (paper.Y - a) ** 2 / (1 + settings.half)
    elif z.shape[1] > 1:
        loss = paper.Y * (np.logaddexp.reduce(z, axis=1, keepdims=True) - z)
    else:
        loss = np.logaddexp(0, (1 - 2 * paper.Y) * z)
    penalty = settings.l2 / 2 * np.sum(np.square(weights)) + settings.l1 * np.abs(weights).sum()
    return loss.sum() / (1 if settings.reduce == "sum" else paper.size) + penalty
