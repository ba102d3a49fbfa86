"""A log of losses, held against each usual way of working out a loss."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.problem import Part
from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.training import tally
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.conclusion import Finding
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.inquiry import Inquiry
from neuronscope.engine.teaching.checking.replays import Replay
from neuronscope.engine.teaching.checking.timings import timings
from neuronscope.engine.teaching.checking.trial import Compared, Trial

WAYS = 57  # of making one number from some samples; see _summaries

FirstEpochs = dict[tuple[Replay, bytes], tuple[Replay, list[Floats]]]  # by program and start


@dataclass(frozen=True, eq=False)
class LossTrial(Trial):
    """A loss is taken on the whole set, added up during the epoch, or that of the last step.

    A row agrees if it does so in a way in which all the rows before it did.
    """

    # Shared by the readings, as most programs fail each of them after one epoch.
    first_epochs: FirstEpochs = field(default_factory=dict)

    def _set_out(self, program: Replay) -> tuple[Replay, list[Floats]]:
        """From the start, or from the end of its first epoch if no row comes sooner."""
        replay, per_epoch = self.begin(program), program.learner.steps_per_epoch
        if replay.step or not per_epoch <= self._step(replay, int(self.timing.counts[0])) < 2 * per_epoch:
            return replay, []
        if (key := (program, replay.weights.tobytes())) not in self.first_epochs:
            self.first_epochs[key] = replay, _added_up(replay, per_epoch, [])
        replay, seen = self.first_epochs[key]
        return replay.forked(), list(seen)

    def rows(self, replay: Replay) -> Iterator[Compared]:
        replay, seen = self._set_out(replay)
        train, per_epoch = replay.learner.problem.train, replay.learner.steps_per_epoch
        possible = np.ones(3 * WAYS, bool)
        for count, logged, units in self._logged():
            step, values = self._step(replay, count), np.full(3 * WAYS, np.nan)
            replay.go_to((step - 1) // per_epoch * per_epoch if possible[WAYS:].any() else step)
            seen = _added_up(replay, step, seen)
            if replay.has_stopped:
                return
            if possible[:WAYS].any():
                values[:WAYS] = _summaries(replay, [_totals(replay, replay.weights, train)])
            if seen and possible[WAYS : 2 * WAYS].any():
                values[WAYS : 2 * WAYS] = _summaries(replay, seen)
            if seen and possible[2 * WAYS :].any():
                values[2 * WAYS :] = _summaries(replay, seen[-1:])
            drift = self.drift(replay, max(1.0, *np.nan_to_num(np.abs(logged), posinf=0)))
            fits = possible & agrees(logged, values, units, drift)
            possible = fits if fits.any() else possible
            yield Compared(replay.step, values[[possible.argmax()]], np.array([fits.any()]))

    def around(self, replay: Replay, rows: int) -> tuple[Compared, Compared | None]:
        before, differing = super().around(replay, rows)
        return before if rows else before._replace(weights=np.full(1, np.nan)), differing

    def still(self, replay: Replay) -> tuple[int, ...]:
        return ()


class LossInquiry(Inquiry):
    compared = "losses"

    def _trials(self) -> Iterator[Trial]:
        # Unless the log numbers its steps, a loss is far likelier to be an epoch's.
        per = self.brief.per if self.log.named("step") or self.log.named("sample") else "epoch"
        readings = timings(self.log, per, self.loop.replay.learner)
        known: FirstEpochs = {}
        for timing, layout, start in product(readings, self.layouts, self.starts):
            if not timing.of_updates:
                is_taken_before = timing.counts[:2].tolist() == [0, self.per_epoch]
                lag = self.per_epoch if is_taken_before else timing.lag
                yield LossTrial(
                    layout, timing._replace(is_stated=True, lag=lag), self.per_epoch, start, known
                )

    def _rates(self, trial: Trial) -> list[float]:
        return [self.experiment.settings.rate * factor for factor in (0.1, 10, 0.5, 2)]

    def _notes(self, trial: Trial) -> Iterator[str]:
        yield _("Only the losses are checked. Log the weights too, to check each step.")

    def _doubt(self, finding: Finding) -> str:
        """So many ways are tried that a few digits, or a few counts of mistakes, may agree by chance."""
        trial, _right, rows, _before, difference = finding
        values, units = trial.layout.values[:, 0], trial.layout.precision.units[:, 0]
        are_counts = (values * 2 * len(self.experiment.problem.train) % 1 < 1e-9).all()
        are_counts |= self.jumps
        is_telling = trial.moves() >= 2 or (not are_counts and (np.abs(values) > 500 * units).any())
        if difference is None:
            return "" if is_telling else _(doubts.FEW_DIGITS)
        if not is_telling or (are_counts and not self.brief.knows_start):
            return _(doubts.UNKNOWN_LOSS)
        is_established = trial.moves(rows) >= (3 if are_counts else 1)
        return "" if is_established or (difference.cause and self.total > 2) else _(doubts.UNKNOWN_LOSS)


def _added_up(replay: Replay, step: int, seen: list[Floats]) -> list[Floats]:
    """Takes it to `step`. `seen`, and the result, hold the totals of each step of its latest epoch."""
    train = replay.learner.problem.train
    while replay.step < step and not replay.has_stopped:
        if replay.step % replay.learner.steps_per_epoch == 0:
            seen = []
        seen.append(_totals(replay, replay.next_weights(), train.take(replay.next_rows())))
        replay.go_to(replay.step + 1)
    return seen


def _totals(replay: Replay, weights: Floats, part: Part) -> Floats:
    """Over these rows: the loss, e², |e|, e and the mistakes; then the rows, and the weights' penalty."""
    learner, weights = replay.learner, weights.astype(np.float64)
    learner.get_ready_for(len(part))
    if neuron := replay.neuron:
        # A neuron that passes z on gives the model's own output and loss for it.
        z, y = part.X @ weights[:-1] + weights[-1], neuron.targets_of(part.y)
        response = neuron.predict(np.append(np.zeros(tally.PARAMETERS), [1.0, 0.0]), z.reshape(-1, 1), part.y)
        loss, e, wrong = response.loss, y - response.output, response.predicted != part.y
        if neuron.rule.error_formula.since:
            wrong = y * z <= neuron.rule.margin + neuron.rule.tolerance
        penalty = neuron.loop.descent.penalty(weights[:-1])
    else:
        network = learner.able(Network)
        assert network
        z, a, loss = network.evaluate(np.append(np.zeros(tally.PARAMETERS), weights), part.X, part.y)
        e, wrong = network.targets_of(part.y) - a, learner.task.decide(z, a) != part.y
        penalty = network.net.descent.penalty(network.without_biases(weights))
    mistakes = wrong.sum() if learner.task.able(Classification) else np.nan
    return np.array([loss.sum(), (e * e).sum(), np.abs(e).sum(), e.sum(), mistakes, len(part), penalty])


def _summaries(replay: Replay, steps: list[Floats]) -> Floats:
    """Each total as a mean, a sum, a mean over the outputs too, and their halves.

    Then the loss with its penalty, and the root of the mean squared error.
    """
    *totals, rows, penalty = np.sum(steps, axis=0)
    network = replay.learner.able(Network)
    cells = rows * (network.outputs if network else 1)
    plain = np.outer(totals, [1 / rows, 1, 0.5 / rows, 0.5, 1 / cells, 0.5 / cells])
    penalties = np.array([1, 2, 1 / rows, 2 / rows]) * penalty / len(steps)
    with_penalty = np.add.outer(penalties, plain[0]).ravel()
    return np.concatenate([plain.ravel(), with_penalty, np.sqrt(plain[1, [0, 1, 4]])])
