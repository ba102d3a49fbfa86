"""Sets of experiments that are worth comparing, what differs among them, and how each ends."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.analysis.projection import can_share_plane
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.task import Score
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import models_for
from neuronscope.engine.models.declaring import Setting
from neuronscope.engine.models.settings import BY_NAME, HOLDING_OUT, SETTINGS, WHOLE_SET, Settings
from neuronscope.engine.notation import feature_title, number
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment

THREE_RULES = ("perceptron", "adaline", "logistic")
ABSENT = "–"


class TableRow(NamedTuple):
    title: str
    cells: list[str]


def race(experiment: Experiment) -> list[Experiment]:
    """The three rules, or the models for numbers, on the same rows, each at its suggested rate."""
    shared = ["order", "scale", *HOLDING_OUT] + ["epochs", "steps"] * experiment.uses("epochs")
    kept = {name: getattr(experiment.settings, name) for name in shared}
    if experiment.data.targets:  # these are too unlike to share a length or a scaling
        kept = {"test_size": experiment.settings.test_size}
    return [
        experiment if rule == experiment.settings.model else experiment.with_model(rule).with_settings(**kept)
        for rule in (models_for(experiment.data) if experiment.data.targets else THREE_RULES)
    ]


def sweep(experiment: Experiment) -> list[Experiment]:
    """Four rates, each ten times the last."""
    rate, (lowest, highest) = experiment.settings.rate, SETTINGS["rate"].limits
    rates = [rate if factor == 1 else float(f"{rate * factor:.12g}") for factor in (0.01, 0.1, 1, 10)]
    return [experiment.with_settings(rate=each) for each in rates if lowest <= each <= highest]


def scaled_and_not(experiment: Experiment) -> list[Experiment]:
    return [experiment.with_settings(scale=scale) for scale in ("none", "standard")]


def degrees(experiment: Experiment) -> list[Experiment]:
    """Scaled, so that one rate serves every power."""
    return [experiment.with_settings(degree=degree, terms=(), scale="standard") for degree in (1, 2, 3, 5)]


def batches(experiment: Experiment) -> list[Experiment]:
    """Stochastic, mini-batch and batch gradient descent."""
    rows = len(experiment.problem.train)
    sizes = (1, min(rows // 4, 32), WHOLE_SET) if rows >= 8 else (1, WHOLE_SET)
    return [experiment.with_settings(batch=size, steps=None) for size in sizes]


def differences(experiments: Sequence[Experiment]) -> list[TableRow]:
    """A row for the data and for each setting that differs among the runs to which it applies."""
    rows = []
    if len(set(versions := _data_versions(experiments))) > 1:
        rows.append(TableRow(_("Data"), versions))
    if len(trainers := list(dict.fromkeys(each.recorded for each in experiments))) > 1:
        programs = [each for each in trainers if each]
        names = {
            each: f"{each.name} #{n}" if programs[1:] else each.name for n, each in enumerate(programs, 1)
        }
        cells = [names[each.recorded] if each.recorded else "Neuronscope" for each in experiments]
        rows.append(TableRow(_("Trained by"), cells))
    for name, setting in SETTINGS.items():
        values = [_value(experiment, name) for experiment in experiments]
        if len(set(values) - {ABSENT}) > 1:
            cells = [_cell(each, name, value) for each, value in zip(experiments, values, strict=True)]
            rows.append(TableRow(_(setting.title), cells))
    return rows


def particulars(experiment: Experiment) -> list[TableRow]:
    """Its rate, and the settings that apply to it and are not at their defaults."""
    usual = Settings(model=experiment.settings.model)
    return [
        TableRow(_(setting.title), [_cell(experiment, name, value)])
        for name, setting in SETTINGS.items()
        if name not in BY_NAME
        and (value := _value(experiment, name)) != ABSENT
        and (name == "rate" or value != getattr(usual, name))
    ]


def _data_versions(experiments: Sequence[Experiment]) -> list[str]:
    """Each run's data by name, numbered where the same name stands for different points."""
    sets = [experiment.data for experiment in experiments]
    firsts = [next(i for i, other in enumerate(sets) if _same_points(other, data)) for data in sets]
    names = []
    for data, first in zip(sets, firsts, strict=True):
        namesakes = sorted({i for i in firsts if sets[i].name == data.name})
        names.append(f"{data.name} #{namesakes.index(first) + 1}" if len(namesakes) > 1 else data.name)
    return names


