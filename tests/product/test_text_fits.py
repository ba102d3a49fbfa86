"""No text is clipped, cut short or overlapped, in the states that the contact sheets show.

A spread of them is walked. EVERY_STATE=1 walks them all.
"""

import os
from itertools import groupby

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QLabel, QScrollArea, QToolButton, QWidget

from neuronscope.engine.data.builtins import Recipe, load
from neuronscope.engine.i18n import LANGUAGES
from neuronscope.engine.models.catalogue import MODELS, models_for
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import FormulaLines
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.window.view_table import TABS
from scripts.states import EXAMPLES, MODES, PROGRAMS, SIZES, THEMES, Walker, every_state
from tests.product.measuring_the_screen import faults_in

# For a size, language, theme and mode: one view in how many. The smallest screen fails first.
SPREAD = {
    ("1024x600", "en", "light", "working"): 1,
    ("1024x600", "ko", "dark", "working"): 1,
    ("1024x600", "en", "dark", "presenting"): 2,
    ("1366x768", "ko", "light", "presenting"): 2,
    ("1920x1080", "en", "light", "working"): 5,
}


def spread_of(states, every, shift):
    """The models take turns among the views. A user's programs are seen in the fullest walks."""
    chosen = [state for state in states if state.model in PROGRAMS and every == 1]
    for turn, view in enumerate(list(TABS)[shift % every :: every]):
        alike = [state for state in states if state.view == view and state.model in EXAMPLES]
        chosen.append(alike[(turn + 5 * shift) % len(alike)])
    return sorted(chosen, key=states.index)


LOOKS = {look: list(states) for look, states in groupby(every_state(), lambda state: state[:4])}
if not os.environ.get("EVERY_STATE"):
    LOOKS = {look: spread_of(LOOKS[look], SPREAD[look], shift) for shift, look in enumerate(SPREAD)}
SENTENCE = "The weights move towards the sample"


@pytest.mark.parametrize("look", LOOKS, ids="-".join)
def test_every_text_is_whole_and_clear_of_the_others(qapp, look):

    walker, faults = Walker(), []
    try:
        for state in LOOKS[look]:
            walker.go_to(state)
            data = walker.window.document.experiment.data
            names = *data.features, *data.classes
            faults += [f"{state}: {fault}" for fault in faults_in(walker.window, names)]
    finally:
        walker.close()
    assert not faults, "\n".join(faults)


def test_the_walk_leaves_nothing_out():
    states = [state for states in LOOKS.values() for state in states]
    for place, choices in enumerate((SIZES, LANGUAGES, THEMES, MODES, EXAMPLES | PROGRAMS, TABS)):
        assert {state[place] for state in states} == set(choices)
    for data in (load(Recipe("iris")), load(Recipe("line"))):
        alike = {
            model
            for model, name in EXAMPLES.values()
            if bool(load(Recipe(name)).targets) == bool(data.targets)
        }
        assert alike == set(models_for(data))
    assert {model for model, _data in EXAMPLES.values()} == set(MODELS)


def narrow_label(top):
    QLabel(SENTENCE, top).resize(60, 30)


def low_paragraph(top):
    QLabel(SENTENCE, top, wordWrap=True).resize(90, 20)


def label_past_the_edge(top):
    QLabel(SENTENCE, top).move(340, 0)


def narrow_button(top):
    QToolButton(top, text=SENTENCE).resize(50, 30)


def labels_on_each_other(top):
    for left in (0, 30):
        QLabel(SENTENCE, top).move(left, 0)


def wide_formula(top):
    lines = FormulaLines("", 1)
    lines.setParent(top)
    lines.resize(40, 18)
    lines.show_lines("[w] = 0.5 + 0.1·1·3.56 + 0.1·1·2.17")


def tags_on_a_cached_layer(top):
    def draw(painter, frame):
        for across in (100, 130):
            drawing.tag(painter, QPointF(across, 40), SENTENCE[: across // 8], "#000000", QRectF(frame.rect))

    top.plot = Plot("")
    top.plot.setParent(top)
    top.plot.resize(300, 180)
    top.plot.add_layer(draw, cached=True)


def label_a_scroll_away(top):
    area = QScrollArea(top)
    area.setWidget(QLabel(SENTENCE))
    area.resize(90, 90)


def label_with_room(top):
    QLabel(SENTENCE, top)


@pytest.mark.parametrize(
    ("build", "fault"),
    [
        (narrow_label, "clipped"),
        (low_paragraph, "clipped"),
        (label_past_the_edge, "clipped"),
        (narrow_button, "cut short"),
        (labels_on_each_other, "overlaps"),
        (wide_formula, "clipped"),
        (tags_on_a_cached_layer, "overlaps"),
        (label_a_scroll_away, None),
        (label_with_room, None),
    ],
)
def test_each_kind_of_fault_is_seen(qtbot, build, fault):
    top = QWidget()
    qtbot.addWidget(top)
    top.resize(400, 200)
    build(top)
    with qtbot.waitExposed(top):
        top.show()
    found = faults_in(top)
    assert found and all(fault in each for each in found) if fault else found == []
