"""What the programs of all models that learn step by step have in common: the loop over the rows."""

from typing import NamedTuple

from neuronscope.engine.literals import indented
from neuronscope.engine.models.learner import Learner

WIDTH = 56  # the window shows about this many letters


class Program(NamedTuple):
    definition: str
    training: str  # leaves `model`
    shown: tuple[str, ...] = ()  # the model's attributes that are printed
    start: str = ""  # leaves an untrained `start`
    needs_equivalent: bool = True
    loss: str = ""  # returns the mean loss of `model` on X and y, where its predictions do not tell


def method(signature: str, *lines: str) -> str:
    return indented(f"def {signature}:\n" + indented("\n".join(filter(None, lines))))


def class_source(name: str, *methods: str) -> str:
    return f"class {name}:\n" + "\n\n".join(filter(None, methods))


def fit_method(learner: Learner, steps: int) -> str:
    """Calls `step` for each sample, or each batch. It counts epochs, unless it must stop within one."""
    shuffled, is_whole = learner.settings.order == "shuffled", steps % learner.steps_per_epoch == 0
    order = "random.permutation(len(X))" if shuffled else "range(len(X))"
    if learner.batch == 1:
        epoch = [f"for i in {order}:", "    self.step(X[i], y[i])"]
    elif learner.steps_per_epoch == 1 and not shuffled:
        epoch = ["self.step(X, y)"]
    else:
        epoch = [
            f"order = {order.replace('range', 'np.arange')}",
            f"for first in range(0, len(X), {learner.batch}):",
            f"    rows = order[first : first + {learner.batch}]",
            "    self.step(X[rows], y[rows])",
        ]
    if learner.settings.pocket:
        margin, _step, arguments = epoch.pop().partition("self.step")
        epoch += [f"{margin}if np.any(self.step{arguments}):", f"{margin}    self.fill_pocket(X, y)"]
    if not is_whole:
        epoch += ["    steps -= 1", "    if steps == 0:", "        return"]
    return method(
        f"fit(self, X, y, {'epochs' if is_whole else 'steps'})",
        f"random = np.random.RandomState({learner.settings.seed})" if shuffled else "",
        "self.fill_pocket(X, y)" if learner.settings.pocket else "",
        "for epoch in range(epochs):" if is_whole else "while True:",
        indented("\n".join(epoch)),
    )


def training_source(name: str, learner: Learner, steps: int, targets: str = "y") -> str:
    epochs, rest = divmod(steps, learner.steps_per_epoch)
    length = f"steps={steps}" if rest else f"epochs={epochs}"
    return f"model = {name}(rate={learner.settings.rate!r})\nmodel.fit(X, {targets}, {length})"
