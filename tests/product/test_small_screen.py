"""At 1024×600, what a lecture needs is in sight."""

import pytest
from PySide6.QtWidgets import QToolButton, QWidget

from neuronscope.gui.widgets.controls import Fold
from neuronscope.gui.window.stage.slot import Room
from scripts.states import State, Walker


@pytest.fixture
def look(qapp):
    walker = Walker()

    def at(model, view, language="en"):
        walker.go_to(State("1024x600", language, "light", "working", model, view))
        return walker.window.findChildren(Room)

    at.walker = walker
    yield at
    walker.close()


def is_whole(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def view_of(rooms, name):
    return next(room.widget() for room in rooms if type(room.widget()).__name__ == name)


def test_the_sidebar_does_not_scroll_and_gets_its_pictures_back(look):
    window = look.walker.window
    for model in ("network-regression", "tree", "network", "perceptron"):
        look(model, "plane", "ko")
        assert window.workspace.sidebar.controls.verticalScrollBar().maximum() == 0, model
    tile = next(
        each for each in window.findChildren(QToolButton) if each.isVisible() and each.text() == "XOR"
    )
    assert tile.toolButtonStyle().name == "ToolButtonTextUnderIcon"


def test_one_click_shows_the_epochs_the_batch_and_the_scaling(look, qtbot):
    look("network", "plane")
    fold = look.walker.window.workspace.sidebar.findChildren(Fold)[-1]
    fold.button.click()
    named = {each.accessibleName(): each for each in fold.findChildren(QWidget)}
    qtbot.waitUntil(lambda: all(is_whole(named[name]) for name in ("Epochs", "Batch", "Scaling")))


def test_views_to_work_in_fit_a_side_slot(look):
    for model, view in (("network", "practice"), ("svm", "by-hand"), ("adaline", "by-hand")):
        assert not any(room.verticalScrollBar().maximum() for room in look(model, view)), (model, view)


def test_the_loss_of_each_point_is_in_sight_and_few_features_come_first(look):
    for model, first in (("svm", "class"), ("linear", "x")):
        view = view_of(look(model, "points"), "PointsView")
        header, room = view.grid.horizontalHeader(), view.grid.viewport().width()
        columns = sorted(range(header.count()), key=header.sectionPosition)
        whole = [each for each in columns if header.sectionPosition(each) + header.sectionSize(each) <= room]
        titles = [view.table.headerData(each, header.orientation()) for each in whole]
        assert titles[0] == first and "L" in titles


def test_results_offers_only_the_sets_that_there_are(look):
    for model, sets in (("perceptron", ["train"]), ("svm", ["train", "test"])):
        tabs = view_of(look(model, "results"), "ResultsView").sets.by_key
        assert [name for name, tab in tabs.items() if tab.isVisible()] == sets
