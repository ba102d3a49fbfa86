"""A log of losses, held against each usual way of working out a loss."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.i18n import _
from neuronscope.engine.models.training import tally
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.conclusion import Finding
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.inquiry import Inquiry
from neuronscope.engine.teaching.checking.replays import Replay
from neuronscope.engine.teaching.checking.timings import timings
from neuronscope.engine.teaching.checking.trial import Compared, Trial

WAYS = 20  # of making one number from some samples; see _summaries


class LossTrial(Trial):
    """A loss is taken on the whole set, added up during the epoch, or that of the last step.

    A row agrees if it does so in a way in which all the rows before it did.
    """

    def rows(self, replay: Replay) -> Iterator[Compared]:
        replay = self.begin(replay)
        train, per_epoch = replay.learner.problem.train, replay.learner.steps_per_epoch
        possible = np.ones(3 * WAYS, bool)
        seen: list[tuple[Floats, Indices]] = []  # each step's z and labels, in this epoch
        for count, logged, units in self._logged():
            step, values = self._step(replay, count), np.full(3 * WAYS, np.nan)
            replay.go_to((step - 1) // per_epoch * per_epoch if possible[WAYS:].any() else step)
            while replay.step < step and not replay.has_stopped:
                if replay.step % per_epoch == 0:
                    seen = []
                rows = replay.next_rows()
                seen.append((_sums(replay.next_weights(), train.X[rows]), train.y[rows]))
                replay.go_to(replay.step + 1)
            if replay.has_stopped:
                return
            if possible[:WAYS].any():
                values[:WAYS] = _summaries(replay, _sums(replay.weights, train.X), train.y)
            if seen and possible[WAYS : 2 * WAYS].any():
                values[WAYS : 2 * WAYS] = _summaries(replay, *map(np.concatenate, zip(*seen, strict=True)))
            if seen and possible[2 * WAYS :].any():
                values[2 * WAYS :] = _summaries(replay, *seen[-1])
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
        for timing, layout, start in product(
            timings(self.log, per, self.per_epoch), self.layouts, self.starts
        ):
            if not timing.of_updates:
                is_taken_before = timing.counts[:2].tolist() == [0, self.per_epoch]
                lag = self.per_epoch if is_taken_before else timing.lag
                yield LossTrial(layout, timing._replace(is_stated=True, lag=lag), self.per_epoch, start)

    def _rates(self, trial: Trial) -> list[float]:
        return [self.experiment.settings.rate * factor for factor in (0.1, 10, 0.5, 2)]

    def _notes(self, trial: Trial) -> Iterator[str]:
        yield _("Only the losses are checked. Log the weights too, to check each step.")

    def _doubt(self, finding: Finding) -> str:
        """So many ways are tried that a few digits, or a few counts of mistakes, may agree by chance."""
        trial, _right, rows, _before, difference = finding
        values, units = trial.layout.values[:, 0], trial.layout.precision.units[:, 0]
        are_counts = (values * 2 * len(self.experiment.problem.train) % 1 < 1e-9).all()
        are_counts |= self.rule.jumps
        is_telling = trial.moves() >= 2 or (not are_counts and (np.abs(values) > 500 * units).any())
        if difference is None:
            return "" if is_telling else _(doubts.FEW_DIGITS)
        if not is_telling or (are_counts and not self.brief.knows_start):
            return _(doubts.UNKNOWN_LOSS)
        is_established = trial.moves(rows) >= (3 if are_counts else 1)
        return "" if is_established or (difference.cause and self.total > 2) else _(doubts.UNKNOWN_LOSS)


def _sums(weights: Floats, X: Floats) -> Floats:
    return np.asarray(X @ weights[:-1] + weights[-1], np.float64)


def _summaries(replay: Replay, z: Floats, labels: Indices) -> Floats:
    """The mean, the sum and their halves: of the loss, e², |e|, e and the mistakes."""
    learner = replay.learner
    # A neuron that passes z on gives the model's own output and loss for it.
    passing = np.append(np.zeros(tally.PARAMETERS), [1.0, 0.0])
    response = learner.predict(passing, z.reshape(-1, 1), labels)
    y = learner.targets[labels]
    e = y - response.output
    wrong = (
        y * z <= learner.rule.margin + learner.rule.tolerance
        if learner.rule.error_formula.since
        else response.predicted != labels
    )
    totals = np.array([response.loss, e * e, np.abs(e), e, wrong]).sum(axis=1)
    return np.outer(totals, [1 / len(z), 1, 0.5 / len(z), 0.5]).ravel()
