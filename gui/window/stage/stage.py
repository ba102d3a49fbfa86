"""Three slots, or four on a wide screen. Each view is built when first shown, and may stand in any."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.stage import scenes
from neuronscope.gui.window.stage.scenes import BELOW, FOURTH, MAIN, SIDE
from neuronscope.gui.window.stage.slot import Slot
from neuronscope.gui.window.view_table import TABS, build_view

GAP = 8
WIDE = 1450  # a window with room for the fourth slot
ARITHMETIC_WIDTH = 410
OF_NUMBERS = "step", "practice", "neuron"  # the views that need that width
LOSS_HEIGHT = 152
SHORT = 520
TABS_IN_SIGHT = 4


class Stage(View):
    """Follows the window's memory: `scene` (see `scenes.Choice`), and `filled`, the view that is alone."""

    arranged = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.views: dict[str, View] = {}
        self.slots = [Slot() for _place in range(4)]
        self._keeper = QWidget(self)  # of the views that have no slot
        self._keeper.hide()
        self._followed: tuple[object, ...] = ()
        self._arrangement: object = None
        self._splitters: dict[str, QSplitter] = {}
        self._left = self._splitter("left", Qt.Orientation.Vertical, self.slots[MAIN], self.slots[FOURTH])
        self._right = self._splitter("right", Qt.Orientation.Vertical, self.slots[SIDE], self.slots[BELOW])
        self.setLayout(
            controls.column(self._splitter("middle", Qt.Orientation.Horizontal, self._left, self._right))
        )
        for place, slot in enumerate(self.slots):
            slot.chosen.connect(partial(self.put, place))
            slot.picker_wanted.connect(partial(self.pick, place))
            slot.fill_wanted.connect(partial(self.toggle_fill, place))
        context.actions["fill"].triggered.connect(lambda: self.toggle_fill(self._pointed_at()))
        context.actions["swap"].triggered.connect(self.swap)
        context.actions["choose-view"].triggered.connect(lambda: self.pick(self._pointed_at()))
        context.actions["fourth"].triggered.connect(self.toggle_fourth)
        if "scene" not in self.memory:  # preferences that name only a tab
            tab = str(self.memory.get("tab", "step"))
            self.memory["scene"] = "" if tab == "step" or tab not in TABS else scenes.around(tab)
        self.refresh()

    def view(self, key: str, *, has_slot: bool = False) -> View:
        if key not in self.views:
            self.views[key] = view = build_view(key, self.context)
            if not has_slot:  # each change of parent styles a view anew
                for part in filter(None, (view, view.toolbar)):
                    part.setParent(self._keeper)
        return self.views[key]

    @property
    def keys(self) -> list[str]:
        """Of the views that have a slot, in the slots' order."""
        return [slot.key for slot in self.slots if slot.key]

    @property
    def filled(self) -> str:
        return str(self.memory.get("filled", ""))

    @property
    def is_wide(self) -> bool:
        return self.context.frame.width() >= theme.px(WIDE)

    @property
    def suiting(self) -> list[str]:
        return [key for key, tab in TABS.items() if tab.suits(self.document.run.experiment)]

    # What the user asks for

    def show_tab(self, key: str) -> View:
        self.refresh()
        self.put(scenes.place_for(self.keys, key), key)
        return self.view(key)

    def put(self, place: int, key: str) -> None:
        if key not in self.suiting:
            return
        self.memory.update(tab=key, filled=key if self.filled else "")
        views = scenes.views_of(self.memory["scene"], self.document.run.experiment)
        views += self.keys[len(views) : place + 1]  # the slot that presenting adds for the loss
        if key not in views[place : place + 1]:
            self._choose(scenes.with_view(views, place, key))
        self.refresh()
        self.document.announce()  # a lesson may be waiting for this view

    def toggle_fourth(self) -> None:
        views = self.keys[:FOURTH] if len(self.keys) > FOURTH else [*self.keys, ""]
        self._choose(scenes.views_of(views, self.document.run.experiment))

    def _choose(self, views: list[str]) -> None:
        """Views that make up a scene are that scene, and follow the model as it does."""
        experiment = self.document.run.experiment
        names = (self.memory["scene"], "", *scenes.SCENES)
        choice = next((name for name in names if scenes.views_of(name, experiment) == views), views)
        self.context.remember("scene", choice)

    def toggle_fill(self, place: int) -> None:
        self.context.remember("filled", "" if self.filled else self.keys[place])

    def swap(self) -> None:
        """The main view changes places with the one pointed at, or else with the one at its side."""
        self.put(MAIN, self.keys[self._pointed_at() or SIDE])

    def pick(self, place: int) -> None:
        from neuronscope.gui.window.stage.picker import ViewPicker

        slot = self.slots[place]
        picker = ViewPicker(self, self.suiting, self.keys, slot.key)
        picker.chosen.connect(partial(self.put, place))
        picker.open_under(slot.more if slot.more.isVisible() else slot.title)

    def _pointed_at(self) -> int:
        """The slot under the mouse, or else the one with the keyboard."""
        shown = [place for place, slot in enumerate(self.slots) if slot.isVisible()]
        focus = QApplication.focusWidget() or self
        under = [place for place in shown if self.slots[place].underMouse()]
        focused = [place for place in shown if self.slots[place].isAncestorOf(focus)]
        return (*under, *focused, *shown, MAIN)[0]

    # Following the memory

    def refresh(self) -> None:
        experiment, memory = self.document.run.experiment, self.memory
        if self._followed == (experiment, memory["scene"], memory.get("filled"), self.is_wide):
            return
        keys = scenes.views_of(memory["scene"], experiment)[: 4 if self.is_wide else 3]
        if memory.get("presenting") and "loss" not in keys:
            keys[FOURTH:] = ["loss"]
        if memory.get("filled") not in keys:
            memory["filled"] = ""
        self._followed = experiment, memory["scene"], memory["filled"], self.is_wide
        tabs = [key for key in self.suiting if key == keys[SIDE] or key not in keys]
        if (arrangement := (keys, tabs, *self._followed[1:])) != self._arrangement:  # most edits leave it be
            self._arrangement = arrangement
            self._arrange(keys, tabs)

    def _arrange(self, keys: list[str], tabs: list[str]) -> None:
        moved = [(slot, key) for slot, key in zip(self.slots, [*keys, ""], strict=False) if slot.key != key]
        for slot, _key in moved:
            slot.release(self._keeper)
        for slot, key in moved:
            if key:
                slot.hold(key, self.view(key, has_slot=True))
        for place, slot in enumerate(self.slots):
            slot.show_header(tabs[:TABS_IN_SIGHT] if place == SIDE else [])
            slot.show_filling(bool(self.filled))
            slot.setVisible(bool(slot.key) and self.filled in ("", slot.key))
        for column in (self._left, self._right):
            column.setVisible(any(not slot.isHidden() and slot.parent() is column for slot in self.slots))
        self._share_room()
        self.memory["in-sight"] = [self.filled] if self.filled else keys
        self.context.actions["fourth"].setEnabled(self.is_wide)
        self.arranged.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
        if self.slots[SIDE].key:  # it is empty while views change places, and room is shared after that
            self._share_room()

    def _share_room(self) -> None:
        """As the user has dragged the gaps, or else so that the side view has what it needs."""
        widest = 55 if self.slots[SIDE].key in OF_NUMBERS else 50
        side = min(max(46, round(100 * theme.px(ARITHMETIC_WIDTH) / max(self.width(), 1))), widest)
        if self.slots[SIDE].key in scenes.DATA.split():  # they bear a narrow slot best
            side = 47 if self.slots[MAIN].key == "source" else 42
        has_matrices = self.slots[SIDE].key == "step" and "network" in self.suiting
        is_cramped = self.height() < theme.px(SHORT) or TABS[self.slots[SIDE].key].is_tall or has_matrices
        upper = (
            min(max(100 - 100 * theme.px(LOSS_HEIGHT) // max(self.height(), 1), 50), 73) if is_cramped else 64
        )
        if self.slots[BELOW].key != "loss":  # no other view bears so low a slot
            upper = 55
        usual = {"middle": [100 - side, side], "right": [upper, 100 - upper], "left": [62, 38]}
        for name, splitter in self._splitters.items():
            splitter.setSizes([100 * share for share in self.memory.get(f"split-{name}", usual[name])])

    def _splitter(self, name: str, orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=theme.px(GAP))
        for part in parts:
            splitter.addWidget(part)
        splitter.splitterMoved.connect(lambda: self.memory.update({f"split-{name}": splitter.sizes()}))
        self._splitters[name] = splitter
        return splitter
