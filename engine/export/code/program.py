"""Puts a program together, as a script or a notebook. Run on its own, it leaves the trained `model`."""

import json
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from neuronscope.engine.analysis.peers.table import PEERS, PEERS_FOR_NUMBERS, peers_of
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.export.code import network, neuron, trees
from neuronscope.engine.export.code.data import data_source
from neuronscope.engine.export.code.plots import plot_cells
from neuronscope.engine.export.code.predictor import predictor_source
from neuronscope.engine.export.code.stepwise import WIDTH, Program
from neuronscope.engine.files import Format, write_bytes, writer_for
from neuronscope.engine.i18n import N_, untranslated
from neuronscope.engine.literals import indented
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.runs.timeline import Moment

# What writes each family's training. Any other family shows its predictor.
WRITERS: dict[type, Callable[[Any, Moment], Program]] = {
    Neuron: neuron.write,
    Network: network.write,
    Trees: trees.write,
}


class Cell(NamedTuple):
    title: str
    source: str


def cells(moment: Moment, *, brief: bool = False, plots: bool = False) -> list[Cell]:
    """The training that leads to this moment. `brief` leaves out most of the data."""
    learner = moment.model.learner
    if not (write := next((write for family, write in WRITERS.items() if learner.able(family)), None)):
        return [Cell("The model", predictor_source(moment))]
    program, problem = write(learner, moment), learner.problem
    report = [f'print("{name} =", model.{name})' for name in program.shown]
    for name in problem.parts:
        title, suffix = ("training", "") if name == "train" else (name, f"_{name}")
        report.append(problem.task.code.report.format(X=f"X{suffix}", y=f"y{suffix}", title=title))
    return [
        Cell("The model", f"import numpy as np\n\n{program.definition}"),
        Cell("The data", data_source(problem, brief=brief)),
        Cell("Training", "\n".join([program.training, "", *report])),
        *(map(Cell._make, plot_cells(moment, program)) if plots else ()),
        *_equivalent(moment, program),
    ]


def _equivalent(moment: Moment, program: Program) -> list[Cell]:
    train, classes = moment.model.learner.problem.train, moment.experiment.task.able(Classification)
    has_equivalent = moment.experiment.settings.model in (PEERS if classes else PEERS_FOR_NUMBERS)
    if not (program.needs_equivalent and has_equivalent and len(train)):
        return []
    if classes and train.y.min() == train.y.max():
        return []
    with untranslated():
        call = peers_of(moment.experiment)[0].call(moment.experiment, moment.step)
    remarks = [
        line
        for text in call.differences
        for line in textwrap.wrap(text, WIDTH, initial_indent="# ", subsequent_indent="# ")
    ]
    shown = "peer.coefs_, peer.intercepts_" if program.start else "peer.coef_, peer.intercept_"
    steps = [program.start if call.layers else "", call.source(WIDTH - 4), f'print("scikit-learn:", {shown})']
    fitting = "\n".join(filter(None, steps))
    lines = [
        *remarks,
        f"try:\n    from sklearn import {call.module}",
        'except ImportError:\n    print("scikit-learn is not installed.")',
        f"else:\n{indented(fitting)}",
    ]
    return [Cell("The same in scikit-learn", "\n".join(lines))]


def script(moment: Moment, *, brief: bool = False) -> str:
    return _as_script(cells(moment, brief=brief))


def _as_script(parts: list[Cell]) -> str:
    return "\n\n\n".join(f"# --- {title} ---\n{source}" for title, source in parts) + "\n"


def _as_notebook(parts: list[Cell]) -> str:
    entries: list[dict[str, Any]] = []
    for title, source in parts:
        entries.append({"cell_type": "markdown", "source": [f"## {title}"]})
        lines = source.splitlines(keepends=True)
        entries.append({"cell_type": "code", "execution_count": None, "outputs": [], "source": lines})
    content = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        },
        "cells": [{"id": f"cell-{place}", "metadata": {}} | entry for place, entry in enumerate(entries)],
    }
    return json.dumps(content, indent=1) + "\n"


FORMATS = {
    ".py": Format(N_("Python script"), _as_script),
    ".ipynb": Format(N_("Jupyter notebook"), _as_notebook),
}


def export_code(moment: Moment, path: Path) -> None:
    write = writer_for(path, FORMATS)
    write_bytes(path, write(cells(moment, plots=write is _as_notebook)).encode())
