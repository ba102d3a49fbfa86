"""Sets the window as a page asks, and puts the user's own experiment and views back afterwards."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.lessons.lesson import Value
from neuronscope.engine.teaching.lessons.working import Views, WorkedPage
from neuronscope.gui.state.best_fit import BestFit
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.snapshot import Source, State
from neuronscope.gui.state.undo import UndoStack
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.vocabulary import REMEMBERED
from neuronscope.gui.window.stage import scenes

USUAL: Views = {
    **{name: view.usual for name, view in REMEMBERED.items()},
    "speed": None,
    "running": None,
    "best": None,
}


class OwnWork(NamedTuple):
    state: State
    step: int
    undo_stack: UndoStack
    views: Views


class Staging(QObject):
    """The window is borrowed from a lesson's first page until `give_back`."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.frame)
        self._context = context
        self._pins = context.document.shared(Pins)
        self._own: OwnWork | None = None
        self._staged = context.document.state
        self._staged_scene: object = None
        self._to_fill: Value | None = None
        context.document.changed.connect(self._fill_when_ready)

    @property
    def views(self) -> Views:
        context = self._context
        return {
            **{name: context.memory.get(view.key) for name, view in REMEMBERED.items()},
            "speed": context.player.chosen_speed,
            "running": "on" if context.document.running_loss else None,
            "best": "on" if context.document.shared(BestFit).is_shown else None,
            "test": None if context.document.covers_test else "shown",
        }

    @property
    def has_other_data(self) -> bool:
        """Whether the page's data has been replaced or drawn anew, and not merely edited."""
        old, new = self._staged, self._context.document.state
        is_replaced = new.source is not old.source or new.experiment.origin != old.experiment.origin
        return is_replaced and new.experiment.data is not old.experiment.data

    def open_page(self, experiment: Experiment, step: int, views: Mapping[str, Value]) -> None:
        if self._own is None:
            self._borrow()
        self.put(experiment, step, keep_pins=False)
        self.show({**USUAL, **views})
        self._staged_scene = self._context.memory["scene"]

    def put(self, experiment: Experiment, step: int, *, keep_pins: bool = True) -> None:
        document = self._context.document
        document.stock.add(experiment.data)
        self._enter(State(experiment, document.state.pins if keep_pins else (), Source((experiment,))), step)

    def _enter(self, state: State, step: int) -> None:
        """Undo does not lead back over this."""
        document = self._context.document
        self._context.player.pause()
        document.undo_stack = UndoStack()
        self._staged = state
        document.enter("", state, step)
        document.undo_stack = UndoStack()

    def excuse_data(self) -> None:
        """The points on this page are kept elsewhere, or were asked for, so they need no saving."""
        document = self._context.document
        if self._own and document.experiment.data not in document.stock:
            document.stock.add(document.experiment.data)
            self._context.work.judge()

    def compare(self, worked: WorkedPage) -> None:
        """Pin the runs that the page asks for."""
        if others := [worked.moments[name].experiment for name in worked.page.compare]:
            self._pins.compare([*others, self._context.document.experiment])

    def show(self, views: Views) -> None:
        context, document = self._context, self._context.document
        context.memory.update({view.key: views[name] for name, view in REMEMBERED.items() if name in views})
        if "speed" in views:
            context.player.choose_speed(float(views["speed"]) if views["speed"] else None)
        if "running" in views and bool(views["running"]) != document.running_loss:
            document.show_running_loss(not document.running_loss)
        if "best" in views:
            document.shared(BestFit).show(bool(views["best"]))
        if views.get("test"):
            document.uncover_test()
        if "tab" in views or "scene" in views:
            self._set_stage(views.get("scene"), views.get("tab"), views.get("fill"))
        document.announce()

    def _set_stage(self, scene: object, tab: Value | None, fill: Value | None) -> None:
        context = self._context
        if scene is None:
            context.memory["tab"] = tab = tab or "step"
            scene = scenes.around(str(tab))
        elif tab and self._own:  # a page's scene, with one more view
            scene = scenes.including(scenes.views_of(scene, context.document.experiment), str(tab))
        context.memory["filled"], self._to_fill = "", fill
        context.remember("scene", scene)
        self._fill_when_ready()

    def _fill_when_ready(self) -> None:
        """The view may not suit the run that is still on screen while the page's own is prepared."""
        if self._to_fill and self._context.document.is_ready:
            view, self._to_fill = self._to_fill, None
            self._context.remember("filled", view)

    def _borrow(self) -> None:
        document = self._context.document
        self._context.player.pause()
        self._context.work.set_aside()
        self._own = OwnWork(document.state, document.goal, document.undo_stack, self.views)

    def give_way(self) -> None:
        """What is on screen follows the user's own experiment, as if no page had come between."""
        context, document = self._context, self._context.document
        state, views = document.state, self.views
        if self._own and context.memory["scene"] != self._staged_scene:  # the user's choice since
            self._own = self._own._replace(views=views)
        self.give_back()
        document.enter(_("change the data"), replace(state, pins=document.state.pins))

    def give_back(self) -> None:
        own, self._own = self._own, None
        if own:
            self._enter(own.state, own.step)
            self._context.document.undo_stack = own.undo_stack
            self._context.work.resume()
            self.show({**own.views, "test": None})
