"""A network's worksheet: a row for each number, with its formula, and a column for each step."""

from neuronscope.engine.i18n import _
from neuronscope.engine.models.activations import RELU, SIGMOID
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.notation import number
from neuronscope.engine.teaching.practice import Question
from neuronscope.engine.teaching.sheets import NOT_ASKED, NetworkSheet
from neuronscope.engine.teaching.statement import by_neuron, statement, written


def network_sheet(network: Network, steps: list[Step], data: list[list[str]], **heading: str) -> NetworkSheet:
    stated, batch = statement(network, network.batch), network.batch
    formulas = [written(f"{row.left} {row.body}") for row in stated.sample]
    rows = [_("Step"), *[_("Sample"), *formulas] * batch]
    columns = [rows + [written(f"{row.left} {row.body}") for row in stated.updates]]
    for step in steps:
        answers, column = Question(step).written_answers, [str(step.number)]
        for place, row in enumerate(step.rows.tolist()):
            column += [str(row + 1), *answers[place * len(formulas) : (place + 1) * len(formulas)]]
        column += [NOT_ASKED] * (len(rows) - len(column))  # an epoch's last batch may be short
        columns.append(column + answers[-len(stated.updates) :])
    work = [_("Fill in a column for each step: forward, then back, then the new weights.")]
    work.append(_("Keep four decimals, and more for a small δ or a small move."))
    if SIGMOID in (network.activation, network.output):
        work.append("σ(z) = 1 / (1 + exp(−z)).")
    if network.activation is RELU:
        work.append(_("step(a) is 1 if a > 0, and otherwise 0."))
    first = network.problem.train.take(steps[0].rows[:1])
    outputs = network.evaluate(steps[-1].after.state, first.X, first.y)[1][0]
    question = _("With the final weights, what does the last layer put out for sample {number}?")
    return NetworkSheet(
        **heading,
        data=data,
        steps=list(map(list, zip(*columns, strict=True))),
        given_columns=1,
        tasks=[" ".join(work)],
        closing=(question.format(number=steps[0].rows[0] + 1), ",  ".join(map(number, outputs))),
        start=[
            ",  ".join(f"{written(name)} = {number(value, 2)}" for name, value in neuron)
            for neuron in by_neuron(network, steps[0].before.parameters)
        ],
    )
