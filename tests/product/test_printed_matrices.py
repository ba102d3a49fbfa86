"""A network's matrices, the sums that they unfold into, and its gradient check are true."""

import re

import numpy as np
import pytest

from neuronscope.engine.analysis import gradient_check
from neuronscope.engine.analysis.gradient_check import GradientCheck
from neuronscope.engine.models.network.layout import every_weight
from neuronscope.engine.models.network.sheet import Sheet
from neuronscope.engine.runs.run import Run
from tests.helpers import overlapping, regression_of
from tests.product.shown.expressions import agrees, evaluate, unmarked
from tests.product.shown.matrices import cost_on_paper, proofread_sheet
from tests.product.shown.paper import on_paper
from tests.product.shown.product import steps_of
from tests.product.test_printed_lines import experiments


def steps(experiment, count=2):
    paper = None
    for told, step in zip(steps_of(experiment, count), Run(experiment).steps(count), strict=True):
        paper = on_paper(told, paper)
        yield paper, step.before.learner, step


def networks():
    yield from experiments("network")
    yield from list(experiments("softmax"))[::4]
    X, Y = np.random.default_rng(0).normal(size=(2, 6, 2))
    for settings in ({}, {"half": False, "batch": 3}, {"output_activation": "sigmoid", "freeze_bias": True}):
        yield regression_of(X, Y, model="network", hidden=(2,), **settings)
    yield overlapping(300, 2, model="network", hidden=(2,), batch=0)


def test_every_entry_its_sum_and_each_equation():
    for experiment in networks():
        for paper, network, step in steps(experiment):
            assert proofread_sheet(paper, Sheet(network, step, in_full=step.number == 1))


def test_a_matrix_that_is_not_transposed_fails():
    paper, network, step = next(steps(overlapping(4, 2, model="network", hidden=(2, 2))))
    sheet = Sheet(network, step)
    assert proofread_sheet(paper, sheet)
    turned = next(fold for fold in sheet.folds if fold.phase == "backward-1").equations[0][0]
    turned.entries[:] = map(list, zip(*turned.entries, strict=True))
    with pytest.raises(AssertionError):
        proofread_sheet(paper, sheet)


def test_every_line_of_the_gradient_check():
    verdicts = []
    for experiment in networks():
        for paper, network, step in steps(experiment, 1):
            for place, weight in list(enumerate(every_weight(network.sizes)))[
                :: network.net.parameters // 4 + 1
            ]:
                check = GradientCheck(network, step, weight)
                verdicts.append(check.result.verdict)
                nudge, (up, down, *slopes, chain) = check.result.nudge, check.section.rows
                low, own, high = (cost_on_paper(paper, place, by * nudge) for by in (-1, 0, 1))
                assert agrees(own, paper.values["J"])
                for row, sign, cost in ((up, "+", high), (down, "−", low)):
                    by, shown = re.fullmatch(rf"\[J\]\(\S+ [{sign}] (\S+)\) = (\S+)", row.body).groups()
                    assert agrees(evaluate(by, {}), nudge)
                    assert agrees(evaluate(shown, {}), cost)
                truths = [(high - low) / 2] if len(slopes) == 1 else [own - low, high - own]
                for row, truth in zip(slopes, np.array(truths) / nudge, strict=True):
                    for text in (row.body, row.result[2:]):
                        printed, lost = evaluate(text, {}), 1e-14 * max(own, 1) / nudge
                        assert printed.low - lost <= truth <= printed.high + lost
                assert unmarked(chain.body) == f"{{∂J/∂{paper.names[place]}}}"
                if paper.is_trained[place]:
                    assert agrees(evaluate(chain.result[2:], {}), paper.g[place])
                if check.result.verdict == gradient_check.AGREES:
                    assert check.result.chain == pytest.approx(truths[0] / nudge, rel=1e-3, abs=1e-9)
                elif check.result.verdict != gradient_check.TOO_FINE:
                    assert abs(truths[0] - truths[1]) / nudge > 1e-6
    assert verdicts.count(gradient_check.AGREES) > 0.75 * len(verdicts)
    assert verdicts.count(gradient_check.TOO_FINE) < 0.03 * len(verdicts)
