"""Compare: pin runs, and read what differs among them and how each ends."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from neuronscope.engine.analysis import comparison
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.looks import LETTERS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.plots.overlay_looks import swatch
from neuronscope.gui.state.pins import MOST_PINS, Pin, Pins
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import bare, controls, theme
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.widgets.text_table import TextTable
from neuronscope.gui.widgets.toolbar import Toolbar

TITLE_WIDTH = 92


class Preset(NamedTuple):
    title: str
    hint: str
    runs: Callable[[Experiment], list[Experiment]]
    quantity: str  # for the loss plot
    needs: str = ""  # a setting that must apply to the model
    offered: Callable[[Experiment], object] = lambda experiment: True


def _is_linear(experiment: Experiment) -> bool:
    return experiment.settings.model == "linear"


PRESETS = {
    "race": Preset(
        N_("Race the rules"),
        N_("Perceptron, Adaline and logistic regression. Their losses differ, so the plot shows accuracy."),
        comparison.race,
        "accuracy",
        offered=lambda experiment: experiment.data.classes,
    ),
    "models": Preset(
        N_("Race the models"),
        N_("Linear regression, a network, a tree and a forest"),
        comparison.race,
        "loss",
        offered=lambda experiment: len(experiment.data.targets) == 1,
    ),
    "sweep": Preset(
        N_("Sweep the rate"),
        N_("This rate beside a hundredth, a tenth and ten times as much"),
        comparison.sweep,
        "loss",
        "rate",
    ),
    "scaling": Preset(
        N_("Scaled or not"),
        N_("The same run on scaled and on unscaled features"),
        comparison.scaled_and_not,
        "loss",
    ),
    "degrees": Preset(
        N_("Sweep the degree"),
        N_("Degrees 1, 2, 3 and 5, on scaled inputs"),
        comparison.degrees,
        "loss",
        offered=lambda experiment: _is_linear(experiment) and len(experiment.features) <= 2,
    ),
    "batches": Preset(
        N_("Sample or batch"),
        N_("A step for each sample, for a few, and for all of them"),
        comparison.batches,
        "loss",
        offered=_is_linear,
    ),
}


class PinHeading(QWidget):
    """Above a pinned run's column: its line and letter, and a cross."""

    def __init__(self, pins: Pins, slot: int) -> None:
        super().__init__()
        self._pins, self._slot = pins, slot
        letter = LETTERS[slot]
        hint = _("Make run {letter} the live one").format(letter=letter)
        self.swap = controls.tool_button(letter, icon=swatch(slot), hint=hint)
        self.swap.setAccessibleName(hint)
        bare.keep(self.swap)
        self.swap.setIconSize(QSize(theme.px(24), theme.px(14)))
        self.swap.clicked.connect(lambda: pins.swap(self._pin))
        hint = _("Unpin run {letter}").format(letter=letter)
        self.unpin = controls.icon_button("close", hint, lambda: pins.remove(self._pin), 12)
        self.setLayout(controls.row(self.swap, self.unpin, controls.STRETCH, gap=0))

    @property
    def _pin(self) -> Pin:
        return next(pin for pin in self._pins.pins if pin.slot == self._slot)


class CompareView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.pins = self.document.shared(Pins)
        self._shown: object = None
        self.pin = controls.tool_button(
            _("Pin this run"),
            self.pins.pin_live,
            role="choice",
            hint=_("Keep this run for comparison, up to three"),
        )
        self.presets = {
            key: controls.tool_button(
                _(preset.title), partial(self._start, key), role="choice", hint=_(preset.hint)
            )
            for key, preset in PRESETS.items()
        }
        self.table = TextTable(_("What differs, and how each run ends"), TITLE_WIDTH)
        self.headings = [PinHeading(self.pins, slot) for slot in range(MOST_PINS)]
        self._header = self._make_header()
        self.note = controls.caption()
        self.empty = controls.label(_("No run is pinned yet."), "muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        caption = controls.caption(_("Pin a run and change anything: all share the plane, plot and cursor."))
        presets = list(self.presets.values())
        buttons = Toolbar(self.pin, *presets, controls.STRETCH, spare=presets[::-1], gap=4)
        runs = self._header, controls.Grows(self.table), controls.Grows(self.empty), self.note
        self.setLayout(controls.column(Spare(caption, is_advice=True), buttons, *runs, gap=5))

    def _make_header(self) -> QWidget:
        clear = controls.tool_button(_("Unpin all"), lambda: self.pins.remove(*self.pins.pins), role="tab")
        clear.setFont(theme.font(12))
        corner = controls.holder(controls.row(clear, controls.STRETCH))
        corner.setFixedWidth(theme.px(TITLE_WIDTH))
        live = controls.label(_("Live"), "strong")
        live.setIndent(theme.px(3))
        header = controls.row(corner, gap=0)
        for heading in (live, *self.headings):
            heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            header.addWidget(heading, 1)
        return controls.holder(header)

    def _start(self, key: str) -> None:
        self.memory["loss-quantity"] = PRESETS[key].quantity
        self.memory["loss-log"] = PRESETS[key].quantity == "loss"  # these losses differ by powers of ten
        self.pins.compare(PRESETS[key].runs(self.document.experiment))
        self.context.player.play()

    def showEvent(self, event: QShowEvent) -> None:
        self.pins.watch(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pins.watch(False)

    def refresh(self) -> None:
        pins, ends = self.pins.pins, self.pins.ends()
        if (shown := (self.document.run, pins, ends, self.document.covers_test)) == self._shown:
            return
        self._shown = shown
        has_points = len(self.document.run.learner.problem.train) > 0
        self.pin.setEnabled(has_points and self.pins.can_pin)
        for key, button in self.presets.items():
            applies = not PRESETS[key].needs or PRESETS[key].needs in self.document.experiment.kind.settings
            button.setEnabled(has_points and applies)
            button.setVisible(bool(PRESETS[key].offered(self.document.experiment)))
        for slot, heading in enumerate(self.headings):
            heading.setVisible(any(pin.slot == slot for pin in pins))
        for widget in (self._header, self.table):
            widget.setVisible(bool(pins))
        self.empty.setVisible(not pins)
        differences = self.pins.differences()
        rows = (
            [*differences, *comparison.endings(ends, covers_test=self.document.covers_test)] if pins else []
        )
        self.table.show_rows([[title, *cells] for title, cells in rows], shaded=len(differences))
        controls.say(self.note, comparison.remark(differences, ends) if pins else "")
