"""A built-in lesson never changes the data, the model or a setting without saying so."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest

from neuronscope.engine.models.settings import Settings
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.reading import built_in_lessons
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY

LESSONS = built_in_lessons(VOCABULARY)
# What says so in English, other than quoting the setting itself. Korean quotes the same figures.
WORDS = {
    "data": r"new points|new data|back to|point is gone|start\.points|these irises",
    "model": "perceptron|logistic regression|decision tree|softmax",
    "init": r"start\.w1|start\.b}|from zero|start at 1|random start|back at the start",
    "epochs": r"start\.epoch}",
    "batch": r"all \S* ?samples",
    "order": "shuffled",
    "scale": "scaled",
    "pocket": "pocket",
    "degree": "no powers",
    "activation": "tanh",
    "l2": "penalty",
    "test_size": "test set",
    "validation_size": "validat|single split",
    "folds": "single split",
    "train_rows": r"start\.rows",
}


def changes(before, after):
    """Of the settings that the later model takes, other than those that only choose from new data."""
    names = [name for name in vars(after.settings) if after.uses(name) and name not in ("classes", "steps")]
    changed = {name for name in names if getattr(before.settings, name) != getattr(after.settings, name)}
    return changed | (
        {"data"} if (before.origin, len(before.data)) != (after.origin, len(after.data)) else set()
    )


def unsaid(previous, page):
    start, text = setups.set_up(page.setup), " ".join(page.text.versions["en"].lower().split())
    left = setups.changed(setups.set_up(previous.setup), previous.solution)
    found = changes(left, start)
    if "plain settings" in text:
        found -= {name for name, value in vars(start.settings).items() if value == getattr(Settings(), name)}
    return {
        name
        for name in found
        if f"{{start.{name}}}" not in text and not (name in WORDS and re.search(WORDS[name], text))
    }


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_a_page_names_what_differs_from_the_end_of_the_page_before(lesson):
    found = {page.place: unsaid(previous, page) for previous, page in pairwise(lesson.pages)}
    assert {place: names for place, names in found.items() if names} == {}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_a_task_names_the_settings_that_come_with_its_model(lesson):
    for page in (page for page in lesson.pages if "model" in page.solution):
        start = setups.set_up(page.setup)
        brought = changes(start, setups.changed(start, page.solution)) - page.solution.keys()
        assert brought <= {name.item for name in page.task.names}, page.place


def test_a_silent_change_is_found():
    page = LESSONS[0].pages[1]
    assert unsaid(page, replace(page, setup={**page.setup, "rate": 0.5})) == {"rate"}
