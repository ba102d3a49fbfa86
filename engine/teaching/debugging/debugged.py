"""A judged program as the views take it: one model's verdict, and its experiment with the recording."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_type_hints

import numpy as np

from neuronscope.engine.arrays import Indices
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.launching.ending import SENTENCES, Ending
from neuronscope.engine.models.declaring import typed
from neuronscope.engine.models.learner import Learner, Model
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.recorded import UNKNOWN, Recorded
from neuronscope.engine.runs.recording import SINGLE
from neuronscope.engine.teaching.debugging.judging import judge
from neuronscope.engine.teaching.debugging.trace import Trace, read_trace
from neuronscope.engine.teaching.debugging.verdict import ROLES, Training, Verdict, gravest

STEPS_TRIED = 3


@dataclass(frozen=True, eq=False)
class Debugged:
    trace: Trace
    verdicts: Sequence[Verdict]  # one for each model, before any correction
    pick: int
    verdict: Verdict  # on the picked model, under the corrections
    corrections: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, trace: Trace, pick: int | None = None, corrections: Mapping[str, Any] = {}) -> "Debugged":
        """Without a pick, the model that most needs a look."""
        verdicts = judge(trace)
        if pick is None or pick not in range(len(verdicts)):
            pick = verdicts.index(gravest(verdicts))
        return cls(trace, verdicts, pick, verdicts[pick]).with_choices(pick, corrections)

    @classmethod
    def unjudged(cls, trace: Trace) -> "Debugged":
        """Its source, variables and output can still be walked through."""
        text = _("Judging was stopped. Run the program again for a verdict.")
        verdict = Verdict("unsure", [_("Cannot tell."), text])
        return cls(trace, [verdict], 0, verdict)

    @classmethod
    def of_recorded(cls, recorded: Recorded) -> "Debugged":
        """Judges the evidence again. Nothing is run."""
        heading, _newline, record = recorded.evidence.partition(b"\n")
        try:
            told = json.loads(heading)
            kinds = get_type_hints(Ending) | {"source": str, "output": str, "pick": int}
            told |= {key: typed(told[key], kind, key) for key, kind in kinds.items()}
            ending = Ending(*(told[key] for key in Ending._fields))
            if ending.kind not in SENTENCES:
                raise KeyError(ending.kind)
            corrections = {
                name: typed(value, str, name) if name in ROLES else SETTINGS[name].checked(value)
                for name, value in dict(told["corrections"]).items()
            }
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
            raise InputError(_("The program's source is missing from this recording, or damaged.")) from error
        trace = read_trace(record, recorded.name, told["source"], told["output"], ending)
        return cls.of(trace, told["pick"], corrections)

    def followed_by(self, trace: Trace) -> "Debugged":
        """The next run keeps the corrections; and the model, unless another needs a look more."""
        new = Debugged.of(trace)
        kept = new.verdicts[self.pick : self.pick + 1]
        stays = kept and (self.corrections or kept[0].word == new.verdict.word)
        return new.with_choices(self.pick if stays else new.pick, self.corrections)

    def with_choices(self, pick: int, corrections: Mapping[str, Any]) -> "Debugged":
        verdict = self.verdicts[pick]
        if corrections:  # they are asked of this model alone
            again = judge(self.trace, corrections, every_model=True)
            verdict = again[pick] if len(again) == len(self.verdicts) else _namesake(verdict, again)
        return Debugged(self.trace, self.verdicts, pick, verdict, corrections)

    @cached_property
    def experiment(self) -> Experiment | None:
        """With its recording; None if the views cannot show the program's model."""
        verdict, training = self.verdict, self.verdict.training
        if not (training and training.experiment and (np.abs(training.weights[0]) <= LARGEST_VALUE).all()):
            return None
        steps, learner = np.asarray(training.steps, np.int64), training.experiment.learner()
        right_until = verdict.difference.step - 1 if verdict.difference else 0
        is_cut_short = self.trace.ending.kind != "finished" and verdict.word == "unsure"
        word = "right" if is_cut_short and not verdict.difference and _agrees(training) else verdict.word
        recorded = Recorded(
            self.trace.name,
            steps,
            np.asarray(training.weights, np.float64),
            _padded(training.rows, learner.batch, len(learner.problem.train)),
            word,
            int(steps[-1]) if word == "right" else right_until,
            self._evidence(),
        )
        if not _can_be_worked(training, learner, recorded.right_until):
            recorded = replace(recorded, rows=np.full((len(steps), 1), UNKNOWN), verdict="unsure")
        return training.experiment.with_recorded(recorded)

    def _evidence(self) -> bytes:
        trace = self.trace
        program = {"source": trace.source, "output": trace.output}
        choices = {"pick": self.pick, "corrections": dict(self.corrections)}
        return json.dumps(program | trace.ending._asdict() | choices).encode() + b"\n" + trace.recorded


def _namesake(verdict: Verdict, others: Sequence[Verdict]) -> Verdict:
    loop = verdict.training and verdict.training.loop
    return gravest([each for each in others if each.training and each.training.loop is loop] or others)


def _agrees(training: Training) -> bool:
    is_checked = np.isfinite(training.expected).all(axis=1)
    theirs, right = training.weights[is_checked], training.expected[is_checked]
    return bool(len(right) and np.abs(theirs - right).max() <= SINGLE * np.abs(right).max())


def _can_be_worked(training: Training, learner: Learner, right_until: int) -> bool:
    """Whether our learner gives the verdict's right numbers. A rule may have a variant that it lacks."""
    is_checked = np.isfinite(training.expected).all(axis=1) & (training.steps > right_until)
    start = Model(learner, learner.start())
    for moment in np.flatnonzero(is_checked)[:STEPS_TRIED].tolist():
        state, rows = start.with_parameters(training.weights[moment - 1]).state, training.rows[moment]
        right = training.expected[moment]
        moved = 0 < len(rows) <= learner.batch and learner.advance(
            state, np.array(rows), learner.new_record()
        )
        if moved and np.abs(learner.parameters(state) - right).max() > SINGLE * np.abs(right).max():
            return False
    return True


def _padded(rows: Sequence[Indices], batch: int, count: int) -> Indices:
    if batch == count:
        return np.zeros((len(rows), 0), np.int64)
    table = np.full((len(rows), batch), UNKNOWN)
    for line, some in zip(table, rows, strict=True):
        if len(some) <= batch and some.max(initial=0) < count:
            line[: len(some)] = some
    return table
