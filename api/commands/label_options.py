"""The options that say what a file's label is, and whether it holds classes or numbers."""

import argparse
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from neuronscope.engine.data import tables
from neuronscope.engine.data.tables import CLASSIFICATION, REGRESSION
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import model_kind

ABOUT_CLASSES = {"convention", "tie", "threshold", "pocket"}  # settings


def roles_from(
    table: tables.Table, options: argparse.Namespace, given: Mapping[str, Any], listed: list[str]
) -> tables.Roles:
    """`listed` is --label, divided at its commas."""
    label = options.label
    if len(listed) > 1:
        label = listed
        with suppress(InputError):  # a name may hold a comma
            label = [table.column(options.label).name]
    task = options.task or _implied_task(options, given)
    if task == REGRESSION and (options.classes or options.split_at is not None):
        raise InputError(_("Regression has no classes. Leave out --classes and --split-at."))
    roles = tables.guess_roles(table, label, options.features, None if options.split_at is not None else task)
    if options.split_at is not None:
        return replace(roles, task=CLASSIFICATION, split_at=options.split_at)
    # A model that takes many classes can learn each of a few grades.
    takes_many = "model" in given and model_kind(given["model"]).most_classes > 2
    if not task and takes_many and not roles.more_labels:
        as_classes = tables.guess_roles(table, label, options.features, CLASSIFICATION)
        if as_classes.label == roles.label and tables.holds(table.column(roles.label)) <= tables.Holds.GRADES:
            return as_classes
    return roles


def _implied_task(options: argparse.Namespace, given: Mapping[str, Any]) -> str | None:
    """None where the options suit either. Adaline does: on numbers it is linear regression."""
    kind = model_kind(given["model"]) if "model" in given else None
    if kind and not kind.classes:
        return REGRESSION
    if kind and not (kind.most_targets or kind.twin):
        return CLASSIFICATION
    if options.classes or options.split_at is not None or given.keys() & ABOUT_CLASSES:
        return CLASSIFICATION
    return REGRESSION if "output_activation" in given else None
