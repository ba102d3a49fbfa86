import math

import pytest

from neuronscope.engine.analysis.chain import PHASES, Chain
from neuronscope.engine.notation import plain
from neuronscope.engine.runs.run import Run
from tests.helpers import experiment_of, overlapping


def chain_of(experiment):
    run = Run(experiment)
    return Chain(run.learner, run.at(1).last)


def slope(function, at):
    return (function(at + 1e-6) - function(at - 1e-6)) / 2e-6


@pytest.mark.parametrize("y", [0, 1])
@pytest.mark.parametrize(
    ("rule", "activation", "loss"),
    [
        ({"model": "logistic"}, lambda z: 1 / (1 + math.exp(-z)), lambda y, a: -math.log(a if y else 1 - a)),
        ({"model": "adaline"}, lambda z: z, lambda y, a: (y - a) ** 2 / 2),
        ({"model": "svm"}, lambda z: z, lambda y, a: max(0, 1 - (2 * y - 1) * a)),
        (
            {"model": "logistic", "loss": "squared"},
            lambda z: 1 / (1 + math.exp(-z)),
            lambda y, a: (y - a) ** 2 / 2,
        ),
    ],
)
def test_each_link_is_a_true_derivative_and_their_product_is_the_step(rule, activation, loss, y):
    chain = chain_of(experiment_of([[3, -2]], [y], init=(0.4, 0.1, -0.3), **rule))
    assert chain.by_output == pytest.approx(slope(lambda a: loss(y, a), activation(0.7)))
    assert chain.by_sum == pytest.approx(slope(activation, 0.7))
    for link in chain.links:
        assert chain.by_weight(link) == pytest.approx(chain.by_output * chain.by_sum * link.x)
        assert link.new == pytest.approx(link.old - 0.1 * chain.by_weight(link))


def test_the_example_of_jurafsky_and_martin():
    chain = chain_of(experiment_of([[3, 2]], [1], model="logistic"))
    assert plain(chain.formulas("by-weight")[1]) == "= −2 · 0.25 · 3 = −1.5"


def test_the_step_stops_the_chain_and_the_weights_still_move():
    chain = chain_of(experiment_of([[3, 2]], [0]))
    assert (chain.by_sum, chain.by_weight(chain.followed)) == (0, 0)
    assert chain.followed.new == pytest.approx(-0.3)


def test_a_saturated_sigmoid_is_written_without_infinity():
    chain = chain_of(experiment_of([[1000]], [0], model="logistic", init=(5, 0)))
    assert plain(chain.formulas("by-weight")[1]) == "= exp(5000) · exp(−5000) · 1000 = 1000"


def test_many_inputs_show_their_largest_terms():
    chain = chain_of(experiment_of([[1, -9, 2, 8, 7]], [1], init="ones"))
    assert [plain(link.weight) for link in chain.links] == ["w₂", "w₄", "w₅", "b"]
    assert chain.hidden_inputs == 2


def test_every_phase_has_its_section_of_the_arithmetic():
    sections = Run(overlapping(4, 2)).at(1).last.explain(in_full=True).sections
    assert {phase.section for phase in PHASES} <= {section.phase for section in sections}


def test_a_sample_on_the_margin_has_no_hinge_loss():
    chain = chain_of(experiment_of([[1, 1]], [1], model="svm", init=(0.7, 0.2, 0.1)))
    assert (chain.z, chain.loss) == (1, 0)