def _same_points(one: Dataset, other: Dataset) -> bool:
    is_alike = one.fills_gaps == other.fills_gaps and np.array_equal(one.y, other.y)
    return one is other or (is_alike and np.array_equal(one.X, other.X, equal_nan=True))


def _value(experiment: Experiment, name: str) -> Any:
    if name == "features":
        return tuple(experiment.data.features[column] for column in experiment.features)
    if name == "classes":
        names = (*experiment.data.classes, _("rest"))
        return tuple(names[label] for label in experiment.classes)
    return getattr(experiment.settings, name) if experiment.uses(name) else ABSENT


def _cell(experiment: Experiment, name: str, value: Any) -> str:
    if name == "model":
        return _(experiment.kind.title)
    if name in BY_NAME:
        return ", ".join(map(feature_title, value))
    return _("default") if value is None else _written(SETTINGS[name].spelt(value), SETTINGS[name])


def _written(value: Any, setting: Setting) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, tuple):
        return ", ".join(_written(each, setting) for each in value) or _("none")
    if isinstance(value, str):
        return _(setting.word(value))
    return f"{value:,}" if isinstance(value, int) else number(value)


def short_names(rows: Sequence[TableRow], count: int) -> list[str]:
    """For a legend: each run by what best tells them apart."""
    if not rows:
        return [""] * count
    title, cells = max(rows, key=lambda row: (len(set(row.cells)), row.title != _("Threshold")))
    if title in (_("Model"), _("Data"), _("Trained by")):
        return cells
    return [_("{setting} {value}").format(setting=title, value=cell) for cell in cells]


def endings(ends: Sequence[Moment | None], *, covers_test: bool = False) -> list[TableRow]:
    """How each run ends. None is a run whose end is not known yet."""
    statuses = {"finished": _("at set length"), "converged": _("converged"), "diverged": _("diverged")}

    def ending(end: Moment) -> str:
        is_cut = end.experiment.recorded and end.status == "finished"
        return _("with the recording") if is_cut else statuses[end.status or "finished"]

    def row(title: str, cell: Callable[[Moment], str]) -> TableRow:
        return TableRow(title, [cell(end) if end else "…" for end in ends])

    titles = dict.fromkeys(_(end.experiment.task.merit_title) for end in ends if end)
    rows = [
        row(_("Ends"), ending),
        row(_("After"), _length),
        row(", ".join(titles) or "…", lambda end: _merit(end.train)),
    ]
    if any(end and end.validation for end in ends):
        rows.append(row(_("On validation"), lambda end: _merit(end.validation)))
    if not covers_test and any(end and end.test for end in ends):
        rows.append(row(_("On test"), lambda end: _merit(end.test)))
    if len({end.model.learner.loss_name for end in ends if end}) < 2:  # or they could not be compared
        rows.append(row(_("Loss"), lambda end: number(end.train.loss) if end.train else ABSENT))
    return rows


def _merit(score: Score | None) -> str:
    return score.merit_figure() if score else ABSENT


def _length(end: Moment) -> str:
    if end.epochs.is_integer() and end.experiment.uses("epochs"):
        return _("epoch {count:,}").format(count=int(end.epochs))
    return _("step {count:,}").format(count=end.step)


def remark(rows: Sequence[TableRow], ends: Sequence[Moment | None]) -> str:
    """What might puzzle in a comparison. The live run comes first."""
    if not rows:
        return _("Nothing differs yet. Change a setting or move a point.")
    if not all(ends):
        return ""
    live, *pinned = filter(None, ends)
    if not all(can_share_plane(end.model.learner.problem, live.model.learner.problem) for end in pinned):
        return _("A run on other features cannot be drawn on this plane.")
    if any(end.epochs > live.epochs for end in pinned):
        return _("The cursor stops where the live run does. Click a letter to make that run live.")
    if [row.title for row in rows] == [_("Rate")] and all(_same_line(live, end) for end in pinned):
        return _("The lines coincide: here the rate only rescales the weights.")
    return ""


def _same_line(first: Moment, second: Moment) -> bool:
    ours, theirs = (end.model.parameters / end.experiment.settings.rate for end in (first, second))
    return (
        first.model.line is not None
        and not first.experiment.data.targets
        and ours.shape == theirs.shape
        and np.allclose(ours, theirs, rtol=1e-9)
    )
