"""What `train` says beside its results: settings for a file before the run, and the window's notice after."""

import argparse
from collections.abc import Mapping
from typing import Any

from neuronscope.commands.experiment_options import as_options, is_particular
from neuronscope.commands.running import note
from neuronscope.engine.analysis.notices import Observer
from neuronscope.engine.analysis.suggestions import Changes, suggest
from neuronscope.engine.i18n import _
from neuronscope.engine.runs import messages
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment, Timeline


def suggested_settings(experiment: Experiment, options: argparse.Namespace) -> Changes:
    if experiment.origin or is_particular(options) or not (suggestion := suggest(experiment)):
        return {}
    is_chosen = "model" not in options and experiment.uses("hidden")  # for pictures
    changes = ({"model": experiment.settings.model} if is_chosen else {}) | suggestion.changes
    note(_("Suggested for this file: {options}").format(options=as_options(changes)))
    undo = _("For the plain defaults, give any training setting, such as --scale none.")
    note(f"{suggestion.reason} {undo}")
    return changes


def print_notice(training: Timeline, moment: Moment, suggested: Changes) -> None:
    notice = Observer(moment).notice(moment, training.curves())
    if moment.status == "diverged" and not notice:  # a notice says so itself
        note(messages.ending(moment))
    if text := notice.text if notice else training.learner.problem.special_case():
        note(text)
    if notice and notice.remedy:
        # A typed setting ends the suggestions, so those must be typed too.
        note(_what_to_type({**suggested, **notice.remedy.changes}))


def _what_to_type(changes: Mapping[str, Any]) -> str:
    if changes.get("bias"):
        return _("Try it without --no-bias.")
    return _("Try: {options}").format(options=as_options(changes))
