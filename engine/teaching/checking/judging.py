"""Judges a log by the best that it holds: rows of weights, or else losses and final weights."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.final_weights import FinalInquiry
from neuronscope.engine.teaching.checking.inquiry import Brief
from neuronscope.engine.teaching.checking.layouts import Layout, layouts, loss_layouts, no_weights
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.losses import LossInquiry
from neuronscope.engine.teaching.checking.names import COUNTERS
from neuronscope.engine.teaching.checking.network_layouts import network_layouts, no_layers
from neuronscope.engine.teaching.checking.summary import with_summary
from neuronscope.engine.teaching.checking.trial import Start
from neuronscope.engine.teaching.checking.verdict import UndecidedError, Verdict
from neuronscope.engine.teaching.checking.weight_rows import WeightsInquiry
from neuronscope.engine.teaching.methods import has_layers

PERS = ("step", "epoch")


def obstacle(experiment: Experiment) -> str:
    if not (experiment.kind.rule or has_layers(experiment)):
        return _("Trees and forests have no weights to log, so their programs cannot be checked.")
    if has_layers(experiment) and experiment.settings.activation == "step" and experiment.uses("activation"):
        return _("A network of steps does not learn, so there is no training to check.")
    return "" if len(experiment.problem.train) else _("There are no points to learn from yet.")


def check(
    log: Log,
    experiment: Experiment,
    per: str = "step",
    *,
    any_start: bool = True,
    whole_run: bool = False,
) -> Verdict:
    """Raises UndecidedError if the log cannot tell.

    `any_start` lets the log begin from weights of its own. With `whole_run`, it must reach the
    experiment's last step.
    """
    if reason := obstacle(experiment):
        raise InputError(reason)
    starts = (
        [Start.of(each, line=log.start.lines[0]) for each in _layouts(log.start, experiment)]
        if log.start
        else []
    )
    length = experiment.learner().length if whole_run else None
    knows_start = bool(starts) or not any_start or isinstance(experiment.settings.init, tuple)
    with np.errstate(all="ignore"):
        return _judged(log, Brief(experiment, per, length, starts, any_start, knows_start))


def _judged(log: Log, brief: Brief) -> Verdict:
    experiment = brief.experiment
    network = experiment.learner().able(Network)
    weights = _layouts(log, experiment)
    is_lone = len(log.lines) == 1 and not any(map(log.named, COUNTERS))
    if is_lone and log.named("loss") and all(layout.is_guess for layout in weights):
        weights, is_lone = [], False  # a loss by name is surer than numbers that might be weights
    final = log.final or (log if is_lone else None)
    final = final if final and _layouts(final, experiment) else None
    doubt = None
    if weights and not is_lone:
        try:
            return _with_summary(WeightsInquiry(log, weights, brief), final)
        except UndecidedError as error:
            if not weights[0].is_guess:
                raise
            doubt = error
    by_losses = None
    if losses := loss_layouts(log.losses or log) if log.losses or not is_lone else []:
        try:
            by_losses = LossInquiry(log.losses or log, losses, brief).verdict()
        except UndecidedError as error:
            doubt = doubt or error
    if final:
        return _by_final(final, by_losses, brief, is_labelled=final is not log or bool(log.losses))
    if by_losses:
        return by_losses
    if brief.starts and not doubt:
        raise UndecidedError(_(doubts.ONLY_START).format(name=log.name))
    raise doubt or (
        no_layers(log, network) if network else no_weights(log, len(experiment.problem.input_names))
    )


def _layouts(log: Log, experiment: Experiment) -> list[Layout]:
    network = experiment.learner().able(Network)
    return network_layouts(log, network) if network else layouts(log, experiment.problem.input_names)


def _final_verdict(final: Log, brief: Brief, *, is_labelled: bool = True) -> Verdict:
    columns = _layouts(final, brief.experiment)
    return FinalInquiry(final, columns, brief, is_labelled=is_labelled).verdict()


def _with_summary(inquiry: WeightsInquiry, final: Log | None) -> Verdict:
    """Final weights can show that a run went on to its end after the last row, or that it ends wrongly."""
    verdict, brief = inquiry.verdict(), inquiry.brief
    if final is None or verdict.difference:
        return verdict
    with suppress(UndecidedError):
        if verdict.short_of and (ending := _final_verdict(final, brief)).matches:
            return replace(verdict, rows=verdict.rows + 1, steps=ending.steps, short_of=None)
    columns = _layouts(final, brief.experiment)
    if verdict.matches and (checked := with_summary(verdict, inquiry, columns, final.lines[0])):
        return checked
    text = _("Line {line:,} is a summary, and is not checked.").format(line=final.lines[0])
    return replace(verdict, notes=(*verdict.notes, text))


def _by_final(final: Log, by_losses: Verdict | None, brief: Brief, *, is_labelled: bool) -> Verdict:
    if by_losses and by_losses.difference:
        return by_losses
    if by_losses:
        brief = brief._replace(likely_length=by_losses.steps, knows_start=True)
    verdict = _final_verdict(final, brief, is_labelled=is_labelled)
    if by_losses and verdict.difference:
        # The right method gave the losses, so no slip gives the whole log.
        return replace(verdict, rows=by_losses.rows, difference=verdict.difference._replace(cause=None))
    return replace(verdict, rows=verdict.rows + by_losses.rows) if by_losses else verdict
